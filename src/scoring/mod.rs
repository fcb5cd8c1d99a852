//! Turns the outcomes of cases into a submission's score, and decides which cases must be played and which can be
//! skipped or reused.
//!
//! Runs, assignments and packages all use the same tree of [`Group`]s. Nothing here reads a file or a clock.
//!
//! To add a rule, give it a variant of [`Rule`], or of [`ScoreRule`] or [`VerdictRule`] if it is for packages. The
//! compiler then asks for an arm in each `match` on it.

mod aggregation;
mod group;
mod layout;
mod part;
mod rule;
mod summary;
mod tally;
#[cfg(test)]
mod tests;

pub use aggregation::{Aggregation, ScoreRule, VerdictRule};
pub use group::{Group, GroupResult};
pub use layout::Layout;
pub use part::Part;
pub use rule::Rule;
use serde::{Deserialize, Serialize};
pub use summary::Summary;
pub use tally::{Step, Tally};

use crate::base::verdict::Verdict;

/// The score of a perfectly played case. In the word game, it is the score for needing as many guesses as the textbook
/// strategy, and better play scores more.
pub const FULL_SCORE: f64 = 100.0;

/// The verdict and the score of a case or a group, which is all that its parent needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub score: f64,
}

/// Asks a package's grader, with these arguments, to combine the members of a group. A grader that fails gives JE.
pub type AskGrader<'a> = &'a dyn Fn(&[String], &[Outcome]) -> Outcome;

impl Outcome {
    pub fn failed(verdict: Verdict) -> Self {
        Self { verdict, score: 0.0 }
    }
}

/// Adds up numbers. `Iterator::sum` is not used because its empty sum is -0.0, which would be printed with its sign.
fn sum(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |sum, number| sum + number)
}
