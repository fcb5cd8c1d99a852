//! How a part of an assignment turns the scores of its cases into points.

use serde::{Deserialize, Serialize};

use super::rule::Members;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub points: f64,
    /// The mean score of its cases that earns all the points.
    pub full_score: f64,
    /// Whether the part earns nothing unless every case is AC.
    pub all_or_nothing: bool,
    /// Whether each case is scored round by round, in place of its usual score. Each game's `Marking` says how.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_round: bool,
}

impl Part {
    pub(super) fn points_for(&self, cases: &Members, are_all_accepted: bool, minimize: bool) -> f64 {
        // Where lower is better, one failed case forfeits the part. If a failure had a fixed cost instead, a solver
        // could gain by failing the cases that cost more than that.
        if (self.all_or_nothing && !are_all_accepted) || (minimize && !cases.are_all_scored()) {
            return 0.0;
        }
        self.points * self.share(cases.mean(), minimize).min(1.0)
    }

    /// Converts a score to a share of the part's points. Where higher is better, the share can exceed 1, and the caller
    /// caps it. Where lower is better, it is at most 1.
    pub fn share(&self, score: f64, minimize: bool) -> f64 {
        if minimize { self.full_score / score.max(self.full_score) } else { score / self.full_score }
    }
}
