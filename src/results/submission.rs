//! One contestant's result on all cases, in a run or in a class.

use serde::{Deserialize, Serialize};

use super::group::FULL_SCORE;
use super::{CaseResult, EntryPoint, Group, GroupResult};
use crate::base::verdict::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    #[serde(default)]
    pub name: String,
    /// What followed PROGRAM in a run's command.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// From a course system, as is `late`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// The file that was started. It is absent, as is `language`, if there was none or the first release judged it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// Why it is held for review. It has no mark until the teacher decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
    /// The files among which the teacher may choose one to start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// Each change that was made to a copy of its sources so that they would build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<String>,
    /// Whose work the teacher says it is, each by an id, a login or an email address of the roster.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<String>,
    /// In a class. Equal scores share a rank: 1, 2, 2, 4. To show one, use [`Self::standing`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    pub verdict: Verdict,
    /// To show it, use [`Self::mark`].
    pub score: f64,
    /// Only with groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// Those that hold cases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// Cases left out by an interrupt or by `--fail-fast`. They count as 0 in the score.
    #[serde(default)]
    pub unplayed: usize,
    /// Cases that a package leaves out after a failure.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped: usize,
    pub cases: Vec<CaseResult>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Submission {
    pub fn new(name: String, scoring: &Group, cases: Vec<CaseResult>, unplayed: &[&str]) -> Self {
        let (whole, groups) = scoring.assess(&cases, unplayed);
        Self {
            name,
            arguments: Vec::new(),
            id: None,
            late: None,
            entry: None,
            language: None,
            review: None,
            candidates: Vec::new(),
            repairs: Vec::new(),
            students: Vec::new(),
            rank: None,
            verdict: whole.verdict,
            score: whole.score,
            max_score: (!groups.is_empty()).then_some(whole.max_score),
            groups,
            unplayed: unplayed.len(),
            skipped: 0,
            cases,
        }
    }

    pub fn started_at(self, entry: Option<EntryPoint>) -> Self {
        let EntryPoint { file, language, review, candidates, repairs } = entry.unwrap_or_default();
        let (entry, language) = (!file.is_empty()).then_some((file, language)).unzip();
        Self { entry, language, review, candidates, repairs, ..self }
    }

    /// A case that the referee failed on.
    pub fn first_unjudged(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.mark().is_none())
    }

    /// Its score, unless the referee failed on one of its cases or it is held for review.
    pub fn mark(&self) -> Option<f64> {
        (self.first_unjudged().is_none() && self.review.is_none()).then_some(self.score)
    }

    /// The score that earns full marks. Without parts, word play may pass it.
    pub fn full_mark(&self) -> f64 {
        self.max_score.unwrap_or(FULL_SCORE)
    }

    /// Its rank, if it has a mark.
    pub fn standing(&self) -> Option<usize> {
        self.mark().and(self.rank)
    }

    pub fn cases_of<'a>(&'a self, group: &'a GroupResult) -> impl Iterator<Item = &'a CaseResult> {
        self.cases.iter().filter(|case| Group::is_within(&case.name, &group.name))
    }

    /// The score of one of its groups, unless the referee failed on a case there.
    pub fn mark_of(&self, group: &GroupResult) -> Option<f64> {
        self.cases_of(group).all(|case| case.mark().is_some()).then_some(group.score)
    }

    /// The cases that it has no result for.
    pub fn left_out(&self) -> usize {
        self.unplayed.saturating_add(self.skipped)
    }

    /// The cases that earned no score.
    pub fn failures(&self) -> usize {
        self.left_out().saturating_add(self.cases.iter().filter(|case| !case.verdict.is_scored()).count())
    }
}

/// Sorts best first, then by name, and gives out the ranks. Those without a mark come last, and displace nobody.
pub(super) fn rank(submissions: &mut [Submission], minimize: bool) {
    let place = |submission: &Submission| {
        // Sums of the same scores in another order may differ in their last bits.
        let score = submission.mark().map(|mark| (mark * 1e9).round() as i128);
        match score {
            None => (usize::MAX, 0),
            // Failing a case must not be a way to a low score.
            Some(score) if minimize => (submission.failures(), score),
            Some(score) => (0, score.saturating_neg()),
        }
    };
    submissions.sort_by_cached_key(|submission| (place(submission), submission.name.clone()));
    let mut ahead = 0;
    for tied in submissions.chunk_by_mut(|a, b| place(a) == place(b)) {
        tied.iter_mut().for_each(|submission| submission.rank = Some(ahead + 1));
        ahead += tied.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_errors_are_ties() {
        let scores = [("a", 0.3), ("b", 0.1 + 0.2), ("c", 0.3001), ("d", 0.0)];
        let blank = |name: &str| Submission::new(name.into(), &Group::default(), Vec::new(), &[]);
        let mut class = scores.map(|(name, score)| Submission { score, ..blank(name) });
        rank(&mut class, false);
        assert_eq!(class.map(|each| format!("{} {}", each.rank.unwrap(), each.name)), ["1 c", "2 a", "2 b", "4 d"]);
    }
}
