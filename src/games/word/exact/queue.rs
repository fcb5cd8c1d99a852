//! The guesses to try on one set. Threads take them in order, and the winner is the one that a single thread finds.

use std::sync::{Mutex, MutexGuard};

use super::bounds::Cost;
use super::memo::Known;
use super::table::Id;

/// A guess, and a lower bound on the cost of starting with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub bound: Cost,
    pub guess: Id,
}

pub struct Queue(Mutex<State>);

struct State {
    waiting: std::vec::IntoIter<Candidate>,
    /// No guess costs less.
    floor: Cost,
    /// The cost to beat: the winner's, once there is one.
    limit: Cost,
    winner: Option<Candidate>,
}

impl Queue {
    /// The `candidates` are sorted.
    pub fn new(candidates: Vec<Candidate>, floor: Cost, limit: Cost) -> Self {
        Self(Mutex::new(State { waiting: candidates.into_iter(), floor, limit, winner: None }))
    }

    /// The next guess that may win, and the cost that it must beat.
    pub fn take(&self) -> Option<(Candidate, Cost)> {
        let mut state = self.lock();
        let candidate = state.waiting.next()?;
        (candidate.bound.max(state.floor) < state.limit).then_some((candidate, state.limit))
    }

    /// Takes the exact cost of a guess. Of equal guesses the earlier wins, whichever was finished first.
    pub fn offer(&self, candidate: Candidate, cost: Cost) {
        let mut state = self.lock();
        if (cost, Some(candidate)) < (state.limit, state.winner) {
            (state.limit, state.winner) = (cost, Some(candidate));
        }
    }

    /// What is known of the set once every guess that was taken has been tried.
    pub fn outcome(&self) -> Known {
        let state = self.lock();
        Known { bound: state.limit, best: state.winner.map(|winner| winner.guess) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no thread panics with the lock")
    }
}
