//! What each step of the search is charged. The search counts its work with these formulas and never reads a clock, so
//! it makes the same choices on every machine.
//!
//! Most formulas are a fixed overhead plus an amount for each word. The argument `words` is the size of the set.

use crate::games::word::rules::GuessRule;

/// A unit of work, which is about a nanosecond of a 2 GHz core.
pub type Work = u64;

/// Splitting a set by its answers to one guess.
pub fn split(words: usize) -> Work {
    200 + 100 * words as Work
}

/// About what it takes to solve a whole set with quickly chosen guesses.
pub fn play_out(words: usize, rule: GuessRule) -> Work {
    let per_word_and_halving = match rule {
        GuessRule::Any => 1500,
        GuessRule::Dictionary => 500,
        GuessRule::Consistent => 50,
    };
    per_word_and_halving * words as Work * Work::from(words.ilog2())
}

/// Storing dictionary words column by column, for a scan.
pub fn build_pool(guesses: usize) -> Work {
    1000 + 300 * guesses as Work
}

/// Rating one guess in a scan, which reads `columns` columns and then compares `pairs` pairs of answers.
pub fn scan_guess(columns: usize, pairs: usize) -> Work {
    4 + columns as Work / 40 + pairs as Work / 80
}

/// Sorting rated guesses.
pub fn rank(guesses: usize) -> Work {
    40 * guesses as Work
}

/// Storing a set column by column, for annealing.
pub fn build_annealer(words: Work) -> Work {
    3000 + 100 * words
}

/// Working out the answer of each word of a set to each other one.
pub fn build_endgames(words: Work) -> Work {
    5 * words * words
}

/// About what a whole step of annealing takes. It is used only to plan a run, which is charged for the three parts
/// below.
pub fn annealing_step(words: Work) -> Work {
    100 + words
}

#[inline(always)]
pub fn change_probe(words: Work) -> Work {
    80 + words / 8
}

/// Rating a probe by the sizes of its parts.
#[inline(always)]
pub fn rate_probe(words: Work) -> Work {
    30 + words * 5 / 4
}

/// Correcting that rating for the small parts.
#[inline(always)]
pub fn refine_rating(words: Work) -> Work {
    400 + words * 10
}
