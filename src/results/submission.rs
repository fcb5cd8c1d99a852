//! One contestant's result on all cases, in a run or in a class.

use serde::{Deserialize, Serialize};

use super::speed::Timings;
use super::{CaseResult, Decision, EntryPoint, UploadDetails};
use crate::base::verdict::Verdict;
use crate::scoring::{AskGrader, FULL_SCORE, Group, GroupResult, Layout, Outcome, Summary};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionResult {
    #[serde(default)]
    pub name: String,
    /// The arguments that followed PROGRAM in a run's command.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    #[serde(flatten)]
    pub upload: UploadDetails,
    /// The file that was run. This and `language` are absent if that is not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// Why it is held for review. It has no mark until the teacher decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
    /// The id of its upload, if it is held because the teacher's `mark` or `accept` was given for another upload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload_to_confirm: Option<String>,
    /// The files among which the teacher may choose one to start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// Each change that was made to a copy of its sources so that they would build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<String>,
    /// The authors that the teacher named in `decisions.toml`, each by an id, a login or an email address of the
    /// roster.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<String>,
    /// What the teacher has decided. The score includes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// If several submissions have exactly the same files, each of them has the same name here: the one that sorts
    /// first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identical: Option<String>,
    /// The seed of its cases, if that is not the class's seed because it was uploaded after the first grading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// Its rank, if it is in a class and has a mark. Equal scores share a rank: 1, 2, 2, 4.
    #[serde(default)]
    pub rank: Option<usize>,
    pub verdict: Verdict,
    /// Its mark. There is none if the referee failed, if it is held for review, or if it failed a case where lower
    /// scores are better.
    pub score: Option<f64>,
    /// The score that the cases earned. It is set only if `score` does not hold that, because the submission is held
    /// for review or the teacher has changed its mark.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<f64>,
    /// In a contest, the CPU time of all its cases. If it has `timings`, this is their mean times the number of cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timings: Option<Timings>,
    /// How a package's grader failed on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grader_failure: Option<String>,
    /// The highest possible score. It is known only for an assignment with parts, or a package that sets a bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// The result of each group that holds cases.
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

impl SubmissionResult {
    /// Scores cases under rules that need no grader. `unplayed` names the cases that have no result.
    pub fn new(name: String, scoring: &Group, cases: Vec<CaseResult>, unplayed: &[&str]) -> Self {
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).chain(unplayed.iter().copied()).collect();
        let layout = Layout::new(scoring, &names);
        let results = cases.into_iter().map(Some).chain(unplayed.iter().map(|_| None)).collect();
        Self::of_cases(name, &layout, results, &|_, _| Outcome::failed(Verdict::Je))
    }

    /// Scores the results, of which there is one slot for each case of the layout. Skipped cases are dropped, even if
    /// they were played.
    pub fn of_cases(name: String, layout: &Layout, results: Vec<Option<CaseResult>>, grader: AskGrader) -> Self {
        let outcomes = results.iter().map(|result| result.as_ref().map(|case| case.outcome_in(layout.root())));
        let Summary { outcome, max_score, groups, is_skipped } = Summary::new(layout, outcomes, grader);
        let skipped = is_skipped.iter().filter(|&&is_skipped| is_skipped).count();
        let counted = results.into_iter().zip(&is_skipped).filter(|(_, is_skipped)| !**is_skipped);
        let cases: Vec<CaseResult> =
            counted.filter_map(|(result, _)| Some(result?.with_hint_for(layout.root()))).collect();
        let mut submission = Self {
            name,
            arguments: Vec::new(),
            upload: UploadDetails::default(),
            entry: None,
            language: None,
            review: None,
            upload_to_confirm: None,
            candidates: Vec::new(),
            repairs: Vec::new(),
            students: Vec::new(),
            decision: None,
            identical: None,
            seed: None,
            rank: None,
            verdict: outcome.verdict,
            score: Some(outcome.score),
            measured: None,
            cpu_ms: None,
            timings: None,
            grader_failure: None,
            max_score,
            groups,
            unplayed: is_skipped.len() - skipped - cases.len(),
            skipped,
            cases,
        };
        submission.drop_meaningless_score(layout.root());
        submission
    }

    /// Removes the score if it would mislead. That is so if the referee failed on a case. Where lower is better, it is
    /// also so if a case failed or was not played, because counting that case as 0 or leaving it out could improve the
    /// mean.
    pub(super) fn drop_meaningless_score(&mut self, scoring: &Group) {
        let failure_would_help = scoring.minimize && (self.failures() > 0 || !self.verdict.is_scored());
        if self.is_unjudged() || failure_would_help {
            self.score = None;
        }
    }

    /// Records which file was run. If that choice is in doubt, the submission is held for review.
    pub fn with_entry_point(self, entry: Option<EntryPoint>) -> Self {
        let EntryPoint { file, language, review, candidates, repairs } = entry.unwrap_or_default();
        let (entry, language) = (!file.is_empty()).then_some((file, language)).unzip();
        let mut submission = Self { entry, language, candidates, repairs, ..self };
        if let Some(reason) = review {
            submission.hold(reason);
        }
        submission
    }

    /// Holds it for review. Its score moves to `measured`, so that it has no mark until the teacher decides.
    pub fn hold(&mut self, reason: String) {
        self.measured = self.score.take().or(self.measured);
        self.review = Some(reason);
    }

    /// Applies the teacher's decision to the mark. A review ends only if the decision accepts the score or gives a
    /// mark.
    pub fn apply(&mut self, decision: Decision) {
        let measured = self.measured.or(self.score);
        if decision.accept || decision.mark.is_some() {
            self.review = None;
        }
        let mark = decision.mark.or(measured).filter(|_| self.review.is_none());
        // A penalty takes a mark down to 0 and no further.
        self.score = mark.map(|mark| (mark + decision.adjust.unwrap_or(0.0)).max(mark.min(0.0)));
        self.measured = measured.filter(|_| measured != self.score);
        self.decision = Some(decision);
    }

    /// Whether the referee, an interactor or a grader failed on it.
    pub fn is_unjudged(&self) -> bool {
        self.verdict == Verdict::Je || self.first_unjudged().is_some()
    }

    /// The first case that the referee failed on.
    pub fn first_unjudged(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.mark().is_none())
    }

    pub fn mark(&self) -> Option<f64> {
        self.score
    }

    /// The score in billionths, rounded so that ties can be found. Without rounding, the same scores added in another
    /// order may give a slightly different sum.
    pub(super) fn rounded_score(&self) -> Option<i128> {
        self.score.map(|mark| (mark * 1e9).round() as i128)
    }

    /// The total CPU time of its cases as they were first played, without the later plays that measure `timings`.
    pub fn played_cpu_ms(&self) -> f64 {
        self.cases.iter().fold(0.0, |sum, case| sum + case.cpu_ms)
    }

    /// The score that earns full marks. In the word game without parts, a score can exceed it.
    pub fn full_mark(&self) -> f64 {
        self.max_score.unwrap_or(FULL_SCORE)
    }

    pub fn cases_of<'a>(&'a self, group: &'a GroupResult) -> impl Iterator<Item = &'a CaseResult> {
        self.cases.iter().filter(|case| Group::is_within(&case.name, &group.name))
    }

    /// Whether the referee judged every case of one of its groups.
    pub fn is_judged_in(&self, group: &GroupResult) -> bool {
        group.verdict != Verdict::Je && self.cases_of(group).all(|case| case.mark().is_some())
    }

    /// The score of one of its groups. There is none if the referee failed on a case there. Where lower is better,
    /// there is also none if a case failed or none was played, since that lowers the score.
    pub fn mark_of(&self, group: &GroupResult, scoring: &Group) -> Option<f64> {
        let has_passed = || {
            group.verdict.is_scored()
                && self.cases_of(group).next().is_some()
                && self.cases_of(group).all(|case| case.verdict.is_scored())
        };
        (self.is_judged_in(group) && (!scoring.minimize || has_passed())).then_some(group.score)
    }

    /// The number of cases that have no result, because they were not played or were skipped.
    pub fn left_out(&self) -> usize {
        self.unplayed.saturating_add(self.skipped)
    }

    /// The number of cases that it was to play, with or without a result.
    pub fn case_count(&self) -> usize {
        self.cases.len().saturating_add(self.left_out())
    }

    /// Whether the teacher has given its mark, in place of the score that its cases earned.
    pub fn has_given_mark(&self) -> bool {
        self.decision.as_ref().is_some_and(|decision| decision.mark.is_some())
    }

    /// The number of cases that failed or have no result.
    pub fn failures(&self) -> usize {
        self.left_out().saturating_add(self.cases.iter().filter(|case| !case.verdict.is_scored()).count())
    }
}

