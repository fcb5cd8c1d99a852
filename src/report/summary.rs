//! The summaries that several formats give of a run or a class.

use std::collections::{HashMap, HashSet};

use super::cells;
use crate::base::error::{Result, ensure};
use crate::base::text::{counted, escaped};
use crate::base::verdict::Verdict;
use crate::results::{Document, Kind, SubmissionResult};
use crate::scoring::{Group, GroupResult};

/// The most groups that get a column. No real problem has more, but a crafted file could give every submission its own.
const MAX_GROUPS: usize = 1000;

/// Says what was played, such as `word, seed 1`.
pub fn deal(Document { kind, conditions, .. }: &Document) -> String {
    let direction = match (conditions.scoring.contest && *kind == Kind::Class, conditions.scoring.minimize) {
        (true, _) => ", by shares of the best",
        (false, true) => ", lower is better",
        (false, false) => "",
    };
    escaped(format!("{}, seed {}{direction}", conditions.game, conditions.seed))
}

/// The groups that any of the submissions has, in order.
pub fn groups<'a>(submissions: impl IntoIterator<Item = &'a SubmissionResult>) -> Vec<&'a GroupResult> {
    let mut seen = HashSet::new();
    submissions
        .into_iter()
        .flat_map(|submission| &submission.groups)
        .filter(|group| seen.insert(&group.name))
        .take(MAX_GROUPS)
        .collect()
}

pub fn sandbox(document: &Document) -> String {
    match &document.conditions.sandbox[..] {
        [] => "no sandbox".to_owned(),
        enforced => escaped(format!("sandbox: {}", enforced.join(", "))),
    }
}

/// Counts the verdicts of a class, such as `3 submissions: 2 AC, 1 CE`.
pub fn class_summary(submissions: &[SubmissionResult]) -> String {
    let (held, marked): (Vec<_>, Vec<_>) = submissions.iter().partition(|submission| submission.review.is_some());
    let mut counts = verdict_counts(marked.iter().map(|submission| submission.verdict));
    counts.extend((!held.is_empty()).then(|| format!("{} held for review", held.len())));
    with_counts(counted(submissions.len(), "submission"), counts)
}

/// Whether any entrant of a contest has been timed again, to settle a tie.
pub fn was_timed_again(entrants: &[SubmissionResult]) -> bool {
    entrants.iter().any(|entrant| entrant.timings.is_some())
}

/// Whether the parts of any submission, rounded to two decimals, fail to add up to its total.
pub fn has_rounding_gap(class: &[SubmissionResult]) -> bool {
    class.iter().any(|submission| submission.decimals_of_parts() > 2)
}

fn with_counts(whole: String, parts: Vec<String>) -> String {
    if parts.is_empty() { whole } else { format!("{whole}: {}", parts.join(", ")) }
}

/// A row of cases for each submission, with a column for each case that any of them played.
pub struct Grid<'a> {
    pub names: Vec<&'a str>,
    /// For each submission and column, the index of that case among the submission's cases.
    pub rows: Vec<Vec<Option<usize>>>,
}

impl<'a> Grid<'a> {
    const MAX_CELLS: usize = 10_000_000;

    pub fn new(submissions: &'a [SubmissionResult]) -> Result<Self> {
        let mut seen = HashSet::new();
        let names = submissions.iter().flat_map(|submission| &submission.cases).map(|case| case.name.as_str());
        let names: Vec<&str> = names.filter(|&name| seen.insert(name)).collect();
        ensure!(
            names.len() * submissions.len() <= Self::MAX_CELLS,
            "the table would have over {} cells",
            Self::MAX_CELLS
        );
        let row = |submission: &SubmissionResult| {
            let places: HashMap<&str, usize> =
                submission.cases.iter().map(|case| case.name.as_str()).zip(0..).collect();
            names.iter().map(|name| places.get(name).copied()).collect()
        };
        Ok(Self { rows: submissions.iter().map(row).collect(), names })
    }
}

impl SubmissionResult {
    /// The name for a report. It is escaped, and never empty.
    pub fn shown_name(&self) -> String {
        if self.name.is_empty() { "contestant".into() } else { escaped(&self.name) }
    }

    /// The mark for a report, such as `score 81.50 of 100` or `no mark`.
    pub fn shown_mark(&self) -> String {
        let most = self.max_score.map(|most| format!(" of {}", cells::number(most))).unwrap_or_default();
        self.mark().map_or("no mark".into(), |mark| format!("score {}{most}", cells::score(mark)))
    }

    /// Its mark in the group of this name.
    pub fn mark_in(&self, group: &str, scoring: &Group) -> Option<f64> {
        self.groups.iter().find(|own| own.name == group).and_then(|own| self.mark_of(own, scoring))
    }

    /// Counts the verdicts of its cases, such as `6 cases: 4 AC, 2 TLE`.
    pub fn case_summary(&self) -> String {
        let mut parts = verdict_counts(self.cases.iter().map(|case| case.verdict));
        if self.unplayed > 0 {
            parts.push(format!("{} not played", self.unplayed));
        }
        if self.skipped > 0 {
            parts.push(format!("{} skipped", self.skipped));
        }
        with_counts(counted(self.case_count(), "case"), parts)
    }

    /// As [`Self::case_summary`], and then the verdicts of the hidden parts that a student's results leave out.
    pub fn case_summary_with_hidden(&self, scoring: &Group) -> String {
        let hidden =
            self.removed_parts(scoring).map(|it| format!("; hidden part {}: {}", escaped(&it.name), it.verdict));
        self.case_summary() + &hidden.collect::<String>()
    }
}

/// Counts each verdict, giving items such as `4 AC` and `2 TLE`.
pub fn verdict_counts(verdicts: impl Iterator<Item = Verdict>) -> Vec<String> {
    let mut verdicts: Vec<Verdict> = verdicts.collect();
    verdicts.sort_by_key(|&verdict| verdict as u8);
    verdicts.chunk_by(|a, b| a == b).map(|alike| format!("{} {}", alike.len(), alike[0])).collect()
}
