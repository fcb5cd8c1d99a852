//! The tree of groups, as plain data that is stored with results.

use std::ops::Not;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Aggregation, Rule};
use crate::base::verdict::Verdict;

/// A node of the scoring tree. A case belongs to the deepest group that its name starts with: `small/3` belongs to
/// `small`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    /// The full name, such as `secret/small`. The root's name is empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub rule: Rule,
    /// Whether a lower score of a case is better.
    #[serde(skip_serializing_if = "Not::not")]
    pub minimize: bool,
    /// Whether a class is scored as a contest, by shares of the best scores. It is set only on the root.
    #[serde(skip_serializing_if = "Not::not")]
    pub contest: bool,
    /// The game that is played in this group, if the group is a part of an assignment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// Whether the group's cases are hidden from students.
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
    /// The most that the group can earn. If a package sets no bound, it is infinite, which JSON writes as null.
    #[serde(deserialize_with = "null_as_infinity")]
    pub max_score: f64,
}

impl GroupResult {
    /// The most that the group can earn, or `None` if a package sets no bound.
    pub fn maximum(&self) -> Option<f64> {
        self.max_score.is_finite().then_some(self.max_score)
    }
}

fn null_as_infinity<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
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

    /// Whether a case is hidden from students. The deepest group that holds it decides.
    pub fn hides(&self, case: &str) -> bool {
        let group = self.group_of(case);
        group.hidden && !group.shown_cases.iter().any(|shown| shown == case)
    }

    pub fn aggregation(&self) -> Option<&Aggregation> {
        self.rule.aggregation()
    }

    /// Whether this group belongs to a problem package, and not to an assignment or a plain run.
    pub fn is_package(&self) -> bool {
        self.aggregation().is_some()
    }

    pub fn needs_grader(&self) -> bool {
        self.aggregation().is_some_and(|rule| rule.grader.is_some()) || self.groups.iter().any(Self::needs_grader)
    }

    /// Whether a subset of the cases, in any order, still gives a meaningful score. It does not in a package, whose
    /// rules depend on the order of its cases and give points for whole groups.
    pub fn scores_any_selection(&self) -> bool {
        !self.is_package()
    }
}
