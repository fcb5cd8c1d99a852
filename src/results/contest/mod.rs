//! Scores a contest: a case earns its score as a share of the best that any entrant made on it.
//!
//! The totals are worked out afresh from the cases whenever a class is ranked. So they follow the teacher's decisions,
//! and a shard's own bests are forgotten when the shards are merged.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use serde::Deserialize;

use super::{CaseResult, SubmissionResult};
use crate::base::verdict::Verdict;
use crate::scoring::{FULL_SCORE, Group};

/// A legal score as a share of the best, from 0 to 1. Scores that are not positive have no ratio, so among them only
/// the best earns anything.
pub(super) fn share_of_best(score: f64, best: f64, minimize: bool) -> f64 {
    let (lower, higher) = if minimize { (best, score) } else { (score, best) };
    if lower >= higher {
        1.0
    } else if lower > 0.0 {
        lower / higher
    } else {
        0.0
    }
}

/// Gives each entrant its total, its parts' points and its time.
pub(super) fn score(entrants: &mut [SubmissionResult], scoring: &Group) {
    let bests = Bests::new(entrants, scoring);
    for entrant in entrants {
        let total = bests.score_entrant(entrant);
        let earned = (!entrant.is_unjudged()).then_some(total);
        if entrant.review.is_some() {
            // If it has no measured score, its cases are out of date.
            entrant.measured = entrant.measured.and(earned);
        } else {
            (entrant.score, entrant.measured) = (earned, None);
        }
        if let Some(decision) = entrant.decision.take() {
            entrant.apply(decision);
        }
        entrant.cpu_ms = Some(total_cpu_ms(entrant));
    }
}

/// The CPU time of all an entrant's cases, rounded to a microsecond. If it was timed again to split a tie, those times
/// count. Each of their laps is the mean time of a case.
fn total_cpu_ms(entrant: &SubmissionResult) -> f64 {
    let laps = entrant.timings.as_ref().map(|timings| &timings.laps).filter(|laps| !laps.is_empty());
    let total = match laps {
        Some(laps) => laps.iter().sum::<f64>() / laps.len() as f64 * entrant.cases.len() as f64,
        None => entrant.played_cpu_ms(),
    };
    (total * 1000.0).round() / 1000.0
}

/// Whether the entrant found nothing in a case. Its plain score may still be above 0: a hand without a solution rewards
/// `PASS`, and a word that was given up has only a finite cost.
fn found_nothing(case: &CaseResult, minimize: bool) -> bool {
    #[derive(Deserialize)]
    struct Round {
        complete: bool,
    }
    match case.figures.get("points") {
        // Boggle and 24 count points.
        Some(points) => points.as_f64() == Some(0.0),
        // An interactor has no rounds.
        None if case.rounds.is_empty() => case.verdict == Verdict::Pa && case.score == 0.0 && !minimize,
        // In the word game, no secret was guessed.
        None => case.rounds.iter().all(|round| round.read().is_ok_and(|Round { complete }| !complete)),
    }
}

struct Bests<'a> {
    scoring: &'a Group,
    /// It has each case that was played legally. The best is `None` if nobody found anything.
    by_case: HashMap<String, Option<f64>>,
}

impl<'a> Bests<'a> {
    fn new(entrants: &[SubmissionResult], scoring: &'a Group) -> Self {
        // A mark that the teacher gave, as to disqualify an entrant, replaces what its cases earned.
        let sets_bests = |entrant: &&SubmissionResult| {
            entrant.review.is_none() && !entrant.is_unjudged() && !entrant.has_given_mark()
        };
        let mut by_case = HashMap::new();
        let cases = entrants.iter().filter(sets_bests).flat_map(|entrant| &entrant.cases);
        for case in cases.filter(|case| case.verdict.is_scored()) {
            let minimize = scoring.group_of(&case.name).minimize;
            let best: &mut Option<f64> = by_case.entry(case.name.clone()).or_default();
            if !found_nothing(case, minimize) {
                let better = if minimize { f64::min } else { f64::max };
                *best = Some(better(case.score, best.unwrap_or(case.score)));
            }
        }
        Self { scoring, by_case }
    }

    fn share(&self, case: &CaseResult) -> f64 {
        let minimize = self.scoring.group_of(&case.name).minimize;
        if !case.verdict.is_scored() || found_nothing(case, minimize) {
            return 0.0;
        }
        share_of_best(case.score, self.by_case.get(&case.name).copied().flatten().unwrap_or(case.score), minimize)
    }

    fn mean_share<'c>(&self, cases: impl Iterator<Item = &'c CaseResult>, left_out: usize) -> f64 {
        let (sum, count) = cases.fold((0.0, 0), |(sum, count), case| (sum + self.share(case), count + 1));
        sum / left_out.saturating_add(count).max(1) as f64
    }

    /// Sets the points of the entrant's parts, and returns its total.
    fn score_entrant(&self, entrant: &mut SubmissionResult) -> f64 {
        if entrant.groups.is_empty() {
            entrant.max_score = Some(FULL_SCORE);
            return FULL_SCORE * self.mean_share(entrant.cases.iter(), entrant.left_out());
        }
        let mut total = 0.0;
        for part in &mut entrant.groups {
            // `group_of` takes the name of a case, and `NAME/` stands for any case of this part.
            let rule = &self.scoring.group_of(&format!("{}/", part.name)).rule;
            let is_forfeited = rule.part().is_some_and(|rule| rule.all_or_nothing) && part.verdict != Verdict::Ac;
            let is_own = |name: &str| Group::is_within(name, &part.name);
            let own = || entrant.cases.iter().filter(|case| is_own(&case.name));
            // A run that was cut short lacks cases that the others have.
            let has_played = |name: &String| own().any(|case| case.name == *name);
            let left_out = match entrant.unplayed {
                0 => 0,
                _ => self.by_case.keys().filter(|name| is_own(name) && !has_played(name)).count(),
            };
            let share = if is_forfeited { 0.0 } else { self.mean_share(own(), left_out) };
            part.score = part.max_score * share;
            total += part.score;
        }
        total
    }
}
