//! Branch and bound over sets of possible words. A set is a sorted list of ids.

use super::bounds::{Bounds, Cost};
use super::clock::{Clock, OutOfTime};
use super::memo::{Key, Known, Memo};
use super::symmetry::Symmetry;
use super::table::{Code, Id, Table};
use crate::error::Result;
use crate::games::word::rules::GuessRule;

/// For fewer words or guesses than this, trying every guess is quicker than looking for symmetry.
const WORTH_SYMMETRY: usize = 12;

pub struct Search<'a> {
    table: Table,
    bounds: Bounds,
    memo: Memo,
    symmetry: Symmetry<'a>,
    rule: GuessRule,
    pub clock: Clock,
    /// Scratch space.
    ratings: Vec<Cost>,
    tallies: Box<[(usize, Key); 256]>,
}

/// A guess, and a lower bound on the cost of starting with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub bound: Cost,
    pub guess: Id,
}

/// The words that give one wrong answer, if there are over two.
struct Part {
    code: Code,
    size: usize,
    key: Key,
    bound: Cost,
    stage: Stage,
}

#[derive(PartialEq)]
enum Stage {
    Counted,
    Glanced,
    Solved,
}

/// How hard to work on a guess.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Bound each part by its best next guess.
    Glance,
    Full,
}

