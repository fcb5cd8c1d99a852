//! The cells that give a verdict and a score: of a case, or of a part or other group of cases.

use crate::base::error::Result;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::report::cells;
use crate::report::summary::{self, Grid};
use crate::results::{CaseResult, Document, SubmissionResult};
use crate::scoring::{Group, GroupResult, Rule};

/// The ranking's columns, one for each group or else for each case, and each submission's cells.
pub struct Breakdown {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Option<Cell>>>,
}

pub struct Cell {
    pub verdict: Verdict,
    pub score: String,
    pub sort_key: String,
    /// The index of the case that the cell links to. A group that is hidden or was not played has none.
    pub case: Option<usize>,
}

impl Breakdown {
    pub fn new(Document { conditions, submissions, .. }: &Document) -> Result<Self> {
        let scoring = &conditions.scoring;
        let groups = summary::groups(submissions);
        if groups.is_empty() {
            return Self::by_case(submissions, scoring);
        }
        let headings = groups.iter().map(|group| escaped(&group.name)).collect();
        let row = |submission: &SubmissionResult| {
            let own = groups.iter().map(|group| submission.groups.iter().find(|own| own.name == group.name));
            own.map(|own| own.map(|own| Cell::of_group(submission, own, scoring))).collect()
        };
        Ok(Self { headings, rows: submissions.iter().map(row).collect() })
    }

    fn by_case(submissions: &[SubmissionResult], scoring: &Group) -> Result<Self> {
        let grid = Grid::new(submissions)?;
        let headings = grid.names.iter().map(|name| escaped(format!("case {name}"))).collect();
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
        let score = if case.verdict.is_scored() { cells::short_score(case.score) } else { String::new() };
        Self { verdict: case.verdict, score, sort_key: case_sort_key(case, scoring), case: Some(place) }
    }

    pub fn of_group(submission: &SubmissionResult, group: &GroupResult, scoring: &Group) -> Self {
        let mark = submission.mark_of(group, scoring);
        let first_case = submission.cases.iter().position(|case| Group::is_within(&case.name, &group.name));
        Self {
            verdict: if submission.is_judged_in(group) { group.verdict } else { Verdict::Je },
            score: mark.map(cells::short_score).unwrap_or_default(),
            sort_key: sort_key(mark),
            case: submission.deciding_case(&group.name, group.verdict).or(first_case),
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

/// What a reader must know of a group to make sense of its score.
pub fn remarks(submission: &SubmissionResult, group: &GroupResult, scoring: &Group) -> String {
    let rules = scoring.group_of(&format!("{}/", group.name));
    let has_several_games = scoring.groups.iter().any(|part| part.game != rules.game);
    let remarks = [
        rules.game.as_deref().filter(|_| has_several_games),
        rules.minimize.then_some("a lower score of a case is better"),
        matches!(&rules.rule, Rule::Part(part) if part.all_or_nothing).then_some("no points unless every case is AC"),
        (!rules.hidden && submission.cases_of(group).next().is_none()).then_some("not played"),
        rules.hidden.then_some("cases hidden from students"),
    ];
    escaped(remarks.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
