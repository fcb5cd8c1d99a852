//! Finds all words of a board at once.
//!
//! A recursive search spends its time on mispredicted branches and on waiting for one trie node after another.
//! This one keeps unfinished paths on a stack and advances a batch of them by one tile each, in loops whose only
//! branch is their end. The paths of a batch are independent, so their nodes are fetched from memory together.

use super::board::{Board, Cells, MAX_TILES, NEIGHBOURS, Tile, each_cell};
use super::index::{Index, Lexicon, Node, WordId};
use super::path::{TooManyPaths, Tracer};
use super::rules::Rules;
use crate::dictionary::MAX_LETTERS;

const BATCH: usize = 256;

/// After so many steps on one board, its words are traced one by one, which stops at the first path of each.
const MAX_STEPS: usize = 10_000_000;

pub struct Searcher<'a> {
    lexicon: &'a Lexicon,
    /// By length of word.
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
        let walk = Walk {
            min_length: rules.min_length,
            layout: Layout::default(),
            stack: Vec::new(),
            steps: [Step::default(); BATCH],
            reached: [Node::default(); BATCH],
            hits: [0; BATCH],
            found: Found { words: Vec::new(), seen: vec![false; lexicon.dictionary.len()] },
        };
        Self { lexicon, points: std::array::from_fn(|length| rules.points(length) as u8), walk: Box::new(walk) }
    }

    /// The words of a board, in the dictionary's order.
    pub fn words(&mut self, board: &Board) -> Result<Vec<WordId>, TooManyPaths> {
        let mut words: Vec<WordId> = self.search(board)?.iter().map(|&(id, _)| id).collect();
        words.sort_unstable();
        Ok(words)
    }

    pub fn total(&mut self, board: &Board) -> Result<Total, TooManyPaths> {
        let points = self.points;
        let words = self.search(board)?;
        let points = words.iter().map(|&(_, length)| u64::from(points[usize::from(length)])).sum();
        Ok(Total { words: words.len() as u64, points })
    }

    fn search(&mut self, board: &Board) -> Result<&[(WordId, u8)], TooManyPaths> {
        if !walk_on_this_processor(&mut self.walk, self.lexicon.index(), board) {
            let mut tracer = Tracer::new(board);
            let Walk { found, min_length, .. } = &mut *self.walk;
            for (id, word) in (0..).zip(self.lexicon.dictionary.words()) {
                if word.len() >= *min_length && !found.seen[id as usize] && tracer.trace(word.as_bytes())?.is_some() {
                    found.words.push((id, word.len() as u8));
                }
            }
        }
        Ok(&self.walk.found.words)
    }
}

/// Compiles the walk again for the vector and bit-counting instructions that pulp finds at run time.
fn walk_on_this_processor(walk: &mut Walk, index: &Index, board: &Board) -> bool {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || walk.run(index, board),
    )
}

/// A board, as tables.
struct Layout {
    /// The cells that hold any of a set of tiles, for each seven kinds of tile.
    holding: [[Cells; 128]; Tile::KINDS.div_ceil(7)],
    /// For each cell, a bit for each tile lower than its own.
    lower_tiles: [u32; MAX_TILES],
}

impl Default for Layout {
    fn default() -> Self {
        Self { holding: [[0; 128]; _], lower_tiles: [0; MAX_TILES] }
    }
}

impl Layout {
    #[inline(always)]
    fn set(&mut self, board: &Board) {
        let mut by_tile = [0; 28];
        for cell in each_cell(board.cells()) {
            let tile = board.tile(cell).number();
            by_tile[tile] |= 1 << cell;
            self.lower_tiles[cell] = (1 << tile) - 1;
        }
        for (table, tiles) in self.holding.iter_mut().zip(by_tile.as_chunks::<7>().0) {
            for (bit, cells) in tiles.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | cells);
            }
        }
    }

    /// The cells whose tiles may follow a prefix.
    #[inline(always)]
    fn following(&self, node: Node) -> Cells {
        let tiles = node.tiles() as usize;
        self.holding.iter().enumerate().fold(0, |cells, (part, table)| cells | table[tiles >> (7 * part) & 127])
    }
}

