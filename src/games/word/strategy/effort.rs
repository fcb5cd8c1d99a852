//! How hard the search works at each node of the tree.

use super::random::Random;
use super::work::Work;

const MICROSECOND: Work = 1000;
/// The work for each guess of each round. A case with few rounds gets the maximum, and even the longest gets the
/// minimum.
const MAX_PER_GUESS: Work = 2000 * MICROSECOND;
const MIN_PER_GUESS: Work = 30 * MICROSECOND;
/// The work that all the first guesses of a long case share. The second guesses share as much again, and so on.
const PER_LEVEL: Work = 3_600_000 * MICROSECOND;
/// The default time limit is the same for any number of rounds up to this.
const MIN_ROUNDS: usize = 20;
/// With more words than this, reading and splitting them takes much of the time limit, so each guess gets less work.
const HUGE_DICTIONARY: Work = 200_000;
/// Each guess after this many gets half the work of the one before, so that a long round costs little more.
const FULL_EFFORT_GUESSES: u32 = 4;
const MAX_HALVINGS: u32 = 6;
/// If every word is played, a first guess that is hard to choose gets the work of this many more levels.
const FIRST_GUESS_EXTRA_LEVELS: Work = 3;

/// Shares the work of a case among the nodes of the tree.
pub struct Effort {
    words: Work,
    rounds: Work,
    per_guess: Work,
}

impl Effort {
    /// Rounds beyond the number of words are not counted, as they reach no new part of the tree.
    pub fn new(words: usize, rounds: usize) -> Self {
        let (words, rounds) = (words as Work, rounds.max(MIN_ROUNDS).min(words) as Work);
        let most = MAX_PER_GUESS * HUGE_DICTIONARY / words.max(HUGE_DICTIONARY);
        Self { words, rounds, per_guess: (PER_LEVEL / rounds).clamp(MIN_PER_GUESS, most) }
    }

    /// The work for a node with `size` words after `depth` guesses, in proportion to the rounds that are likely to
    /// reach it.
    pub fn budget(&self, size: usize, depth: u32) -> Work {
        let share = self.per_guess * self.rounds * size as Work / self.words;
        let halvings = (depth + 1).saturating_sub(FULL_EFFORT_GUESSES).min(MAX_HALVINGS);
        share.max(self.per_guess) >> halvings
    }

    /// Extra work for a first guess that is hard to choose. The gain is small, so it grows with the share of the words
    /// that are played.
    pub fn first_guess_extra(&self) -> Work {
        let one_level = PER_LEVEL.min(self.per_guess * self.rounds);
        FIRST_GUESS_EXTRA_LEVELS * one_level * self.rounds / self.words
    }
}

/// What one search has used: work, and random numbers.
pub struct Spending {
    pub spent: Work,
    pub random: Random,
}

impl Spending {
    pub fn new(seed: u64) -> Self {
        Self { spent: 0, random: Random::new(seed) }
    }
}
