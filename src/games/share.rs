//! Scoring for games in which a round is worth the share of its points that was found.

use serde::{Deserialize, Serialize};

use super::listing::ListedRounds;
use super::{Ending, Scorecard};
use crate::base::fault::Fault;
use crate::results::{CaseResult, Figures, RoundResult};

/// The points, finds and misses of a contestant in one round.
#[derive(Serialize, Deserialize, Default, Clone, Copy, Debug, PartialEq)]
pub struct RoundTally {
    pub complete: bool,
    pub points: u64,
    /// The points of perfect play.
    pub available: u64,
    /// The number of accepted guesses.
    pub found: u64,
    pub misses: u64,
}

impl RoundTally {
    pub fn new(points: u64, available: u64, found: u64, misses: u64) -> Self {
        Self { complete: points == available && misses == 0, points, available, found, misses }
    }

    /// The share of the available points that was earned, from 0 to 1. Each miss cancels a point.
    pub fn share(&self) -> f64 {
        match self.available {
            0 => f64::from(self.misses == 0),
            available => self.points.saturating_sub(self.misses) as f64 / available as f64,
        }
    }
}

/// The score for a part with `by-round`: 100 times the mean share. A round with nothing to find is left out unless the
/// contestant guessed in it, so that answering `PASS` to everything earns nothing.
pub fn score_by_round(case: &CaseResult) -> Option<f64> {
    let mut tallies = case.rounds.iter().map(|round| round.read().ok()).collect::<Option<Vec<RoundTally>>>()?;
    tallies.retain(|tally| tally.available > 0 || tally.misses > 0);
    let score = 100.0 * tallies.iter().map(RoundTally::share).sum::<f64>() / tallies.len() as f64;
    (!tallies.is_empty()).then_some(score)
}

/// The finished rounds of one play.
pub struct FinishedRounds {
    tallies: Vec<RoundTally>,
    /// The result of each round, without its lists of words or guesses.
    rounds: Vec<RoundResult>,
    listing: ListedRounds<RoundResult>,
    shortfall: Option<Fault>,
}

impl FinishedRounds {
    pub fn new(listed_rounds: usize) -> Self {
        Self { tallies: Vec::new(), rounds: Vec::new(), listing: ListedRounds::new(listed_rounds), shortfall: None }
    }

    /// Records a finished round. `with_lists` makes its detailed result, and is called only for the few rounds that
    /// keep one. `explain` is called only for the first incomplete round, and its message must not name the round.
    pub fn record(
        &mut self,
        tally: RoundTally,
        ending: Ending,
        round: RoundResult,
        with_lists: impl FnOnce() -> RoundResult,
        explain: impl FnOnce() -> Fault,
    ) {
        if !tally.complete && self.shortfall.is_none() {
            self.shortfall = Some(explain().at(&format!("round {}", self.rounds.len() + 1)));
        }
        self.listing.offer(ending, tally.complete, 1.0 - tally.share(), with_lists);
        self.tallies.push(tally);
        self.rounds.push(round);
    }

    /// The score is 100 times the mean share.
    pub fn scorecard(self) -> Scorecard {
        let Self { tallies, mut rounds, listing, mut shortfall } = self;
        for (index, with_lists) in listing.into_kept() {
            rounds[index] = with_lists;
        }
        if let (Some(shortfall), incomplete @ 2..) =
            (&mut shortfall, tallies.iter().filter(|tally| !tally.complete).count())
        {
            shortfall.message += &format!("; {incomplete} of {} rounds are incomplete", tallies.len());
        }
        let total = |field: fn(&RoundTally) -> u64| tallies.iter().map(field).sum::<u64>().into();
        let figures = Figures::from_iter([
            ("points".into(), total(|tally| tally.points)),
            ("available".into(), total(|tally| tally.available)),
            ("misses".into(), total(|tally| tally.misses)),
        ]);
        let shares: f64 = tallies.iter().map(RoundTally::share).sum();
        Scorecard { score: 100.0 * shares / tallies.len().max(1) as f64, rounds, figures, shortfall }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_cancels_a_point_and_only_a_full_share_is_complete() {
        for (points, available, misses, share) in
            [(8, 8, 0, 1.0), (8, 8, 2, 0.75), (4, 8, 0, 0.5), (1, 8, 5, 0.0), (0, 0, 0, 1.0), (0, 0, 1, 0.0)]
        {
            let tally = RoundTally::new(points, available, 0, misses);
            assert_eq!((tally.share(), tally.complete), (share, share == 1.0), "{tally:?}");
        }
    }

    fn scorecard(tallies: &[RoundTally]) -> Scorecard {
        let mut finished = FinishedRounds::new(0);
        for tally in tallies {
            let message = format!("{} points", tally.points);
            let round = || RoundResult::new(tally);
            finished.record(*tally, Ending::Played, round(), round, || {
                Fault::new(crate::base::cause::Cause::MissedWords, message)
            });
        }
        finished.scorecard()
    }

    #[test]
    fn the_first_incomplete_round_is_explained_and_the_others_are_counted() {
        let message = |points: &[u64]| {
            let tallies: Vec<_> = points.iter().map(|&points| RoundTally::new(points, 9, 0, 0)).collect();
            scorecard(&tallies).shortfall.map(|shortfall| shortfall.message)
        };
        assert_eq!(message(&[9, 9]), None);
        assert_eq!(message(&[9, 4, 9]).unwrap(), "round 2: 4 points");
        assert_eq!(message(&[3, 9, 4]).unwrap(), "round 1: 3 points; 2 of 3 rounds are incomplete");
    }

    #[test]
    fn rounds_weigh_the_same_whatever_their_points() {
        let Scorecard { score, figures, .. } =
            scorecard(&[RoundTally::new(100, 100, 40, 0), RoundTally::new(2, 2, 1, 1)]);
        assert_eq!(score, 75.0);
        assert_eq!(serde_json::to_string(&figures).unwrap(), r#"{"points":102,"available":102,"misses":1}"#);
    }
}
