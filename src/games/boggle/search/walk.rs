//! Walks the board and the trie together.
//!
//! A recursive search spends its time on mispredicted branches and on waiting for one trie node after another. This one
//! keeps unfinished paths on a stack, and advances a batch of them by one tile each. Its loops have no branches: an
//! item is always written, and the count of items is then raised by 1 or 0. The paths of a batch are independent, so
//! their nodes are fetched from memory together.
//!
//! Indices are taken modulo the size of their array only to spare the bounds checks.

use super::super::board::{Board, Cells, MAX_TILES, Tile, around, each_cell};
use super::super::index::{Index, Node};

/// How many paths are advanced together.
const BATCH: usize = 256;

/// The kinds of tile are split into groups of this many, so that a table of each group's subsets is small.
const GROUP: usize = 7;
const GROUPS: usize = Tile::KINDS.div_ceil(GROUP);
const SUBSETS: usize = 1 << GROUP;

/// A walk gives up after this many steps, which happens only on a board with countless paths to the same few words.
const MAX_STEPS: usize = 10_000_000;

/// Lookup tables for one board.
struct Layout {
    /// For each group of tiles and each subset of it, the cells that hold one of those tiles.
    holding: [[Cells; SUBSETS]; GROUPS],
    /// For each cell, a bit for each tile lower than its own.
    lower_tiles: [u32; MAX_TILES],
    neighbours: [Cells; MAX_TILES],
}

impl Default for Layout {
    fn default() -> Self {
        let neighbours = std::array::from_fn(|cell| around(1 << cell));
        Self { holding: [[0; SUBSETS]; _], lower_tiles: [0; MAX_TILES], neighbours }
    }
}

impl Layout {
    #[inline(always)]
    fn set(&mut self, board: &Board) {
        let mut by_tile = [0; GROUPS * GROUP];
        for cell in each_cell(board.cells()) {
            let tile = board.tile(cell).number();
            by_tile[tile] |= 1 << cell;
            self.lower_tiles[cell] = (1 << tile) - 1;
        }
        for (table, tiles) in self.holding.iter_mut().zip(by_tile.as_chunks::<GROUP>().0) {
            for (bit, cells) in tiles.iter().enumerate() {
                // The subsets whose highest tile is this one are those of the lower tiles, with this one's cells added.
                let (without, with) = table.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | cells);
            }
        }
    }

    /// The cells whose tiles may follow a prefix.
    #[inline(always)]
    fn following(&self, node: Node) -> Cells {
        let tiles = node.tiles() as usize;
        let subset_in = |group: usize| (tiles >> (GROUP * group)) % SUBSETS;
        self.holding.iter().enumerate().fold(0, |cells, (group, table)| cells | table[subset_in(group)])
    }
}

/// A path that spells a prefix and can go on.
#[derive(Clone, Copy, Default)]
struct Path {
    node: Node,
    free: Cells,
    /// The next cells that remain to be tried. There is always at least one.
    onward: Cells,
}

/// A path that has just gone on to a cell.
#[derive(Clone, Copy, Default)]
struct Step {
    node: Node,
    free: Cells,
    /// Where `node` is in the index.
    place: u32,
    cell: u32,
}

/// A node that is a word.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    pub place: u32,
    pub length: u32,
}

pub struct Walk {
    min_length: usize,
    layout: Layout,
    stack: Vec<Path>,
    steps: [Step; BATCH],
    /// The first `distinct` entries are the words that have been found. The current batch adds its hits after them.
    hits: Vec<Hit>,
    distinct: usize,
    /// A bit for each node among the distinct hits.
    seen: Vec<u64>,
}

impl Walk {
    pub fn new(index: &Index, min_length: usize) -> Self {
        Self {
            min_length,
            layout: Layout::default(),
            stack: vec![Path::default()],
            steps: [Step::default(); BATCH],
            hits: Vec::new(),
            distinct: 0,
            seen: vec![0; index.nodes.len().div_ceil(64)],
        }
    }

    /// What the latest run found.
    pub fn found(&self) -> &[Hit] {
        &self.hits[..self.distinct]
    }

