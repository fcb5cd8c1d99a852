//! `solve word --exact`: the strategy with the least total, proved by branch and bound.
//!
//! Every first guess is tried against the best tree so far. Under a time limit that tree may be the result, so it
//! starts as the reference's tree, in which ever larger subtrees are made optimal. Without a time limit, it starts as
//! the textbook strategy's tree.

mod bounds;
mod clock;
mod memo;
mod queue;
mod search;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::rules::{Answer, GuessRule, answer};
use super::strategy::Strategy;
use super::tree::DecisionTree;
use crate::base::error::{Result, ensure};
use crate::games::dictionary::Dictionary;
use bounds::Cost;
use clock::{Clock, OutOfTime};
use queue::Candidate;
use search::Search;
use table::Id;

/// Subtrees are made optimal up to each of these numbers of words in turn. The large ones can take long, so the first
/// guesses get their bounds before them.
const SMALL_SUBTREES: [usize; 5] = [8, 16, 32, 64, 128];
const LARGE_SUBTREES: [usize; 4] = [256, 512, 1024, 2048];

/// The best tree found, and a lower bound on the total of any tree. The two are equal when the proof is complete.
pub fn optimise(
    dictionary: &Dictionary,
    rule: GuessRule,
    time_limit: Option<Duration>,
    threads: NonZeroUsize,
) -> Result<(DecisionTree, usize)> {
    ensure!(rule != GuessRule::Any, "--exact needs --guesses dictionary or --guesses consistent");
    let words: Vec<_> = dictionary.words().collect();
    let mut prover = Prover { words: &words, search: Search::new(&words, rule, Clock::start(time_limit), threads)? };
    let all: Vec<_> = (0..words.len() as Id).collect();
    let mut tree = match time_limit {
        Some(_) => Strategy::new(dictionary, rule, 1).tree(Strategy::START),
        None => prover.grow(&all, all[0], |_, set| set[0]),
    };
    let bound = match prover.prove(&mut tree, &all) {
        Ok(()) => cost(&tree),
        Err(OutOfTime) => prover.search.clock.progress().bound,
    };
    Ok((tree, bound as usize))
}

struct Prover<'a> {
    words: &'a [&'a str],
    search: Search<'a>,
}

impl Prover<'_> {
    fn prove(&mut self, tree: &mut DecisionTree, all: &[Id]) -> Result<(), OutOfTime> {
        self.search.clock.progress().best = cost(tree);
        self.search.clock.progress().bound = self.search.bound(all);
        self.search.clock.progress().activity = "rating first guesses".into();
        let mut openings = self.search.candidates(all, cost(tree))?;
        self.raise_bound(&openings);
        self.improve_if_timed(tree, all, &SMALL_SUBTREES)?;
        self.try_openings("bounding", &mut openings, |prover, guess, _| prover.search.quick_bound_after(all, guess))?;
        self.improve_if_timed(tree, all, &LARGE_SUBTREES)?;
        self.try_openings("searching", &mut openings, |prover, guess, best| {
            let found = prover.search.evaluate(all, guess, best)?;
            if found < best {
                prover.replace(tree, all, guess);
            }
            Ok(found)
        })
    }

    /// Gives a new bound to each first guess that may beat the best total, and drops those that cannot.
    fn try_openings(
        &mut self,
        verb: &str,
        openings: &mut Vec<Candidate>,
        mut new_bound: impl FnMut(&mut Self, Id, Cost) -> Result<Cost, OutOfTime>,
    ) -> Result<(), OutOfTime> {
        for index in 0..openings.len() {
            let (Candidate { bound, guess }, best) = (openings[index], self.search.clock.progress().best);
            if bound >= best {
                openings.truncate(index);
                break;
            }
            let word = self.words[usize::from(guess)];
            self.search.clock.progress().activity =
                format!("{verb} first guess {} of {}, {word}", index + 1, openings.len());
            openings[index].bound = new_bound(self, guess, best)?;
            self.raise_bound(openings);
        }
        openings.sort_unstable();
        Ok(())
    }

    /// Raises the overall lower bound to the least bound of any opening, since a better strategy must start with one of
    /// them.
    fn raise_bound(&self, openings: &[Candidate]) {
        let mut progress = self.search.clock.progress();
        let least = openings.iter().map(|opening| opening.bound).fold(progress.best, Cost::min);
        progress.bound = progress.bound.max(least);
    }

    /// Under a time limit, makes the subtrees of up to each of `sizes` optimal. A size that covers the whole dictionary
    /// is skipped: [`Self::try_openings`] searches that, and keeps the lower bound up to date.
    fn improve_if_timed(&mut self, tree: &mut DecisionTree, all: &[Id], sizes: &[usize]) -> Result<(), OutOfTime> {
        let is_timed = self.search.clock.limit.is_some();
        for &size in sizes.iter().filter(|&&size| is_timed && size < all.len()) {
            self.search.clock.progress().activity = format!("improving subtrees of up to {size} words");
            self.improve(tree, all, size)?;
        }
        Ok(())
    }

    /// Makes every subtree of at most `size` words optimal.
    fn improve(&mut self, tree: &mut DecisionTree, set: &[Id], size: usize) -> Result<(), OutOfTime> {
        if set.len() > size {
            let parts = self.split(set, &tree.guess);
            return tree.branches.iter_mut().try_for_each(|(answer, next)| self.improve(next, &parts[answer], size));
        }
        let current = cost(tree);
        let known = self.search.solve(set, current)?;
        if let Some(guess) = known.best.filter(|_| known.bound < current) {
            self.replace(tree, set, guess);
        }
        Ok(())
    }

    /// Puts in the best tree that starts with `guess`. The search has found it already, so no time limit applies.
    fn replace(&mut self, tree: &mut DecisionTree, set: &[Id], guess: Id) {
        let limit = self.search.clock.limit.take();
        let better = self.grow(set, guess, |search, set| {
            search.solve(set, Cost::MAX).ok().and_then(|known| known.best).expect("a search without limits succeeds")
        });
        self.search.clock.limit = limit;
        self.search.clock.progress().best -= cost(tree) - cost(&better);
        *tree = better;
    }

    /// The tree that starts with `guess` and goes on as `choose` says.
    fn grow(&mut self, set: &[Id], guess: Id, choose: fn(&mut Search, &[Id]) -> Id) -> DecisionTree {
        let word = self.words[usize::from(guess)];
        let branches = self.split(set, word).into_iter().map(|(answer, part)| {
            let next = choose(&mut self.search, &part);
            (answer, self.grow(&part, next, choose))
        });
        DecisionTree { guess: word.to_owned(), is_secret: set.contains(&guess), branches: branches.collect() }
    }

    /// The words of `set` by their wrong answers.
    fn split(&self, set: &[Id], guess: &str) -> BTreeMap<Answer, Vec<Id>> {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for &id in set {
            parts.entry(answer(guess.as_bytes(), self.words[usize::from(id)].as_bytes())).or_default().push(id);
        }
        parts.retain(|answer, _| !answer.correct);
        parts
    }
}

/// The guesses that it takes to find each of a tree's words, in all.
fn cost(tree: &DecisionTree) -> Cost {
    fn from_depth(tree: &DecisionTree, depth: Cost) -> Cost {
        let below: Cost = tree.branches.iter().map(|(_, next)| from_depth(next, depth + 1)).sum();
        below + if tree.is_secret { depth } else { 0 }
    }
    from_depth(tree, 1)
}
