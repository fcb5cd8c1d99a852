//! The cells that give a verdict and a score: of a case, or of a part or other group of cases.

use crate::base::error::Result;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::report::summary::{self, Grid};
use crate::report::{cells, parts};
use crate::results::{CaseResult, Document, SubmissionResult};
use crate::scoring::{Group, GroupResult};

/// The ranking's columns, one for each group or else for each case, and each submission's cells.
pub struct Breakdown {
    /// The name of each column, and the most that can be earned in it if that is known.
    pub headings: Vec<(String, Option<String>)>,
    pub rows: Vec<Vec<Option<Cell>>>,
}

pub struct Cell {
    /// The verdict, or the word for a skipped group. It is also the cell's class in the style sheet.
    pub status: String,
    pub score: String,
    pub sort_key: String,
    /// The CPU time. It is empty for a hidden part whose cases have been removed.
    pub time: String,
    /// The index of the case that the cell links to. A group that is hidden or was not played has none.
    pub case: Option<usize>,
}

impl Breakdown {
    /// The standings of a contest have no columns for single cases, which would not fit on a wall.
    pub fn new(Document { conditions, submissions, .. }: &Document) -> Result<Self> {
        let scoring = &conditions.scoring;
        let groups = summary::groups(submissions);
        if groups.is_empty() && !scoring.contest {
            return Self::by_case(submissions, scoring);
        }
        let headings = groups.iter().map(|group| (escaped(&group.name), maximum(group, scoring))).collect();
        let row = |submission: &SubmissionResult| {
            let own = groups.iter().map(|group| submission.groups.iter().find(|own| own.name == group.name));
            own.map(|own| own.map(|own| Cell::of_group(submission, own, scoring))).collect()
        };
        Ok(Self { headings, rows: submissions.iter().map(row).collect() })
    }

    fn by_case(submissions: &[SubmissionResult], scoring: &Group) -> Result<Self> {
        let grid = Grid::new(submissions)?;
        let headings = grid.names.iter().map(|name| (escaped(format!("case {name}")), None)).collect();
        let row = |(places, submission): (&Vec<Option<usize>>, &SubmissionResult)| {
            places.iter().map(|place| place.map(|place| Cell::of_case(submission, place, scoring))).collect()
        };
        let rows = grid.rows.iter().zip(submissions).map(row).collect();
        Ok(Self { headings, rows })
    }
}

impl Cell {
    fn of_case(submission: &SubmissionResult, place: usize, scoring: &Group) -> Self {
        let case = &submission.cases[place];
        Self {
            status: case.verdict.to_string(),
            score: if case.verdict.is_scored() { cells::short_score(case.score) } else { String::new() },
            sort_key: case_sort_key(case, scoring),
            time: cells::time(case.cpu_ms),
            case: Some(place),
        }
    }

    pub fn of_group(submission: &SubmissionResult, group: &GroupResult, scoring: &Group) -> Self {
        let mark = submission.mark_of(group, scoring);
        let verdict = if submission.is_judged_in(group) { group.verdict } else { Verdict::Je };
        let cpu_ms = submission.cases_of(group).map(|case| case.cpu_ms).reduce(|sum, time| sum + time);
        let show = if scoring.contest { cells::score } else { cells::short_score };
        Self {
            status: if submission.has_skipped(group) { parts::SKIPPED.into() } else { verdict.to_string() },
            score: mark.map(show).unwrap_or_default(),
            sort_key: sort_key(mark),
            time: cpu_ms.map(cells::time).unwrap_or_default(),
            case: submission.case_for(group, scoring),
        }
    }
}

/// The value by which the page sorts a cell. It is empty if there is no mark.
fn sort_key(mark: Option<f64>) -> String {
    mark.map(|mark| mark.to_string()).unwrap_or_default()
}

pub fn case_sort_key(case: &CaseResult, scoring: &Group) -> String {
    sort_key(cells::case_mark(case, scoring))
}

pub fn submission_sort_key(submission: &SubmissionResult) -> String {
    sort_key(submission.score)
}

/// Says that a submission did not play the cases of the class's seed.
pub fn seed_note(submission: &SubmissionResult) -> Option<String> {
    let seed = escaped(submission.seed.as_ref()?);
    Some(format!("Uploaded after the first grading, so it played new cases, from seed {seed}."))
}

/// The most that a group can earn. Where lower is better, that says nothing.
pub fn maximum(group: &GroupResult, scoring: &Group) -> Option<String> {
    group.maximum().filter(|_| !scoring.minimize).map(cells::number)
}

/// Formats the points of a part, with at most so many decimals.
pub fn points(points: f64, decimals: usize) -> String {
    cells::number(rounded(points, decimals))
}

/// The sum that a reader gets from the points as they are shown.
pub fn sum_of_points(submission: &SubmissionResult, decimals: usize) -> String {
    points(submission.groups.iter().fold(0.0, |sum, group| sum + rounded(group.score, decimals)), decimals)
}

fn rounded(points: f64, decimals: usize) -> f64 {
    format!("{points:.decimals$}").parse().unwrap_or(points)
}

/// What a reader must know of a group to make sense of its score.
pub fn remarks(submission: &SubmissionResult, group: &GroupResult, scoring: &Group) -> String {
    let rules = scoring.rules_of(group);
    let has_several_games = scoring.groups.iter().any(|part| part.game != rules.game);
    let has_no_case = submission.cases_of(group).next().is_none() && !submission.has_skipped(group);
    let is_ignored = group.name == "sample" && scoring.aggregation().is_some_and(|root| root.ignores_sample);
    let game = rules.game.as_ref().filter(|game| has_several_games && **game != group.name);
    let game = game.map(|game| format!("game {game}"));
    let points_rule = submission.points_rule(group, scoring);
    let remarks = [
        game.as_deref(),
        rules.minimize.then_some("a lower score of a case is better"),
        (!points_rule.is_empty()).then_some(points_rule.as_str()),
        rules.rule.part().is_some_and(|part| part.all_or_nothing).then_some("no points unless every case is AC"),
        if is_ignored {
            Some("does not count")
        } else {
            package_rule(rules).filter(|_| !submission.has_skipped(group))
        },
        (has_no_case && (!rules.hidden || scoring.is_package())).then_some("not played"),
        (rules.hidden && !scoring.is_package()).then_some("cases hidden from students"),
    ];
    escaped(remarks.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

/// How a package makes the score of a group from those of its cases.
fn package_rule(group: &Group) -> Option<&'static str> {
    let rules = group.aggregation().filter(|rules| group.groups.is_empty() && rules.max_score != Some(0.0))?;
    Some(if rules.grader.is_some() { "scored by the package's grader" } else { rules.score.phrase_for_cases() })
}
