//! How a group combines the outcomes of its members, which are its own cases and the groups directly below it.

use serde::{Deserialize, Serialize};

use super::{Aggregation, AskGrader, FULL_SCORE, Outcome, Part, sum};
use crate::base::verdict::{self, Verdict};

/// No `match` in this file has a wildcard, so after you add a variant, the compiler shows each one that needs an arm.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// The mean of its cases.
    #[default]
    Mean,
    /// The sum of its groups.
    Sum,
    /// A part of an assignment.
    Part(Part),
    /// A group of a problem package.
    Package(Aggregation),
}

/// The outcomes of a group's members so far, in order. Those that are skipped are not among them.
pub struct Members {
    /// A case that has not been played yet counts as PA with a score of 0.
    pub outcomes: Vec<Outcome>,
    /// Whether the outcomes are final, because no case below the group remains to be played.
    pub are_final: bool,
}

impl Rule {
    /// Combines the outcomes of a group's members into the group's own. With `minimize`, a lower score of a case is
    /// better.
    pub(super) fn combine(&self, members: &Members, minimize: bool, grader: AskGrader) -> Outcome {
        let verdict = verdict::of_run(members.outcomes.iter().map(|member| member.verdict));
        let score = match self {
            Self::Mean => members.mean(),
            Self::Sum => members.sum(),
            Self::Part(part) => part.points_for(members, verdict == Verdict::Ac, minimize),
            Self::Package(aggregation) => return aggregation.combine(members, grader),
        };
        Outcome { verdict, score }
    }

    /// The most that a group can earn, or infinity if there is no bound. `of_groups` has the maximum of each of its
    /// subgroups.
    pub(super) fn max_score(&self, of_groups: impl Iterator<Item = f64>) -> f64 {
        match self {
            Self::Mean => FULL_SCORE,
            Self::Sum => sum(of_groups),
            Self::Part(part) => part.points,
            Self::Package(aggregation) => aggregation.max_score.unwrap_or(f64::INFINITY),
        }
    }

    /// Whether a score can never exceed [`Self::max_score`]. A plain mean can, as in the word game.
    pub(super) fn is_capped(&self) -> bool {
        match self {
            Self::Mean => false,
            Self::Sum | Self::Part(_) | Self::Package(_) => true,
        }
    }

    /// The points and the conditions of a part of an assignment. Contests, comparisons and the handout weigh a group by
    /// these.
    pub fn part(&self) -> Option<&Part> {
        match self {
            Self::Part(part) => Some(part),
            Self::Mean | Self::Sum | Self::Package(_) => None,
        }
    }

    /// The rules of a package's group. Only they can skip cases, or ask a grader.
    pub fn aggregation(&self) -> Option<&Aggregation> {
        match self {
            Self::Package(aggregation) => Some(aggregation),
            Self::Mean | Self::Sum | Self::Part(_) => None,
        }
    }
}

impl Members {
    pub fn mean(&self) -> f64 {
        self.sum() / self.outcomes.len().max(1) as f64
    }

    /// Whether every member has been played and is AC or PA.
    pub fn are_all_scored(&self) -> bool {
        self.are_final && self.outcomes.iter().all(|member| member.verdict.is_scored())
    }

    fn sum(&self) -> f64 {
        sum(self.outcomes.iter().map(|member| member.score))
    }
}
