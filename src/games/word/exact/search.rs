//! Branch and bound over sets of possible words. A set is a sorted list of ids.
//!
//! The best guess of a set is the first of its candidates that has the least cost. That does not depend on the limit,
//! the memo or the number of threads, so neither does the tree.

mod rating;

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::bounds::{Bounds, Cost};
use super::clock::{Clock, OutOfTime};
use super::memo::{Key, Known, Memo};
use super::queue::Queue;
use super::symmetry::Symmetry;
use super::table::{Code, Id, Table};
use crate::base::error::Result;
use crate::games::word::rules::GuessRule;

/// Other threads are started only if the number of words times the number of guesses is at least this. Below it,
/// starting them takes longer than they save.
const WORTH_THREADS: usize = 2000;

/// One thread's part in the search.
#[derive(Clone)]
pub struct Search<'a> {
    table: Arc<Table>,
    bounds: Bounds,
    memo: Arc<Memo>,
    symmetry: Arc<Symmetry<'a>>,
    rule: GuessRule,
    pub clock: Clock,
    /// The search state of each other thread that is idle.
    idle: Vec<Self>,
    /// Scratch space for the bound of each guess.
    ratings: Vec<Cost>,
    /// Scratch space for the size and key of each answer's part.
    tallies: Box<[(usize, Key); 256]>,
}

/// The words that give the same wrong answer to a guess. Only parts of more than two words are tracked.
struct Part {
    code: Code,
    size: usize,
    key: Key,
    bound: Cost,
    stage: Stage,
}

/// How much is known of a part's cost: a bound from its size, a bound from [`Search::quick_bound`], or the exact cost.
#[derive(PartialEq)]
enum Stage {
    BoundedBySize,
    QuicklyBounded,
    Solved,
}

impl<'a> Search<'a> {
    pub fn new(words: &'a [&'a str], rule: GuessRule, clock: Clock, threads: NonZeroUsize) -> Result<Self> {
        let table = Arc::new(Table::new(words)?);
        let bounds = Bounds::new(&table, pulp::Arch::new());
        let (memo, symmetry) = (Arc::new(Memo::new(words.len())), Arc::new(Symmetry::new(words)));
        let (ratings, tallies) = (Vec::new(), Box::new([(0, 0); 256]));
        let search = Self { table, bounds, memo, symmetry, rule, clock, idle: Vec::new(), ratings, tallies };
        Ok(Self { idle: vec![search.clone(); threads.get() - 1], ..search })
    }

    /// The least cost of `set` and its guess, if that is under `limit`; otherwise a bound of at least `limit`.
    pub fn solve(&mut self, set: &[Id], limit: Cost) -> Result<Known, OutOfTime> {
        if set.len() <= 2 {
            return Ok(Known { bound: self.bounds.of_size(set.len()), best: Some(set[0]) });
        }
        let key = self.memo.key(set);
        let known = match self.memo.get(key) {
            Some(known) => known,
            None => self.quick_bound(set, key)?,
        };
        if known.best.is_some() || known.bound >= limit {
            return Ok(known);
        }
        let candidates = self.candidates(set, limit)?;
        let is_worth_threads = set.len() * candidates.len() >= WORTH_THREADS;
        let queue = Queue::new(candidates, known.bound, limit);
        // The first guess sets a tight limit for the others, so they wait for it, and threads share its parts instead.
        self.try_guesses(set, &queue, 1)?;
        if is_worth_threads {
            self.on_idle_threads(|search| search.try_guesses(set, &queue, usize::MAX))?;
        }
        self.try_guesses(set, &queue, usize::MAX)?;
        let known = queue.outcome();
        self.memo.insert(key, set.len(), known);
        Ok(known)
    }

    fn try_guesses(&mut self, set: &[Id], queue: &Queue, most: usize) -> Result<(), OutOfTime> {
        for (candidate, limit) in std::iter::from_fn(|| queue.take()).take(most) {
            let cost = self.evaluate(set, candidate.guess, limit)?;
            if cost < limit {
                queue.offer(candidate, cost);
            }
        }
        Ok(())
    }

    /// Runs `work` on this thread and on each idle one.
    fn on_idle_threads(&mut self, work: impl Fn(&mut Self) -> Result<(), OutOfTime> + Sync) -> Result<(), OutOfTime> {
        let mut others = std::mem::take(&mut self.idle);
        others.iter_mut().for_each(|other| other.clock.limit = self.clock.limit);
        let outcome = std::thread::scope(|scope| {
            let threads: Vec<_> = others.iter_mut().map(|other| scope.spawn(|| work(other))).collect();
            work(self)?;
            threads.into_iter().try_for_each(|thread| thread.join().expect("a search cannot panic"))
        });
        self.idle = others;
        outcome
    }

    /// The best lower bound so far on the cost of `set`.
    pub fn bound(&self, set: &[Id]) -> Cost {
        self.memo.get(self.memo.key(set)).map_or(self.bounds.of_size(set.len()), |known| known.bound)
    }

    /// A bound on the cost of starting with `guess`. One under `limit` is the exact cost.
    pub fn evaluate(&mut self, set: &[Id], guess: Id, limit: Cost) -> Result<Cost, OutOfTime> {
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
        for part in parts.iter_mut().filter(|part| part.stage == Stage::BoundedBySize) {
            if total >= limit {
                return Ok(total);
            }
            self.gather(set, guess, part.code, &mut words);
            total += part.learn(self.quick_bound(&words, part.key)?);
        }
        for part in parts.iter_mut().filter(|part| part.stage == Stage::QuicklyBounded) {
            if total >= limit {
                return Ok(total);
            }
            self.gather(set, guess, part.code, &mut words);
            total += part.learn(self.solve(&words, limit - (total - part.bound))?);
        }
        Ok(total)
    }

    /// A bound on the cost of starting with `guess`, from [`Self::quick_bound`] of each part. It is the same whatever
    /// the memo holds.
    pub fn quick_bound_after(&mut self, set: &[Id], guess: Id) -> Result<Cost, OutOfTime> {
        let (mut total, parts) = self.split(set, guess);
        let mut words = Vec::new();
        for mut part in parts {
            self.gather(set, guess, part.code, &mut words);
            total += part.learn(self.quick_bound(&words, part.key)?);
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
                parts.push(Part { code, size, key, bound, stage: Stage::BoundedBySize });
            }
        }
        (total, parts)
    }

    fn gather(&self, set: &[Id], guess: Id, code: Code, words: &mut Vec<Id>) {
        words.clear();
        words.extend(set.iter().filter(|&&secret| self.table.code(guess, secret) == code));
    }
}

impl Part {
    /// Adopts a better bound, and returns by how much it rose.
    fn learn(&mut self, known: Known) -> Cost {
        self.stage = if known.best.is_some() { Stage::Solved } else { Stage::QuicklyBounded };
        known.bound - std::mem::replace(&mut self.bound, known.bound)
    }
}
