//! Finds the case that explains the verdict of a submission or of one of its groups.

use super::cells;
use crate::base::text::{counted, escaped};
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, SubmissionResult};
use crate::scoring::{Group, GroupResult};

/// The group of a package whose cases usually earn no points.
const SAMPLES: &str = "sample";

impl SubmissionResult {
    /// The index of the case that explains a group's verdict. The whole submission is the group without a name.
    ///
    /// That is the first case that the referee failed on, or else the first with that verdict. A package may give PA to
    /// a group in which a case has failed, and then that failure is the explanation.
    pub fn deciding_case(&self, group: &str, verdict: Verdict) -> Option<usize> {
        let first = |fits: &dyn Fn(&CaseResult) -> bool| {
            self.cases.iter().position(|case| fits(case) && Group::is_within(&case.name, group))
        };
        let first_with = |verdict| first(&|case| case.verdict == verdict);
        let first_failure = || first(&|case| !case.verdict.is_scored());
        first_with(Verdict::Je).or_else(|| match verdict {
            Verdict::Ac => first_with(verdict),
            Verdict::Pa => first(&|case| !case.verdict.is_scored() && !Group::is_within(&case.name, SAMPLES))
                .or_else(|| first_with(verdict))
                .or_else(first_failure),
            Verdict::Je => None,
            _ => first_with(verdict).or_else(first_failure),
        })
    }

    /// The index of the case that explains why the submission is not AC.
    pub fn deciding_failure(&self) -> Option<usize> {
        self.deciding_case("", self.verdict).filter(|&index| self.cases[index].verdict != Verdict::Ac)
    }

    /// Why it has no mark, or else why it is not AC.
    pub fn reason(&self) -> String {
        if let Some(reason) = self.grader_failure.as_ref().or(self.review.as_ref().filter(|_| !self.is_unjudged())) {
            return escaped(reason);
        }
        match self.deciding_failure() {
            Some(index) => self.cases[index].reason_for(self.verdict),
            None => self.reason_without_case(),
        }
    }

    /// Why it is not AC although all the cases in these results are.
    fn reason_without_case(&self) -> String {
        let first_not_accepted = self.groups.iter().find(|group| group.verdict != Verdict::Ac);
        match first_not_accepted {
            _ if self.verdict == Verdict::Ac => String::new(),
            _ if self.unplayed > 0 => format!("{} not played", counted(self.unplayed, "case")),
            Some(group) => format!("{} earned {}", escaped(&group.name), earned(group.score, group.maximum())),
            None => format!("the cases earned {}", earned(self.earned().unwrap_or_default(), self.max_score)),
        }
    }

    /// A verdict in words, as they fit all its cases that have that verdict.
    pub fn verdict_name(&self, verdict: Verdict) -> &'static str {
        let mut names = self.cases.iter().filter(|case| case.verdict == verdict).map(CaseResult::verdict_name);
        names.next().filter(|&first| names.all(|name| name == first)).unwrap_or(cells::verdict_name(verdict))
    }

    /// What the cases earned, before any review or decision.
    pub fn earned(&self) -> Option<f64> {
        self.measured.or(self.score)
    }

    /// Whether a package left out the whole group because of a failure elsewhere. The group has the verdict of that
    /// failure, which says nothing about its own cases.
    pub fn has_skipped(&self, group: &GroupResult) -> bool {
        self.skipped > 0 && !group.verdict.is_scored() && self.cases_of(group).next().is_none()
    }

    /// The hidden parts that were not AC, and whose cases have been removed for a student.
    pub fn hidden_failures<'a>(&'a self, scoring: &'a Group) -> impl Iterator<Item = &'a GroupResult> {
        self.removed_parts(scoring).filter(|part| part.verdict != Verdict::Ac)
    }

    /// The hidden parts whose cases have been removed for a student.
    pub fn removed_parts<'a>(&'a self, scoring: &'a Group) -> impl Iterator<Item = &'a GroupResult> {
        let is_hidden = |part: &GroupResult| !scoring.is_package() && scoring.rules_of(part).hidden;
        self.groups.iter().filter(move |part| is_hidden(part) && self.cases_of(part).next().is_none())
    }
}

impl Group {
    /// The node of this tree that gave a group's result.
    pub fn rules_of(&self, group: &GroupResult) -> &Self {
        // `group_of` takes the name of a case. With a slash added, the group's name reads as that of a case in it.
        self.group_of(&format!("{}/", group.name))
    }
}

impl CaseResult {
    /// Its verdict in words. CE is no compile error if there was nothing to compile.
    pub fn verdict_name(&self) -> &'static str {
        if self.lacks_program() { "no program was found" } else { cells::verdict_name(self.verdict) }
    }

    /// This case as the reason for the verdict of a group or a submission. It names its own verdict if that differs.
    pub fn reason_for(&self, verdict: Verdict) -> String {
        let own_verdict = if self.verdict == verdict { String::new() } else { format!("{} in ", self.verdict) };
        // The message of a secret case is empty for a student.
        let message = if self.message.is_empty() { cells::verdict_name(self.verdict) } else { &self.message };
        match self.verdict {
            Verdict::Ce => escaped(message),
            _ => escaped(format!("{own_verdict}case {}: {message}", self.name)),
        }
    }
}

/// Such as `12 of 30`.
fn earned(score: f64, most: Option<f64>) -> String {
    cells::short_score(score) + &most.map(|most| format!(" of {}", cells::number(most))).unwrap_or_default()
}
