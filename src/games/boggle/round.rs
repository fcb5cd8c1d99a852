//! A round as it is written to JSON, and what a report needs to draw it.

use serde::{Deserialize, Serialize};

use super::board::{self, Board};
use super::path;
pub use super::rules::Status;
use crate::games::share::RoundTally;

/// How many of a case's first rounds list their words.
pub const DETAILED_ROUNDS: usize = 20;
/// The rejected guesses that a round lists.
pub const MAX_REJECTED: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    #[serde(flatten)]
    pub tally: RoundTally,
    /// The board, written as `--board` takes it.
    pub board: String,
    /// All words of the board. This and the lists below are left out of most rounds after [`DETAILED_ROUNDS`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejected: Option<Vec<Rejected>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejected {
    /// The guess in lower case, escaped and shortened.
    pub guess: String,
    pub status: Status,
}

/// The rows of tiles of a round's `board`, or nothing if it is no board.
pub fn tiles(board: &str) -> Option<Vec<Vec<&'static str>>> {
    let board: Board = board.parse().ok()?;
    Some(board.rows().map(|row| row.iter().map(|tile| tile.letters()).collect()).collect())
}

/// The row and column, counted from 0, of each tile that spells `word` on a round's `board`.
pub fn path(board: &str, word: &str) -> Option<Vec<(usize, usize)>> {
    Some(path::of_word(&board.parse().ok()?, word)?.into_iter().map(board::position).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_can_draw_a_board_and_a_path() {
        assert_eq!(tiles("Qui/xt"), Some(vec![vec!["qu", "i"], vec!["x", "t"]]));
        assert_eq!(path("Qui/xt", "quit"), Some(vec![(0, 0), (0, 1), (1, 1)]));
        assert_eq!([path("Qui/xt", "qi"), path("Qui/xt", ""), path("Qui/x", "quit")], [None, None, None]);
    }
}
