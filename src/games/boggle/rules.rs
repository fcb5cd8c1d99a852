//! What counts as a word, and what it is worth.

use serde::{Deserialize, Serialize};

use super::board::{Board, Tile};
use crate::base::choice;
use crate::base::error::Result;
use crate::base::options::{Key, Options, number_in};
use crate::games::dictionary::MAX_LETTERS;

pub const RULES: Key<Scoring> = Key::choice("rules", "RULES", "How words are scored [default: stanford]");
pub const MIN_LENGTH: Key<usize> =
    Key::new("min-length", "N", "The fewest letters in a word [default: 4 for stanford, 3 for hasbro]", min_length);

pub fn min_length(value: &str) -> Result<usize, String> {
    number_in(value, 1..=MAX_LETTERS)
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::Display,
    strum::EnumString,
    strum::EnumMessage,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = choice::unknown::<Scoring>)]
pub enum Scoring {
    #[default]
    #[strum(message = "At least 4 letters, worth their length - 3; Q is the tile q")]
    Stanford,
    #[strum(message = "At least 3 letters, worth 1, 1, 2, 3, 5 or 11; Q is the tile qu")]
    Hasbro,
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub scoring: Scoring,
    pub min_length: usize,
}

impl Rules {
    pub fn new(options: &Options) -> Result<Self> {
        let scoring = options.get(&RULES)?.unwrap_or_default();
        let usual_length = if scoring == Scoring::Stanford { 4 } else { 3 };
        Ok(Self { scoring, min_length: options.get(&MIN_LENGTH)?.unwrap_or(usual_length) })
    }

    /// What a word of so many letters is worth: nothing if it is short, and otherwise at least a point.
    pub fn points(self, length: usize) -> u64 {
        match (self.scoring, length) {
            _ if length < self.min_length => 0,
            (_, ..=4) => 1,
            (Scoring::Stanford, _) => length as u64 - 3,
            (Scoring::Hasbro, 5) => 2,
            (Scoring::Hasbro, 6) => 3,
            (Scoring::Hasbro, 7) => 5,
            (Scoring::Hasbro, _) => 11,
        }
    }

    /// Adapts a board to these rules: under Hasbro's, every `q` tile is `qu`.
    pub fn adapt(self, mut board: Board) -> Board {
        if self.scoring == Scoring::Hasbro {
            board.replace(Tile::Q, Tile::QU);
        }
        board
    }
}

/// The answer to a guess. The variants are in the order in which they are checked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Short,
    /// The word was already accepted in this round.
    Repeat,
    /// The word is not in the dictionary.
    Unknown,
    /// The word is in the dictionary, but not on the board.
    Absent,
    Ok,
}

impl Status {
    pub fn is_miss(self) -> bool {
        !matches!(self, Self::Ok | Self::Repeat)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Short => "short",
            Self::Repeat => "repeat",
            Self::Unknown => "unknown",
            Self::Absent => "absent",
            Self::Ok => "ok",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_by_length() {
        let points = |scoring, min_length| [2, 3, 4, 5, 6, 7, 8, 9].map(|n| Rules { scoring, min_length }.points(n));
        assert_eq!(points(Scoring::Stanford, 4), [0, 0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(points(Scoring::Stanford, 2), [1, 1, 1, 2, 3, 4, 5, 6]);
        assert_eq!(points(Scoring::Hasbro, 3), [0, 1, 1, 2, 3, 5, 11, 11]);
        assert_eq!(points(Scoring::Hasbro, 6), [0, 0, 0, 0, 3, 5, 11, 11]);
    }
}
