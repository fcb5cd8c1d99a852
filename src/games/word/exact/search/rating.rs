//! Rates the guesses on a set by the sizes of the parts that they leave, without searching those parts.

use super::Search;
use crate::games::word::exact::bounds::{Bounds, Cost, MAX_SWEPT};
use crate::games::word::exact::clock::OutOfTime;
use crate::games::word::exact::memo::{Key, Known};
use crate::games::word::exact::queue::Candidate;
use crate::games::word::exact::table::Id;
use crate::games::word::rules::GuessRule;

/// For fewer words or guesses than this, trying every guess is quicker than looking for symmetry.
const WORTH_SYMMETRY: usize = 12;

impl Search<'_> {
    /// The legal guesses that may cost under `limit`, most promising first, and only one of any that are symmetric.
    pub fn candidates(&mut self, set: &[Id], limit: Cost) -> Result<Vec<Candidate>, OutOfTime> {
        self.clock.spend(self.work_to_rate_all(set))?;
        let is_swept = self.rule != GuessRule::Consistent && set.len() <= MAX_SWEPT;
        let mut guesses: Vec<Id> = if is_swept {
            self.bounds.of_every_guess(&self.table, set, &mut self.ratings);
            self.ratings.iter().zip(0..).filter(|&(&bound, _)| bound < limit).map(|(_, guess)| guess).collect()
        } else if self.rule == GuessRule::Consistent {
            set.to_vec()
        } else {
            (0..self.table.words as Id).collect()
        };
        if set.len().min(guesses.len()) >= WORTH_SYMMETRY {
            self.symmetry.keep_distinct(set, &mut guesses);
        }
        let bound_of = |guess: Id| {
            if is_swept { self.ratings[usize::from(guess)] } else { self.bounds.of_guess(&self.table, set, guess) }
        };
        let rated = guesses.into_iter().map(|guess| Candidate { bound: bound_of(guess), guess });
        let mut candidates: Vec<_> = rated.filter(|candidate| candidate.bound < limit).collect();
        candidates.sort_unstable();
        Ok(candidates)
    }

    /// Finds a lower bound for a set by looking one guess ahead, at the sizes of the parts that each guess leaves. The
    /// bound is stored in the memo.
    pub(super) fn quick_bound(&mut self, set: &[Id], key: Key) -> Result<Known, OutOfTime> {
        let least = if set.len() > MAX_SWEPT { self.candidates(set, Cost::MAX)?[0] } else { self.most_promising(set)? };
        // The bound is the exact cost if the guess leaves no part of over two words.
        let is_exact = self.split(set, least.guess).1.is_empty();
        let bound = least.bound.max(self.bounds.of_size(set.len()));
        let known = Known { bound, best: is_exact.then_some(least.guess) };
        self.memo.insert(key, set.len(), known);
        Ok(known)
    }

    /// The work of rating every guess on `set`, for the clock. Vector code does about eight lookups in the time of one.
    fn work_to_rate_all(&self, set: &[Id]) -> usize {
        set.len() * self.table.words / 8
    }

    /// The guess with the least bound, for a set of at most [`MAX_SWEPT`] words.
    fn most_promising(&mut self, set: &[Id]) -> Result<Candidate, OutOfTime> {
        // `outside` is the least that a guess from outside the set can cost. A guess from the set costs no more than
        // that if its parts are all single words, but for at most one pair.
        let outside = 2 * set.len() as Cost;
        let mut least = Candidate { bound: Cost::MAX, guess: set[0] };
        // Two guesses can find up to `wrong_answers + 1` words, and a guess from a set this small leaves no larger
        // part. So `of_member` gives the same bound as the slower `of_guess`.
        let small = set.len() <= self.table.wrong_answers + 2;
        if small || self.rule == GuessRule::Consistent {
            self.clock.spend(set.len() * set.len())?;
            for &guess in set {
                let bound = if small {
                    Bounds::of_member(&self.table, set, guess)
                } else {
                    self.bounds.of_guess(&self.table, set, guess)
                };
                least = least.min(Candidate { bound, guess });
                if bound < outside {
                    break;
                }
            }
        }
        if least.bound > outside && self.rule != GuessRule::Consistent {
            self.clock.spend(self.work_to_rate_all(set))?;
            let bound = self.bounds.of_every_guess(&self.table, set, &mut self.ratings);
            if bound < least.bound {
                let guess = self.ratings.iter().position(|&rating| rating == bound).unwrap_or_default() as Id;
                least = Candidate { bound, guess };
            }
        }
        Ok(least)
    }
}
