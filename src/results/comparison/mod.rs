//! Which of two contestants is better, from their scores on the same cases.
//!
//! Much of a score is the luck of the deal. Taking the difference case by case cancels that part.

mod luck;
mod standings;
#[cfg(test)]
mod tests;
mod weights;

use std::cmp::Ordering;
use std::collections::HashMap;

pub use luck::luck_margin;
use serde::Serialize;
pub use standings::{Gap, Standing, standings};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::statistics::Statistics;
use weights::CaseWeights;

use crate::base::verdict::Verdict;
use crate::results::speed::Speed;
use crate::results::{CaseResult, Conditions, SubmissionResult};
use crate::scoring::GroupResult;

const CONFIDENCE: f64 = 0.95;
/// The fewest differing cases from which a winner is named. Five tosses of a coin all fall the same way more than 5% of
/// the time, so five differences prove nothing.
pub const MIN_DIFFERING: usize = 6;
/// The significance level of the test on failed cases. It is small because its false alarms add to those of the test on
/// scores.
const FAILURE_SIGNIFICANCE: f64 = 0.01;
/// Scores this close are a tie.
const TIE: f64 = 1e-9;
const LISTED_DIFFERENCES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Side {
    A,
    B,
}

/// The result of `compare`, which is also its JSON. A difference is A's score minus B's, on a case that neither failed.
#[derive(Debug, Serialize)]
pub struct Comparison<'a> {
    pub format: u32,
    pub game: &'a str,
    pub seed: &'a str,
    /// Whether a lower score is better.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub minimize: bool,
    pub better: Option<Side>,
    pub basis: Basis,
    pub faster: Option<Side>,
    pub speed: Option<Speed>,
    pub a: Contender<'a>,
    pub b: Contender<'a>,
    pub cases: usize,
    pub difference: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    pub largest: Vec<Difference<'a>>,
}

/// Why the conclusion is what it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The confidence interval of the mean difference lies wholly above or below 0.
    Scores,
    /// One contestant fails more cases than chance explains.
    Failures,
    /// The confidence interval includes 0.
    Chance,
    /// Fewer than [`MIN_DIFFERING`] cases differ.
    TooFew,
    /// The tests favour one contestant, but the other has the better score over all cases.
    Mixed,
    /// A package has fixed tests and its own scoring, so its result decides.
    Package,
}

#[derive(Debug, Serialize)]
pub struct Contender<'a> {
    pub name: &'a str,
    /// The score over all cases, as a run reports it.
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub groups: &'a [GroupResult],
    /// The mark in each of `groups`.
    #[serde(skip)]
    pub group_marks: Vec<Option<f64>>,
    pub failed: Vec<&'a CaseResult>,
}

#[derive(Debug, Serialize)]
pub struct Difference<'a> {
    pub case: &'a str,
    pub a: f64,
    pub b: f64,
    pub difference: f64,
}

impl<'a> Contender<'a> {
    fn new(run: &'a SubmissionResult, conditions: &Conditions) -> Self {
        let failed = run.cases.iter().filter(|case| !case.verdict.is_scored()).collect();
        let group_marks = run.groups.iter().map(|group| run.mark_of(group, &conditions.scoring)).collect();
        Self { name: &run.name, score: run.score, max_score: run.max_score, groups: &run.groups, group_marks, failed }
    }
}

/// How many cases `compare` plays by default, for a game whose ordinary run has `in_a_run` cases. It plays more than a
/// run does, because over so few cases the difference would be mostly luck.
pub fn default_cases(in_a_run: usize) -> usize {
    (10 * in_a_run).max(30)
}

