//! A strategy, written out as a decision tree.

use super::rules::Answer;

/// What to guess, and how to go on after each answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub guess: String,
    /// Whether the guess is one of the words that are still possible here.
    pub is_secret: bool,
    /// One for each answer other than `correct` that can come, in ascending order.
    pub branches: Vec<(Answer, Tree)>,
}
