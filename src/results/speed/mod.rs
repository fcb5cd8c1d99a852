//! Which of two contestants is faster. CPU time is noisy, so the answer is often that neither is known to be.

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::SubmissionResult;
use super::comparison::{self, Side};

/// The margin for contestants that were timed together: one case at a time, taking turns.
const TIMED_TOGETHER: Margin = Margin { ratio: 1.05, ms_per_case: 0.5 };
/// For times that were taken beside other cases, on another day or on another machine.
const TIMED_APART: Margin = Margin { ratio: 2.0, ms_per_case: 10.0 };
/// Once the ratio of two times is surely under this, more laps are not worth their time.
const CLOSE_RATIO: f64 = 1.12;
/// A shorter time counts as this, so that every ratio is finite.
const SHORTEST_MS: f64 = 0.001;

/// How much two times must differ before one counts as faster. Both parts must be met.
struct Margin {
    ratio: f64,
    ms_per_case: f64,
}

/// The times that a contestant took when it was played again, alone and in turns with others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timings {
    /// Those who were timed together have the same session. Only their laps can be compared.
    pub session: String,
    /// The mean CPU time of a case in each lap, in milliseconds. In a lap, all play the same cases.
    pub laps: Vec<f64>,
}

/// A's time as a multiple of B's.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Speed {
    pub ratio: f64,
    /// The 95% interval of the ratio. A single measurement gives none.
    pub interval: Option<[f64; 2]>,
    pub timed_together: bool,
    #[serde(skip)]
    pub faster: Option<Side>,
}

impl Speed {
    /// Gives `None` if they were not timed together, and have no case that both played legally.
    pub fn between(a: &SubmissionResult, b: &SubmissionResult) -> Option<Self> {
        match (&a.timings, &b.timings) {
            (Some(a), Some(b)) if a.session == b.session => Self::of_laps(&a.laps, &b.laps),
            _ => {
                let (a, b) = first_times(a, b);
                let (ratio, interval) = (ratio(&a, &b)?, interval(&a, &b));
                Some(Self { ratio, interval, timed_together: false, faster: TIMED_APART.faster(&a, &b, [ratio; 2]) })
            }
        }
    }

    fn of_laps(a: &[f64], b: &[f64]) -> Option<Self> {
        let (ratio, interval) = (ratio(a, b)?, interval(a, b));
        let faster = interval.and_then(|interval| TIMED_TOGETHER.faster(a, b, interval));
        Some(Self { ratio, interval, timed_together: true, faster })
    }
}

impl Margin {
    /// The whole range of the ratio must lie beyond the margin.
    fn faster(&self, a: &[f64], b: &[f64], [low, high]: [f64; 2]) -> Option<Side> {
        let side = if high < 1.0 / self.ratio { Some(Side::A) } else { (low > self.ratio).then_some(Side::B) };
        side.filter(|_| (mean(a) - mean(b)).abs() >= self.ms_per_case)
    }
}

/// Whether these laps show that one of two is faster, or that the two are too close for more laps to help.
pub fn is_settled(a: &[f64], b: &[f64]) -> bool {
    let Some(Speed { interval: Some([low, high]), faster, .. }) = Speed::of_laps(a, b) else { return false };
    let widest = high.max(1.0 / low);
    let is_negligible = (widest - 1.0) * mean(a).min(mean(b)) < TIMED_TOGETHER.ms_per_case;
    faster.is_some() || widest < CLOSE_RATIO || is_negligible
}

/// Splits each shared rank by time, where the times show an order. The submissions must be ranked by score already.
pub(super) fn break_ties(ranked: &mut [SubmissionResult]) {
    for tied in ranked.chunk_by_mut(|a, b| a.rank == b.rank).filter(|tied| tied.len() > 1) {
        let Some(shared) = tied[0].rank.filter(|_| has_earned_something(&tied[0])) else { continue };
        let is_faster =
            |a: usize, b: usize| Speed::between(&tied[a], &tied[b]).is_some_and(|speed| speed.faster == Some(Side::A));
        let mut ahead = 0;
        for place in places(tied.len(), is_faster) {
            place.iter().for_each(|&member| tied[member].rank = Some(shared + ahead));
            ahead += place.len();
        }
        tied.sort_by_key(|submission| submission.rank);
    }
}

/// The groups that must be timed together: their scores are equal, and their first times are too close to order them.
pub fn close_ties(ranked: &[SubmissionResult]) -> Vec<Vec<&SubmissionResult>> {
    let mut groups = Vec::new();
    for tied in ranked.chunk_by(|a, b| a.rounded_score() == b.rounded_score()) {
        let is_far_faster = |a: usize, b: usize| {
            let (a, b) = first_times(&tied[a], &tied[b]);
            ratio(&a, &b).is_some_and(|ratio| TIMED_APART.faster(&a, &b, [ratio; 2]) == Some(Side::A))
        };
        if has_earned_something(&tied[0]) {
            let close = places(tied.len(), is_far_faster).into_iter().filter(|place| place.len() > 1);
            groups.extend(close.map(|place| place.into_iter().map(|member| &tied[member]).collect()));
        }
    }
    groups
}

/// Ties at a score of 0 are not split by time, since giving up at once would then gain a place.
fn has_earned_something(submission: &SubmissionResult) -> bool {
    submission.score.is_some_and(|score| score != 0.0)
}

/// Sorts the numbers below `count` into places, fastest first. Each member of a place is faster than all in the later
/// places, so two who cannot be told apart always share one.
fn places(count: usize, is_faster: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let beats: Vec<Vec<bool>> = (0..count).map(|a| (0..count).map(|b| is_faster(a, b)).collect()).collect();
    let mut order: Vec<usize> = (0..count).collect();
    // Those who are beaten by the fewest others come first.
    order.sort_by_cached_key(|&member| beats.iter().filter(|other| other[member]).count());
    // A place ends at the first position where all its members beat everyone who comes later.
    let (mut places, mut start, mut end) = (Vec::new(), 0, 0);
    for (position, &member) in order.iter().enumerate() {
        end = end.max(order.iter().rposition(|&other| !beats[member][other]).unwrap_or(0)).max(position);
        if position == end {
            places.push(order[start..=end].to_vec());
            start = end + 1;
        }
    }
    places
}

/// The times of the plays that were scored, in the cases that both played legally.
fn first_times(a: &SubmissionResult, b: &SubmissionResult) -> (Vec<f64>, Vec<f64>) {
    let pairs = a.cases.iter().zip(&b.cases);
    let legal = pairs.filter(|(a, b)| a.name == b.name && a.verdict.is_scored() && b.verdict.is_scored());
    legal.map(|(a, b)| (a.cpu_ms, b.cpu_ms)).unzip()
}

fn mean(times: &[f64]) -> f64 {
    times.mean().max(SHORTEST_MS)
}

fn ratio(a: &[f64], b: &[f64]) -> Option<f64> {
    (!a.is_empty() && a.len() == b.len()).then(|| mean(a) / mean(b))
}

/// The interval of a ratio of means, by the delta method. What slows both sides of a pair alike cancels out.
fn interval(a: &[f64], b: &[f64]) -> Option<[f64; 2]> {
    let (mean_a, mean_b) = (mean(a), mean(b));
    let residuals: Vec<f64> = a.iter().zip(b).map(|(a, b)| a / mean_a - b / mean_b).collect();
    let [low, high] = comparison::interval(&residuals)?;
    // Half the width of that interval is the margin of the ratio's logarithm, so `exp` turns it into a factor.
    let factor = ((high - low) / 2.0).exp();
    Some([mean_a / mean_b / factor, mean_a / mean_b * factor])
}
