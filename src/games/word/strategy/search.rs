//! Chooses the guess for one set of words.
//!
//! The most promising guesses are played out to the end with quick choices. The best of these plans are the
//! *finalists*. Each is improved by this same search on its parts, and the worse half is dropped, until one is left.

use super::effort::Spending;
use super::endgame::{least_total, perfect_word};
use super::propose::Proposer;
use super::spelling::{Spelling, split};
use super::work::{self, Work};
use crate::games::dictionary::WordId;
use crate::games::word::rules::Answer;

const MAX_FINALISTS: Work = 8;
/// Each finalist takes this many play-outs' worth of the budget.
const PLAY_OUTS_PER_FINALIST: Work = 8;
/// With a budget for fewer play-outs than this, the guess that looks best is taken without playing it out.
const MIN_PLAY_OUTS: Work = 4;
/// If the budget allows play-outs, this fraction of it, 1 in 16, goes to finding a first guess for them to beat.
const FIRST_CHOICE_DIVISOR: Work = 16;
/// The share of the budget that goes to finding several finalists. The rest goes to improving them.
const TRIALS_PERCENT: Work = 45;

/// A complete way to find every word of a set.
pub struct GuessPlan {
    pub guess: Spelling,
    /// The guesses for all the words together.
    total: usize,
    /// The plan for each part that has no perfect word.
    pub branches: Vec<(Answer, GuessPlan)>,
}

/// The guess for `set`, and plans for its parts if the budget allowed. It is no worse than a `known` plan.
pub fn choose(
    proposer: &Proposer,
    set: &[WordId],
    budget: Work,
    known: Option<GuessPlan>,
) -> (Spelling, Vec<(Answer, GuessPlan)>) {
    if let Some(word) = perfect_word(&proposer.words, set) {
        return (proposer.words[word as usize], Vec::new());
    }
    let mut search = Search { proposer, spending: Spending::new(u64::from(set[0])) };
    let plan = match known {
        Some(plan) => search.improve(set, budget, plan),
        None => {
            let has_time = budget >= MIN_PLAY_OUTS * proposer.play_out_work(set.len());
            let first_choice_work = if has_time { budget / FIRST_CHOICE_DIVISOR } else { budget };
            let guess = proposer.best(set, first_choice_work, &mut search.spending);
            let plan = has_time.then(|| search.play_out(set, guess, usize::MAX, budget)).flatten();
            let Some(plan) = plan else { return (guess, Vec::new()) };
            search.improve(set, budget.saturating_sub(search.spending.spent), plan)
        }
    };
    (plan.guess, plan.branches)
}

/// The least total of a set without a perfect word.
fn least_imperfect_total(set: &[WordId]) -> usize {
    least_total(set) + 1
}

struct Search<'a> {
    proposer: &'a Proposer,
    spending: Spending,
}

impl Search<'_> {
    /// The best plan that `budget` finds for a set without a perfect word.
    fn improve(&mut self, set: &[WordId], budget: Work, known: GuessPlan) -> GuessPlan {
        let play_outs = budget / self.proposer.play_out_work(set.len());
        if known.total == least_imperfect_total(set) || play_outs == 0 {
            return known;
        }
        let most = if self.proposer.needs_several_finalists(set.len()) { MAX_FINALISTS } else { 1 };
        let finalists = (play_outs / PLAY_OUTS_PER_FINALIST).clamp(1, most) as usize;
        let trial_budget = if finalists > 1 { budget * TRIALS_PERCENT / 100 } else { budget };
        let (trials_end, deadline) = (self.spending.spent + trial_budget, self.spending.spent + budget);

        let known_guess = known.guess;
        let mut plans = vec![known];
        for guess in self.proposer.shortlist(set, trial_budget, &mut self.spending) {
            if self.spending.spent >= trials_end || plans[0].total == least_imperfect_total(set) {
                break;
            }
            let bound = plans.get(finalists - 1).map_or(usize::MAX, |last| last.total);
            if guess != known_guess
                && let Some(plan) = self.play_out(set, guess, bound, deadline)
            {
                plans.insert(plans.partition_point(|other| other.total <= plan.total), plan);
                plans.truncate(finalists);
            }
        }
        self.best_finalist(set, plans, deadline)
    }

    /// Improves the plans and drops the worse half, until one is left. `plans` come best first.
    fn best_finalist(&mut self, set: &[WordId], mut plans: Vec<GuessPlan>, deadline: Work) -> GuessPlan {
        while plans.len() > 1 && plans[0].total > least_imperfect_total(set) {
            let halvings_left = Work::from(plans.len().ilog2());
            let share = deadline.saturating_sub(self.spending.spent) / halvings_left / plans.len() as Work;
            plans = plans.into_iter().map(|plan| self.improve_parts(set, share, plan)).collect();
            plans.sort_by_key(|plan| plan.total);
            plans.truncate(plans.len() / 2);
        }
        plans.swap_remove(0)
    }

    fn improve_parts(&mut self, set: &[WordId], budget: Work, mut plan: GuessPlan) -> GuessPlan {
        let mut parts = self.split(set, &plan.guess).into_iter();
        for (answer, known) in std::mem::take(&mut plan.branches) {
            let (_, part) = parts.find(|part| part.0 == answer).expect("branches are in the order of the parts");
            plan.total -= known.total;
            let improved = self.improve(&part, budget / set.len() as Work * part.len() as Work, known);
            plan.total += improved.total;
            plan.branches.push((answer, improved));
        }
        plan
    }

    /// Follows `guess` with quick choices. None if the total reaches `bound`, or the work passes `deadline`.
    fn play_out(&mut self, set: &[WordId], guess: Spelling, bound: usize, deadline: Work) -> Option<GuessPlan> {
        let mut parts = self.split(set, &guess);
        let mut total = set.len() + parts.iter().map(|(_, part)| least_total(part)).sum::<usize>();
        if total >= bound || parts.iter().any(|(_, part)| part.len() == set.len()) {
            return None;
        }
        parts.retain(|(_, part)| perfect_word(&self.proposer.words, part).is_none());
        // A part without a perfect word takes at least one guess more.
        total += parts.len();
        let mut branches = Vec::with_capacity(parts.len());
        for (answer, part) in parts {
            if total >= bound || self.spending.spent > deadline {
                return None;
            }
            total -= least_imperfect_total(&part);
            let guess = self.proposer.quick(&part, &mut self.spending);
            let plan = self.play_out(&part, guess, bound - total, deadline)?;
            total += plan.total;
            branches.push((answer, plan));
        }
        Some(GuessPlan { guess, total, branches })
    }

    fn split(&mut self, set: &[WordId], guess: &Spelling) -> Vec<(Answer, Vec<WordId>)> {
        self.spending.spent += work::split(set.len());
        split(&self.proposer.words, set, guess)
    }
}
