//! A round of the word game, as it stands in JSON.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub complete: bool,
    pub secret: String,
    pub cost: u64,
    /// The number of guesses in an incomplete round, if it is known. The `cost` of such a round is a penalty, and not
    /// that number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess_count: Option<usize>,
    /// Only the first guesses of some rounds are listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<Guess>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guess {
    pub guess: String,
    /// The letters in common with the secret.
    pub x: u8,
    /// The positions that match.
    pub y: u8,
    /// The words that are still possible after it: 1 after the correct guess.
    pub left: usize,
}
