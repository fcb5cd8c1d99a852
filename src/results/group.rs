//! How the scores of cases become a submission's score: a tree of groups, as plain data.

use std::ops::Not;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Aggregation, CaseResult};
use crate::base::verdict::{self, Verdict};

/// The score of a case that is played perfectly, or in the word game as well as the textbook.
pub const FULL_SCORE: f64 = 100.0;

/// A case belongs to the deepest group that its name starts with, as `small/3` does with `small`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    /// Empty for the root.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub rule: Rule,
    /// Whether a lower score of a case is better.
    #[serde(skip_serializing_if = "Not::not")]
    pub minimize: bool,
    /// Of a part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// Whether students get nothing of its cases.
    #[serde(skip_serializing_if = "Not::not")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Of its cases.
    #[default]
    Mean,
    /// Of its groups.
    Sum,
    /// A part of an assignment: the share of `points` that its mean is of `full_score`.
    Part { points: f64, full_score: f64, all_or_nothing: bool },
    /// A group of a problem package. The order of its cases matters, so `package_scorer` scores it.
    Package(Aggregation),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    /// Infinite, and null in JSON, if a package sets no bound.
    #[serde(deserialize_with = "bound")]
    pub max_score: f64,
}

impl GroupResult {
    /// The most that it can earn, unless a package sets no bound.
    pub fn maximum(&self) -> Option<f64> {
        self.max_score.is_finite().then_some(self.max_score)
    }
}

fn bound<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(f64::INFINITY))
}

impl Group {
    pub fn is_plain_mean(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a case lies in the group of this name, at any depth.
    pub fn is_within(case: &str, group: &str) -> bool {
        group.is_empty() || case.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'))
    }

    pub fn group_of(&self, case: &str) -> &Self {
        let inner = self.groups.iter().find(|group| Self::is_within(case, &group.name));
        inner.map_or(self, |group| group.group_of(case))
    }

    /// Its own result, and those of the groups below it that hold cases. A case that was not played scores 0.
    pub(super) fn assess(&self, cases: &[CaseResult], unplayed: &[&str]) -> (GroupResult, Vec<GroupResult>) {
        let mut listed = Vec::new();
        let whole = self.assess_own(&Vec::from_iter(cases), unplayed, &mut listed);
        (whole, listed)
    }

    fn assess_own(&self, cases: &[&CaseResult], unplayed: &[&str], listed: &mut Vec<GroupResult>) -> GroupResult {
        let mut inner = Vec::new();
        for group in &self.groups {
            let is_within = |case: &str| Self::is_within(case, &group.name);
            let cases: Vec<_> = cases.iter().copied().filter(|case| is_within(&case.name)).collect();
            let unplayed: Vec<_> = unplayed.iter().copied().filter(|case| is_within(case)).collect();
            if !cases.is_empty() || !unplayed.is_empty() {
                inner.push(group.assess_own(&cases, &unplayed, listed));
            }
        }
        let incomplete = unplayed.first().map(|_| Verdict::Pa);
        let verdict = verdict::of_run(cases.iter().map(|case| case.verdict).chain(incomplete));

        let count = cases.len() + unplayed.len();
        let legal = cases.iter().filter(|case| case.verdict.is_scored()).count();
        // Where lower is better, the 0 of a failed case must not lower the mean.
        let mean = sum(cases.iter().map(|case| case.score)) / if self.minimize { legal } else { count }.max(1) as f64;
        let (score, max_score) = match self.rule {
            Rule::Mean | Rule::Package(_) => (mean, FULL_SCORE),
            Rule::Sum => (sum(inner.iter().map(|group| group.score)), sum(inner.iter().map(|group| group.max_score))),
            Rule::Part { points, all_or_nothing: true, .. } if verdict != Verdict::Ac => (0.0, points),
            Rule::Part { points, full_score, .. } if self.minimize => {
                (points * (full_score / mean.max(full_score)) * legal as f64 / count as f64, points)
            }
            Rule::Part { points, full_score, .. } => (points * (mean / full_score).min(1.0), points),
        };
        let result = GroupResult { name: self.name.clone(), verdict, score, max_score };
        if !self.name.is_empty() && self.groups.is_empty() {
            listed.push(result.clone());
        }
        result
    }
}

/// `Iterator::sum` gives -0.0 for no numbers.
fn sum(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |sum, number| sum + number)
}
