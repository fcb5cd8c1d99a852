//! Finds all words of a board at once.

mod walk;

use super::board::{Board, Tile};
use super::index::Lexicon;
use super::path::{TooManyPaths, Tracer};
use super::rules::Rules;
use crate::games::dictionary::{MAX_LETTERS, WordId};
use walk::Walk;

pub struct Searcher<'a> {
    lexicon: &'a Lexicon,
    rules: Rules,
    /// The points of a word, indexed by its length.
    points: [u8; MAX_LETTERS + 1],
    walk: Box<Walk>,
}

/// How many words a board has, and what they are worth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Total {
    pub words: u64,
    pub points: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(lexicon: &'a Lexicon, rules: Rules) -> Self {
        let points = std::array::from_fn(|length| rules.points(length) as u8);
        Self { lexicon, rules, points, walk: Box::new(Walk::new(lexicon.index(), rules.min_length)) }
    }

    /// The words of a board, in the dictionary's order.
    pub fn words(&mut self, board: &Board) -> Result<Vec<WordId>, TooManyPaths> {
        let index = self.lexicon.index();
        if !self.walk.run_fastest(index, board) {
            return self.trace_each_word(board);
        }
        let mut words: Vec<WordId> = self.walk.found().iter().map(|hit| index.words[hit.place as usize]).collect();
        words.sort_unstable();
        words.dedup();
        Ok(words)
    }

    pub fn total(&mut self, board: &Board) -> Result<Total, TooManyPaths> {
        // If the board has both `q` and `qu`, a word that ends in qu may be found at two nodes. Only `words` removes
        // such duplicates.
        let has_no_duplicates = !(board.has(Tile::QU) && board.has(Tile::Q));
        if has_no_duplicates && self.walk.run_fastest(self.lexicon.index(), board) {
            return Ok(self.add_up(self.walk.found().iter().map(|hit| hit.length as usize)));
        }
        let words = self.words(board)?;
        Ok(self.add_up(words.iter().map(|&id| self.lexicon.word(id).len())))
    }

    fn add_up(&self, lengths: impl ExactSizeIterator<Item = usize>) -> Total {
        Total { words: lengths.len() as u64, points: lengths.map(|length| u64::from(self.points[length])).sum() }
    }

    fn trace_each_word(&self, board: &Board) -> Result<Vec<WordId>, TooManyPaths> {
        let mut tracer = Tracer::new(board);
        let mut words = Vec::new();
        for (id, word) in (0..).zip(self.lexicon.dictionary.words()) {
            if word.len() >= self.rules.min_length && tracer.trace(word.as_bytes())?.is_some() {
                words.push(id);
            }
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests;
