//! Checks whether one word is on a board. It is if a path of neighbouring tiles spells it and uses no tile twice.

use super::board::{Board, Cells, Tile, around, each_cell};
use crate::base::error::Error;

/// The most steps that tracing may take on one board. No English word list comes near it. But if the board and the
/// words are nearly all one letter, finding a path is as hard as finding a Hamiltonian path.
const MAX_STEPS: u64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooManyPaths;

impl std::fmt::Display for TooManyPaths {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("too many paths to search: the board and the dictionary repeat the same few letters")
    }
}

impl From<TooManyPaths> for Error {
    fn from(error: TooManyPaths) -> Self {
        Self::Input(error.to_string())
    }
}

/// Traces words on one board.
pub struct Tracer {
    steps_left: u64,
    /// The cells that hold each letter, indexed by its ASCII code. The tile `qu` is in `with_qu` instead.
    with_letter: [Cells; 256],
    with_qu: Cells,
}

impl Tracer {
    pub fn new(board: &Board) -> Self {
        let mut tracer = Self { steps_left: MAX_STEPS, with_letter: [0; 256], with_qu: 0 };
        for cell in each_cell(board.cells()) {
            match board.tile(cell) {
                Tile::QU => tracer.with_qu |= 1 << cell,
                tile => tracer.with_letter[usize::from(tile.letters().as_bytes()[0])] |= 1 << cell,
            }
        }
        tracer
    }

    /// A letter that `word` needs more often than the board has it, and how often the board has it.
    pub fn lacking(&self, word: &[u8]) -> Option<(u8, usize)> {
        let mut needed = [0_u8; 256];
        word.iter().find_map(|&letter| {
            let in_qu = if b"qu".contains(&letter) { self.with_qu } else { 0 };
            let stock = (self.with_letter[usize::from(letter)] | in_qu).count_ones() as usize;
            needed[usize::from(letter)] += 1;
            (usize::from(needed[usize::from(letter)]) > stock).then_some((letter, stock))
        })
    }

    /// The cells from which `word` could be spelled within `free`, if a tile could be used again.
    pub fn starts_with_reuse(&self, word: &[u8], free: Cells) -> Cells {
        // Work backwards through the word. `one_on` and `two_on` are the cells that touch a possible start of what
        // remains after one letter and after two.
        let (mut starts, mut one_on, mut two_on) = (0, Cells::MAX, 0);
        for (place, &letter) in word.iter().enumerate().rev() {
            let by_qu = if word[place..].starts_with(b"qu") { self.with_qu & two_on } else { 0 };
            starts = (self.with_letter[usize::from(letter)] & one_on | by_qu) & free;
            (one_on, two_on) = (around(starts), one_on);
        }
        starts
    }

    /// The cells of a path that spells `word`.
    pub fn trace(&mut self, word: &[u8]) -> Result<Option<Vec<usize>>, TooManyPaths> {
        let mut path = Vec::new();
        let possible = !word.is_empty() && self.lacking(word).is_none();
        Ok((possible && self.extend(&mut path, word, Cells::MAX, Cells::MAX)?).then_some(path))
    }

    /// Whether `path` can go on to spell `rest`, starting on a cell of `near` and using only cells of `free`. If it
    /// can, those cells are appended to it.
    fn extend(&mut self, path: &mut Vec<usize>, rest: &[u8], near: Cells, free: Cells) -> Result<bool, TooManyPaths> {
        if rest.is_empty() {
            return Ok(true);
        }
        // A call takes a few steps, and one for each letter that `starts_with_reuse` looks at.
        self.spend(4 + rest.len() as u64)?;
        for cell in each_cell(self.starts_with_reuse(rest, free) & near) {
            let here: Cells = 1 << cell;
            let letters = if self.with_qu & here == 0 { 1 } else { 2 };
            path.push(cell);
            if self.extend(path, &rest[letters..], around(here), free & !here)? {
                return Ok(true);
            }
            path.pop();
        }
        Ok(false)
    }

    fn spend(&mut self, steps: u64) -> Result<(), TooManyPaths> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(TooManyPaths)?;
        Ok(())
    }
}

/// A path to show for a word.
pub fn of_word(board: &Board, word: &str) -> Option<Vec<usize>> {
    Tracer::new(board).trace(word.as_bytes()).ok().flatten()
}
