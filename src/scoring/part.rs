//! How a part of an assignment turns the scores of its cases into points.

use serde::{Deserialize, Serialize};

use super::rule::Members;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub points: f64,
    /// The mean score of its cases that earns all the points.
    pub full_score: f64,
    /// Whether it earns nothing unless every case is AC.
    pub all_or_nothing: bool,
    /// Whether a case counts by what was found in its rounds, in place of its own score. Each game says how.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_round: bool,
}

impl Part {
    pub(super) fn points_for(&self, cases: &Members, are_all_accepted: bool, minimize: bool) -> f64 {
        // Where lower is better, no cost can stand in for a failed case. With any, failing the dearest cases could pay.
        if (self.all_or_nothing && !are_all_accepted) || (minimize && !cases.are_all_scored()) {
            return 0.0;
        }
        self.points * self.share(cases.mean(), minimize).min(1.0)
    }

    /// The share of the points that a score stands for, before the part is capped at its points.
    pub fn share(&self, score: f64, minimize: bool) -> f64 {
        if minimize { self.full_score / score.max(self.full_score) } else { score / self.full_score }
    }
}