/// Compares two contestants on the cases that both played.
pub fn compare<'a>(conditions: &'a Conditions, a: &'a SubmissionResult, b: &'a SubmissionResult) -> Comparison<'a> {
    let of_b: HashMap<&str, &CaseResult> = b.cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let pairs = || a.cases.iter().filter_map(|case| Some((case, *of_b.get(case.name.as_str())?)));
    let worth = CaseWeights::new(&conditions.scoring, a);
    let mut differences: Vec<Difference> = pairs()
        .filter(|(a, b)| a.verdict.is_scored() && b.verdict.is_scored())
        .map(|(a, b)| {
            let [first, second] = [a, b].map(|case| worth.of(case));
            Difference { case: &a.name, a: first, b: second, difference: first - second }
        })
        .collect();
    let minimize = conditions.scoring.minimize;
    // A difference times this is positive where A did better.
    let direction = if minimize { -1.0 } else { 1.0 };
    let values: Vec<f64> = differences.iter().map(|case| case.difference).collect();
    let wins = values.iter().filter(|&&value| direction * value > TIE).count();
    let losses = values.iter().filter(|&&value| direction * value < -TIE).count();
    let ahead = |difference: f64| if direction * difference > 0.0 { Side::A } else { Side::B };
    let interval = interval(&values);

    let fails_alone = |one: &CaseResult, other: &CaseResult| {
        !one.verdict.is_scored() && one.verdict != Verdict::Je && other.verdict.is_scored()
    };
    let only_a_fails = pairs().filter(|(a, b)| fails_alone(a, b)).count();
    let only_b_fails = pairs().filter(|(a, b)| fails_alone(b, a)).count();
    let favoured = match (fails_less(only_a_fails, only_b_fails), interval) {
        (Some(side), _) => (Some(side), Basis::Failures),
        _ if wins + losses < MIN_DIFFERING => (None, Basis::TooFew),
        (_, Some([low, high])) if low > 0.0 || high < 0.0 => (Some(ahead(low)), Basis::Scores),
        _ => (None, Basis::Chance),
    };
    let lead = match (a.score, b.score) {
        (Some(a), Some(b)) => a - b,
        _ => values.iter().sum(),
    };
    // Where lower is better, a failed case leaves no score to compare, so the one with fewer failures leads.
    let leader = match a.failures().cmp(&b.failures()) {
        Ordering::Less if minimize => Side::A,
        Ordering::Greater if minimize => Side::B,
        // Both may have reached the points at which the parts are capped.
        _ if lead.abs() <= TIE => ahead(values.iter().sum()),
        _ => ahead(lead),
    };
    let (better, basis) = if !conditions.scoring.scores_any_selection() {
        let is_tie = lead.abs() <= TIE && (!minimize || a.failures() == b.failures());
        ((!is_tie).then_some(leader), Basis::Package)
    } else if favoured.0.is_some_and(|side| side != leader) {
        (None, Basis::Mixed)
    } else {
        favoured
    };

    differences.sort_by(|x, y| y.difference.abs().total_cmp(&x.difference.abs()));
    differences.truncate(LISTED_DIFFERENCES.min(wins + losses));
    let speed = Speed::between(a, b);
    Comparison {
        format: super::FORMAT,
        game: &conditions.game,
        seed: &conditions.seed,
        minimize,
        better,
        basis,
        faster: speed.and_then(|speed| speed.faster),
        speed,
        a: Contender::new(a, conditions),
        b: Contender::new(b, conditions),
        cases: pairs().count(),
        difference: (!values.is_empty()).then(|| values.iter().mean()),
        interval,
        wins,
        ties: values.len() - wins - losses,
        losses,
        largest: differences,
    }
}

/// The confidence interval for the mean, by Student's t distribution. There is none for fewer than two values.
pub(super) fn interval(values: &[f64]) -> Option<[f64; 2]> {
    let count = values.len() as f64;
    let quantile = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.5 + CONFIDENCE / 2.0);
    let margin = quantile * values.std_dev() / count.sqrt();
    Some([values.mean() - margin, values.mean() + margin])
}

/// The side that fails significantly less often, by an exact sign test on the cases that only one side failed.
fn fails_less(only_a: usize, only_b: usize) -> Option<Side> {
    let chance = 2.0 * Binomial::new(0.5, (only_a + only_b) as u64).ok()?.cdf(only_a.min(only_b) as u64);
    (chance < FAILURE_SIGNIFICANCE).then_some(if only_a < only_b { Side::A } else { Side::B })
}
