//! What a case is worth in an assignment, so that the parts weigh in statistics as they do in the mark.

use std::collections::HashMap;

use crate::results::{CaseResult, SubmissionResult};
use crate::scoring::Group;

pub struct CaseWeights<'a> {
    scoring: &'a Group,
    /// For each group, the number of all cases divided by the number of the group's cases.
    scale_by_group: HashMap<&'a str, f64>,
}

impl<'a> CaseWeights<'a> {
    /// `example` is any submission that played all cases.
    pub fn new(scoring: &'a Group, example: &'a SubmissionResult) -> Self {
        let share = |group| example.cases.len() as f64 / example.cases_of(group).count() as f64;
        Self {
            scoring,
            scale_by_group: example.groups.iter().map(|group| (group.name.as_str(), share(group))).collect(),
        }
    }

    /// A case's score, scaled so that the mean over all cases equals the mark, as long as no part is capped at its
    /// points.
    pub fn of(&self, case: &CaseResult) -> f64 {
        let group = self.scoring.group_of(&case.name);
        let Some(part) = group.rule.part() else { return case.score };
        part.points
            * part.share(case.outcome_in(self.scoring).score, group.minimize)
            * self.scale_by_group[group.name.as_str()]
    }
}