    /// [`Walk::run`], compiled for the vector and bit-counting instructions that this processor turns out to have.
    pub fn run_fastest(&mut self, index: &Index, board: &Board) -> bool {
        struct Run<'a>(&'a mut Walk, &'a Index, &'a Board);

        impl pulp::WithSimd for Run<'_> {
            type Output = bool;

            #[inline(always)]
            fn with_simd<S: pulp::Simd>(self, _: S) -> bool {
                self.0.run(self.1, self.2)
            }
        }
        pulp::Arch::new().dispatch(Run(self, index, board))
    }

    /// Finds the words of a board. Returns false if it gave up after [`MAX_STEPS`].
    #[inline(always)]
    pub fn run(&mut self, index: &Index, board: &Board) -> bool {
        self.hits[..self.distinct].iter().for_each(|hit| self.seen[hit.place as usize / 64] = 0);
        self.distinct = 0;
        self.layout.set(board);
        let onward = self.layout.following(index.root());
        self.stack[0] = Path { node: index.root(), free: Cells::MAX, onward };
        let (mut height, mut steps) = (usize::from(onward != 0), 0);
        while height > 0 && steps < MAX_STEPS {
            let count = height.min(BATCH);
            height -= count;
            make_room(&mut self.stack, height + 2 * BATCH);
            make_room(&mut self.hits, self.distinct + BATCH);
            height += self.step(&index.nodes, height, count);
            let (continued, hits) = self.arrive(height, count);
            self.keep_new(hits);
            height += continued;
            steps += count;
        }
        height == 0
    }

    /// Extends each of `count` paths by one cell. It keeps the paths that have more cells to try, and returns their
    /// number.
    #[inline(always)]
    fn step(&mut self, nodes: &[Node], base: usize, count: usize) -> usize {
        let paths = &mut self.stack[base..][..BATCH];
        let mut kept = 0;
        for number in 0..count.min(BATCH) {
            let Path { node, free, onward } = paths[number];
            let cell = onward.trailing_zeros();
            // This clears the lowest bit. So `onward ^ others` is the bit of `cell`, which the step takes out of
            // `free`.
            let others = onward & onward.wrapping_sub(1);
            let place = node.child_after(self.layout.lower_tiles[cell as usize % MAX_TILES]);
            self.steps[number] = Step { node: nodes[place], free: free ^ onward ^ others, place: place as u32, cell };
            paths[kept % BATCH] = Path { node, free, onward: others };
            kept += usize::from(others != 0);
        }
        kept
    }

    /// Stacks the steps that can go on, and gathers those that end a word. Gives the number of each.
    #[inline(always)]
    fn arrive(&mut self, base: usize, count: usize) -> (usize, usize) {
        let paths = &mut self.stack[base..][..BATCH];
        let hits = &mut self.hits[self.distinct..][..BATCH];
        let (mut continued, mut ended, min_length) = (0, 0, self.min_length);
        for &Step { node, free, place, cell } in &self.steps[..count] {
            let onward = self.layout.following(node) & self.layout.neighbours[cell as usize % MAX_TILES] & free;
            paths[continued % BATCH] = Path { node, free, onward };
            continued += usize::from(onward != 0);
            hits[ended % BATCH] = Hit { place, length: node.word_length() as u32 };
            ended += usize::from(node.word_length() >= min_length);
        }
        (continued, ended)
    }

    /// Of `count` gathered hits, keeps those that were not seen before.
    #[inline(always)]
    fn keep_new(&mut self, count: usize) {
        let (hits, seen) = (&mut self.hits[self.distinct..][..BATCH], &mut self.seen[..]);
        let mut kept = 0;
        for number in 0..count.min(BATCH) {
            let hit = hits[number];
            let (bits, bit) = (&mut seen[hit.place as usize / 64], 1 << (hit.place % 64));
            hits[kept % BATCH] = hit;
            kept += usize::from(*bits & bit == 0);
            *bits |= bit;
        }
        self.distinct += kept;
    }
}

#[inline(always)]
fn make_room<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
    if items.len() < length {
        items.resize(length, T::default());
    }
}
