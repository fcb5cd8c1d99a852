//! The rule of the board, for one word: a path of neighbouring tiles spells it, and uses each once.

use super::board::{Board, Cells, NEIGHBOURS, each_cell};

/// The steps that tracing may take on one board. No English word list comes near; but with a board and words of
/// nearly all one letter, finding a path is as hard as finding a Hamiltonian one.
const EFFORT: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooManyPaths;

impl std::fmt::Display for TooManyPaths {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("too many paths to search: the board and the dictionary repeat the same few letters")
    }
}

impl std::error::Error for TooManyPaths {}

/// Traces words on one board.
pub struct Tracer<'a> {
    board: &'a Board,
    effort: u64,
    /// How often the board has each letter.
    stock: [u8; 256],
    /// For each place in the word, the cells from which the rest could be spelled if tiles could be used again.
    viable: Vec<Cells>,
}

impl<'a> Tracer<'a> {
    pub fn new(board: &'a Board) -> Self {
        let mut stock = [0; 256];
        board.rows().flatten().flat_map(|tile| tile.letters().bytes()).for_each(|letter| stock[letter as usize] += 1);
        Self { board, effort: EFFORT, stock, viable: Vec::new() }
    }

    /// A letter that `word` needs more often than the board has it, and how often the board has it.
    pub fn lacking(&self, word: &[u8]) -> Option<(u8, u8)> {
        let mut stock = self.stock;
        let lacking = word.iter().find(|&&letter| {
            let left = &mut stock[letter as usize];
            left.checked_sub(1).map(|fewer| *left = fewer).is_none()
        });
        lacking.map(|&letter| (letter, self.stock[letter as usize]))
    }

    /// Whether neighbouring tiles would spell `word` if each could be used again.
    pub fn fits_with_reuse(&mut self, word: &[u8]) -> bool {
        self.viable.clear();
        self.viable.resize(word.len() + 1, 0);
        for place in (0..word.len()).rev() {
            for cell in each_cell(self.board.cells()) {
                let Some(rest) = word[place..].strip_prefix(self.board.tile(cell).letters().as_bytes()) else {
                    continue;
                };
                if rest.is_empty() || self.viable[word.len() - rest.len()] & NEIGHBOURS[cell] != 0 {
                    self.viable[place] |= 1 << cell;
                }
            }
        }
        self.viable[0] != 0
    }

    /// The cells of a path that spells `word`.
    pub fn trace(&mut self, word: &[u8]) -> Result<Option<Vec<usize>>, TooManyPaths> {
        if self.lacking(word).is_some() {
            return Ok(None);
        }
        self.spend(word.len() as u64 * 8)?;
        let mut path = Vec::new();
        Ok((self.fits_with_reuse(word) && self.extend(&mut path, 0, Cells::MAX, Cells::MAX)?).then_some(path))
    }

    fn extend(&mut self, path: &mut Vec<usize>, place: usize, near: Cells, free: Cells) -> Result<bool, TooManyPaths> {
        if place + 1 == self.viable.len() {
            return Ok(true);
        }
        for cell in each_cell(self.viable[place] & near & free) {
            self.spend(1)?;
            path.push(cell);
            let place = place + self.board.tile(cell).letters().len();
            if self.extend(path, place, NEIGHBOURS[cell], free & !(1 << cell))? {
                return Ok(true);
            }
            path.pop();
        }
        Ok(false)
    }

    fn spend(&mut self, steps: u64) -> Result<(), TooManyPaths> {
        self.effort = self.effort.checked_sub(steps).ok_or(TooManyPaths)?;
        Ok(())
    }
}

/// A path to show for a word.
pub fn of_word(board: &Board, word: &str) -> Option<Vec<usize>> {
    Tracer::new(board).trace(word.as_bytes()).ok().flatten()
}
