//! The score of a case of the word game in a part that is marked by round.

use super::round::Round;
use crate::base::verdict::Verdict;
use crate::results::CaseResult;

/// In the usual score, a round that is given up costs one guess more than the dictionary has words, so one `PASS` loses
/// almost the whole score. Here such a round loses only its own share of the case.
pub fn score_by_round(case: &CaseResult, full_score: f64) -> Option<f64> {
    if case.verdict == Verdict::Ac || case.rounds.is_empty() {
        return None;
    }
    let rounds = case.rounds.iter().map(|round| round.read().ok()).collect::<Option<Vec<Round>>>()?;
    let (par, count) = (case.figures.get("par")?.as_f64()?, rounds.len() as f64);
    // A round that is given up costs at least the mean par. Otherwise giving up at once would count as a round with few
    // guesses.
    let cost = |round: &Round| match round.complete {
        true => round.cost as f64,
        false => (round.guess_count.unwrap_or(0) as f64).max(par / count),
    };
    let score = 100.0 * par / rounds.iter().map(cost).sum::<f64>();
    let found = rounds.iter().filter(|round| round.complete).count() as f64;
    // Without the cap, a low `full-score` would let few guesses make up for the secrets that were not found.
    Some(score.min(full_score) * found / count)
}