impl<'a> Search<'a> {
    pub fn new(words: &'a [&'a str], rule: GuessRule, clock: Clock) -> Result<Self> {
        let table = Table::new(words)?;
        let bounds = Bounds::new(&table, pulp::Arch::new());
        let (memo, symmetry) = (Memo::new(words.len()), Symmetry::new(words));
        Ok(Self { table, bounds, memo, symmetry, rule, clock, ratings: Vec::new(), tallies: Box::new([(0, 0); 256]) })
    }

    /// The least cost of `set` and its guess, if that is under `limit`; otherwise a bound of at least `limit`.
    pub fn solve(&mut self, set: &[Id], limit: Cost) -> Result<Known, OutOfTime> {
        if set.len() <= 2 {
            return Ok(Known { bound: self.bounds.of_size(set.len()), best: Some(set[0]) });
        }
        let key = self.memo.key(set);
        let known = match self.memo.get(key) {
            Some(known) => known,
            None => self.glance(set, key)?,
        };
        if known.best.is_some() || known.bound >= limit {
            return Ok(known);
        }
        let (mut limit, mut best) = (limit, None);
        for Candidate { bound, guess } in self.candidates(set, limit)? {
            if bound.max(known.bound) >= limit {
                break;
            }
            let cost = self.evaluate(set, guess, limit, Depth::Full)?;
            if cost < limit {
                (limit, best) = (cost, Some(guess));
            }
        }
        let known = Known { bound: limit, best };
        self.memo.insert(key, set.len(), known);
        Ok(known)
    }

    /// The best lower bound so far on the cost of `set`.
    pub fn bound(&self, set: &[Id]) -> Cost {
        self.memo.get(self.memo.key(set)).map_or(self.bounds.of_size(set.len()), |known| known.bound)
    }

    /// The legal guesses that may cost under `limit`, most promising first, and only one of any that are symmetric.
    pub fn candidates(&mut self, set: &[Id], limit: Cost) -> Result<Vec<Candidate>, OutOfTime> {
        self.clock.spend(set.len() * self.table.words / 8)?;
        let mut candidates: Vec<_> = if self.rule == GuessRule::Consistent {
            let rate = |&guess| Candidate { bound: self.bounds.of_guess(&self.table, set, guess), guess };
            set.iter().map(rate).filter(|candidate| candidate.bound < limit).collect()
        } else {
            self.bounds.of_every_guess(&self.table, set, &mut self.ratings);
            let rated = self.ratings.iter().zip(0..).map(|(&bound, guess)| Candidate { bound, guess });
            rated.filter(|candidate| candidate.bound < limit).collect()
        };
        if set.len().min(candidates.len()) >= WORTH_SYMMETRY {
            let maps = self.symmetry.maps(set);
            if !maps.is_empty() {
                let mut covered = vec![false; self.table.words];
                candidates.retain(|&Candidate { guess, .. }| {
                    let is_new = !covered[usize::from(guess)];
                    if is_new {
                        self.symmetry.mark_images(&maps, guess, &mut covered);
                    }
                    is_new
                });
            }
        }
        candidates.sort_unstable();
        Ok(candidates)
    }

    /// A bound on the cost of starting with `guess`. At full depth, a bound under `limit` is the exact cost.
    pub fn evaluate(&mut self, set: &[Id], guess: Id, limit: Cost, depth: Depth) -> Result<Cost, OutOfTime> {
        self.clock.spend(set.len())?;
        let (mut total, mut parts) = self.split(set, guess);
        if parts.first().is_some_and(|part| part.size == set.len()) {
            return Ok(Cost::MAX);
        }
        if total >= limit {
            return Ok(total);
        }
        for part in &mut parts {
            if let Some(known) = self.memo.get(part.key) {
                total += part.learn(known);
            }
        }
        // Small parts are quick to work on, and often enough to reject the guess.
        parts.sort_unstable_by_key(|part| part.size);
        let mut words = Vec::with_capacity(set.len());
        for part in parts.iter_mut().filter(|part| part.stage == Stage::Counted) {
            if total >= limit {
                return Ok(total);
            }
            self.gather(set, guess, part.code, &mut words);
            total += part.learn(self.glance(&words, part.key)?);
        }
        for part in parts.iter_mut().filter(|part| depth == Depth::Full && part.stage == Stage::Glanced) {
            if total >= limit {
                return Ok(total);
            }
            self.gather(set, guess, part.code, &mut words);
            total += part.learn(self.solve(&words, limit - (total - part.bound))?);
        }
        Ok(total)
    }

    /// The bound from sizes alone, and the parts that may cost more than their sizes say.
    fn split(&mut self, set: &[Id], guess: Id) -> (Cost, Vec<Part>) {
        self.tallies[..self.table.wrong_answers].fill((0, 0));
        for &secret in set {
            let (size, key) = &mut self.tallies[usize::from(self.table.code(guess, secret))];
            *size += 1;
            *key ^= self.memo.word_key(secret);
        }
        let mut total = set.len() as Cost;
        let mut parts = Vec::with_capacity(set.len() / 3);
        for (&(size, key), code) in self.tallies[..self.table.wrong_answers].iter().zip(0..) {
            let bound = self.bounds.of_size(size);
            total += bound;
            if size > 2 {
                parts.push(Part { code, size, key, bound, stage: Stage::Counted });
            }
        }
        (total, parts)
    }

    fn gather(&self, set: &[Id], guess: Id, code: Code, words: &mut Vec<Id>) {
        words.clear();
        words.extend(set.iter().filter(|&&secret| self.table.code(guess, secret) == code));
    }

    /// Bounds a new set by the sizes of the parts that its best guess leaves, and remembers that.
    fn glance(&mut self, set: &[Id], key: Key) -> Result<Known, OutOfTime> {
        let known = self.rate(set)?;
        self.memo.insert(key, set.len(), known);
        Ok(known)
    }

    fn rate(&mut self, set: &[Id]) -> Result<Known, OutOfTime> {
        // What a guess outside the set costs at best. A member that does as well leaves at most one pair.
        let outside = 2 * set.len() as Cost;
        let mut least = Candidate { bound: Cost::MAX, guess: set[0] };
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
            self.clock.spend(set.len() * self.table.words / 8)?;
            let bound = self.bounds.of_every_guess(&self.table, set, &mut self.ratings);
            if bound < least.bound {
                let guess = self.ratings.iter().position(|&rating| rating == bound).unwrap_or_default() as Id;
                least = Candidate { bound, guess };
            }
        }
        let is_exact = self.split(set, least.guess).1.is_empty();
        Ok(Known { bound: least.bound.max(self.bounds.of_size(set.len())), best: is_exact.then_some(least.guess) })
    }
}

impl Part {
    /// Takes on a bound, and gives the rise.
    fn learn(&mut self, known: Known) -> Cost {
        self.stage = if known.best.is_some() { Stage::Solved } else { Stage::Glanced };
        known.bound - std::mem::replace(&mut self.bound, known.bound)
    }
}
