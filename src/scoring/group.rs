//! The tree of groups, as plain data that is stored with results.

use std::ops::Not;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Aggregation, Rule};
use crate::base::verdict::Verdict;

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
    /// The cases of a hidden group that students may see all the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown_cases: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Whether students get nothing of a case. Its deepest group decides.
    pub fn hides(&self, case: &str) -> bool {
        let group = self.group_of(case);
        group.hidden && !group.shown_cases.iter().any(|shown| shown == case)
    }

    pub fn aggregation(&self) -> Option<&Aggregation> {
        match &self.rule {
            Rule::Package(aggregation) => Some(aggregation),
            _ => None,
        }
    }

    pub fn needs_grader(&self) -> bool {
        self.aggregation().is_some_and(|rule| rule.grader.is_some()) || self.groups.iter().any(Self::needs_grader)
    }

    /// Whether any selection of its cases, in any order, has a score that means something. A package's rules depend on
    /// the order of its cases, and give points for whole groups.
    pub fn scores_any_selection(&self) -> bool {
        self.aggregation().is_none()
    }
}