/// A path that spells a prefix and can go on.
#[derive(Clone, Copy, Default)]
struct Path {
    node: Node,
    free: Cells,
    /// The cells that it has yet to go on to. Never empty.
    onward: Cells,
}

/// A path that has just gone on to a cell.
#[derive(Clone, Copy, Default)]
struct Step {
    free: Cells,
    /// Where its node is in the index.
    place: u32,
    cell: u32,
}

struct Found {
    /// Each with its length.
    words: Vec<(WordId, u8)>,
    seen: Vec<bool>,
}

struct Walk {
    min_length: usize,
    layout: Layout,
    stack: Vec<Path>,
    steps: [Step; BATCH],
    reached: [Node; BATCH],
    /// Which steps of the batch end a word.
    hits: [u8; BATCH],
    found: Found,
}

impl Walk {
    /// Gives false if it ran out of steps.
    #[inline(always)]
    fn run(&mut self, index: &Index, board: &Board) -> bool {
        self.found.words.drain(..).for_each(|(id, _)| self.found.seen[id as usize] = false);
        self.layout.set(board);
        let start = Path { node: index.root, free: Cells::MAX, onward: self.layout.following(index.root) };
        self.stack.resize(self.stack.len().max(1), start);
        self.stack[0] = start;
        let (mut height, mut steps) = (usize::from(start.onward != 0), 0);
        while height > 0 && steps < MAX_STEPS {
            let count = height.min(BATCH);
            let base = height - count;
            if self.stack.len() < base + 2 * BATCH {
                self.stack.resize(base + 2 * BATCH, start);
            }
            height = base + self.step(base, count);
            for (node, step) in self.reached.iter_mut().zip(&self.steps[..count]) {
                *node = index.nodes[step.place as usize];
            }
            let (continued, hits) = self.arrive(height, count);
            self.collect(index, hits);
            height += continued;
            steps += count;
        }
        height == 0
    }

    /// Takes one step from each of `count` paths, and keeps those that have another. Gives their number.
    ///
    /// Here and below, an item is always written and then counted or not, where a branch would be a guess.
    #[inline(always)]
    fn step(&mut self, base: usize, count: usize) -> usize {
        let paths = &mut self.stack[base..][..BATCH];
        let mut kept = 0;
        for (number, step) in self.steps[..count].iter_mut().enumerate() {
            let Path { node, free, onward } = paths[number];
            let cell = onward.trailing_zeros() % MAX_TILES as u32;
            let others = onward & onward.wrapping_sub(1);
            let place = node.child_after(self.layout.lower_tiles[cell as usize]) as u32;
            *step = Step { free: free ^ onward ^ others, place, cell };
            paths[kept % BATCH] = Path { node, free, onward: others };
            kept += usize::from(others != 0);
        }
        kept
    }

    /// Stacks the steps that can go on, and notes those that end a word. Gives the number of each.
    #[inline(always)]
    fn arrive(&mut self, base: usize, count: usize) -> (usize, usize) {
        let paths = &mut self.stack[base..][..BATCH];
        let (mut continued, mut hits) = (0, 0);
        for (number, (step, &node)) in self.steps[..count].iter().zip(&self.reached).enumerate() {
            let onward = self.layout.following(node) & NEIGHBOURS[step.cell as usize % MAX_TILES] & step.free;
            paths[continued % BATCH] = Path { node, free: step.free, onward };
            continued += usize::from(onward != 0);
            self.hits[hits % BATCH] = number as u8;
            hits += usize::from(node.word_length() >= self.min_length);
        }
        (continued, hits)
    }

    #[inline(always)]
    fn collect(&mut self, index: &Index, hits: usize) {
        let Found { words, seen } = &mut self.found;
        let mut count = words.len();
        words.resize(count + hits, (0, 0));
        for &hit in &self.hits[..hits] {
            let id = index.words[self.steps[usize::from(hit)].place as usize];
            words[count] = (id, self.reached[usize::from(hit)].word_length() as u8);
            count += usize::from(!std::mem::replace(&mut seen[id as usize], true));
        }
        words.truncate(count);
    }
}

#[cfg(test)]
mod tests;
