//! A dictionary as a trie of eight bytes a node.

use std::sync::{Arc, OnceLock};

use super::board::Tile;
use crate::dictionary::{Dictionary, MAX_LETTERS};

/// A prefix. From the low bits up: the tiles that may follow it, its length if it is a word, and where its children
/// start. They lie side by side in the order of their tiles, so counting the bits below a tile finds its child.
#[derive(Clone, Copy, Default)]
pub struct Node(u64);

impl Node {
    const LENGTH_SHIFT: usize = Tile::KINDS;
    const CHILDREN_SHIFT: usize = Self::LENGTH_SHIFT + 7;

    /// A bit for each tile that may follow.
    #[inline(always)]
    pub fn tiles(self) -> u32 {
        self.0 as u32 & ((1 << Tile::KINDS) - 1)
    }

    /// 0 unless the prefix is a word.
    #[inline(always)]
    pub fn word_length(self) -> usize {
        (self.0 >> Self::LENGTH_SHIFT) as usize & 0x7f
    }

    /// Where the child for a tile is, given the bits of all lower tiles.
    #[inline(always)]
    pub fn child_after(self, lower_tiles: u32) -> usize {
        (self.0 >> Self::CHILDREN_SHIFT) as usize + (self.0 as u32 & lower_tiles).count_ones() as usize
    }

    fn child(self, tile: Tile) -> Option<usize> {
        let bit = 1 << tile.number();
        (self.tiles() & bit != 0).then(|| self.child_after(bit - 1))
    }
}

/// A place in the dictionary.
pub type WordId = u32;

pub struct Index {
    pub root: Node,
    pub nodes: Vec<Node>,
    /// For each node that is a word, which one.
    pub words: Vec<WordId>,
}

impl Index {
    fn new(dictionary: &Dictionary) -> Self {
        let mut order: Vec<WordId> = (0..dictionary.len() as WordId).collect();
        if !dictionary.words().is_sorted() {
            order.sort_unstable_by_key(|&id| dictionary.word(id as usize));
        }
        let mut builder = Builder {
            index: Self { root: Node::default(), nodes: Vec::new(), words: Vec::new() },
            pending: vec![Default::default()],
            open: [0; MAX_LETTERS + 1],
            depth: 0,
        };
        let mut previous: &[u8] = &[];
        for id in order {
            let word = dictionary.word(id as usize).as_bytes();
            builder.close_to(std::iter::zip(previous, word).take_while(|(a, b)| a == b).count());
            builder.add(word, id);
            previous = word;
        }
        builder.close_to(0);
        builder.close();
        Self { root: builder.pending[0].0, ..builder.index }
    }

    /// Looks up any bytes.
    pub fn find(&self, word: &[u8]) -> Option<WordId> {
        let (mut node, mut place) = (self.root, 0);
        for &letter in word {
            place = node.child(letter.is_ascii_lowercase().then(|| Tile::letter(letter))?)?;
            node = self.nodes[place];
        }
        (node.word_length() != 0).then(|| self.words[place])
    }
}

/// Builds from sorted words in one pass: a node's children are stored once no later word can add to them.
struct Builder {
    index: Index,
    /// The nodes of the latest word, each followed by its children so far.
    pending: Vec<(Node, WordId)>,
    /// Where in `pending` each prefix of the latest word is, up to `depth` letters.
    open: [usize; MAX_LETTERS + 1],
    depth: usize,
}

impl Builder {
    fn add(&mut self, word: &[u8], id: WordId) {
        for &letter in &word[self.depth..] {
            self.pending[self.open[self.depth]].0.0 |= 1 << Tile::letter(letter).number();
            self.depth += 1;
            self.open[self.depth] = self.pending.len();
            self.pending.push(Default::default());
        }
        self.pending[self.open[self.depth]] = (Node((word.len() as u64) << Node::LENGTH_SHIFT), id);
    }

    fn close_to(&mut self, depth: usize) {
        while self.depth > depth {
            self.close();
            self.depth -= 1;
        }
    }

    fn close(&mut self) {
        let Index { nodes, words, .. } = &mut self.index;
        let parent = self.open[self.depth];
        let mut closed = Node(self.pending[parent].0.0 | (nodes.len() as u64) << Node::CHILDREN_SHIFT);
        for (node, id) in self.pending.drain(parent + 1..) {
            nodes.push(node);
            words.push(id);
        }
        // The tile `qu` leads to a copy of the node after q and u, so the search needs no special case for it.
        if let Some(after_qu) = closed.child(Tile::Q).and_then(|after_q| nodes[after_q].child(Tile::U)) {
            closed.0 |= 1 << Tile::QU.number();
            nodes.push(nodes[after_qu]);
            words.push(words[after_qu]);
        }
        self.pending[parent].0 = closed;
    }
}

/// A dictionary that is indexed when it is first searched.
pub struct Lexicon {
    pub dictionary: Arc<Dictionary>,
    index: OnceLock<Index>,
}

impl Lexicon {
    pub fn new(dictionary: Arc<Dictionary>) -> Self {
        Self { dictionary, index: OnceLock::new() }
    }

    /// The words of a file, or else the large English list.
    pub fn load(path: Option<&std::path::Path>) -> anyhow::Result<Self> {
        Ok(Self::new(match path {
            Some(path) => Arc::new(Dictionary::load(path, MAX_LETTERS)?),
            None => Dictionary::large(),
        }))
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.dictionary))
    }

    pub fn word(&self, id: WordId) -> &str {
        self.dictionary.word(id as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_word_and_nothing_else() {
        let index = Index::new(&Dictionary::from_words(["quit", "a", "qat", "quite", "qu"]));
        let found = ["quit", "a", "qat", "quite", "qu"].map(|word| index.find(word.as_bytes()));
        assert_eq!(found, [0, 1, 2, 3, 4].map(Some));
        for other in ["", "q", "qui", "quits", "{it", "A", "é"] {
            assert_eq!(index.find(other.as_bytes()), None, "{other}");
        }
    }

    #[test]
    fn the_large_list_takes_under_thirty_bytes_a_word() {
        let (dictionary, index) = (Dictionary::large(), Index::new(&Dictionary::large()));
        assert!(size_of_val(&index.nodes[..]) + size_of_val(&index.words[..]) < 30 * dictionary.len());
    }
}
