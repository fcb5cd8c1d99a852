//! Scoring for games in which a round is worth the share of its points that was found.

use serde::{Deserialize, Serialize};

use crate::results::Figures;

/// What a contestant made of one round.
#[derive(Serialize, Deserialize, Default, Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub complete: bool,
    pub points: u64,
    /// The points of perfect play.
    pub available: u64,
    /// The number of accepted guesses.
    pub found: u64,
    pub misses: u64,
}

impl Tally {
    pub fn new(points: u64, available: u64, found: u64, misses: u64) -> Self {
        Self { complete: points == available && misses == 0, points, available, found, misses }
    }

    /// From 0 to 1. Each miss cancels a point.
    pub fn share(&self) -> f64 {
        match self.available {
            0 => f64::from(self.misses == 0),
            available => self.points.saturating_sub(self.misses) as f64 / available as f64,
        }
    }
}

/// The score of a case, which is 100 times the mean share, and its totals.
pub fn score(tallies: &[Tally]) -> (f64, Figures) {
    let total = |field: fn(&Tally) -> u64| tallies.iter().map(field).sum::<u64>().into();
    let figures = [
        ("points".into(), total(|tally| tally.points)),
        ("available".into(), total(|tally| tally.available)),
        ("misses".into(), total(|tally| tally.misses)),
    ];
    let shares: f64 = tallies.iter().map(Tally::share).sum();
    (100.0 * shares / tallies.len().max(1) as f64, figures.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_cancels_a_point_and_only_a_full_share_is_complete() {
        for (points, available, misses, share) in
            [(8, 8, 0, 1.0), (8, 8, 2, 0.75), (4, 8, 0, 0.5), (1, 8, 5, 0.0), (0, 0, 0, 1.0), (0, 0, 1, 0.0)]
        {
            let tally = Tally::new(points, available, 0, misses);
            assert_eq!((tally.share(), tally.complete), (share, share == 1.0), "{tally:?}");
        }
    }

    #[test]
    fn rounds_weigh_the_same_whatever_their_points() {
        let (score, figures) = score(&[Tally::new(100, 100, 40, 0), Tally::new(2, 2, 1, 1)]);
        assert_eq!(score, 75.0);
        assert_eq!(serde_json::to_string(&figures).unwrap(), r#"{"points":102,"available":102,"misses":1}"#);
    }
}