/// Sorts the submissions best first and then by name, and gives out the ranks. Those without a mark come last and get
/// no rank, so they do not affect the ranks of the others.
pub(super) fn rank(submissions: &mut [SubmissionResult], minimize: bool) {
    let place = |submission: &SubmissionResult| {
        match submission.rounded_score() {
            // First come those with a mark, then those that failed cases, and last those still to be judged or
            // reviewed.
            Some(score) if minimize => (0, score),
            Some(score) => (0, score.saturating_neg()),
            None if submission.is_unjudged() || submission.review.is_some() => (2, 0),
            None => (1, submission.failures() as i128),
        }
    };
    submissions.sort_by_cached_key(|submission| (place(submission), submission.name.clone()));
    let mut ahead = 0;
    for tied in submissions.chunk_by_mut(|a, b| place(a) == place(b)) {
        tied.iter_mut().for_each(|submission| submission.rank = submission.score.map(|_| ahead + 1));
        ahead += tied.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_errors_are_ties() {
        let scores = [("a", 0.3), ("b", 0.1 + 0.2), ("c", 0.3001), ("d", 0.0)];
        let blank = |name: &str| SubmissionResult::new(name.into(), &Group::default(), Vec::new(), &[]);
        let mut class = scores.map(|(name, score)| SubmissionResult { score: Some(score), ..blank(name) });
        rank(&mut class, false);
        assert_eq!(class.map(|each| format!("{} {}", each.rank.unwrap(), each.name)), ["1 c", "2 a", "2 b", "4 d"]);
    }
}
