//! A dictionary as a trie, in which each node takes eight bytes.

use std::sync::{Arc, OnceLock};

use super::board::Tile;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::games::dealing::given_dictionary;
use crate::games::dictionary::{Dictionary, MAX_LETTERS, WordId};

/// A node of the trie, which stands for a prefix. From the low bits up, it holds the tiles that may follow, the
/// prefix's length if it is a word, and the index of its first child. The children are adjacent and in the order of
/// their tiles, so counting the bits below a tile finds its child.
#[derive(Clone, Copy, Default)]
pub struct Node(u64);

impl Node {
    const LENGTH_SHIFT: usize = Tile::KINDS;
    const LENGTH_BITS: usize = 7;
    const CHILDREN_SHIFT: usize = Self::LENGTH_SHIFT + Self::LENGTH_BITS;

    /// A bit for each tile that may follow.
    #[inline(always)]
    pub fn tiles(self) -> u32 {
        self.0 as u32 & ((1 << Tile::KINDS) - 1)
    }

    /// The length of the prefix if it is a word, and otherwise 0.
    #[inline(always)]
    pub fn word_length(self) -> usize {
        (self.0 >> Self::LENGTH_SHIFT) as usize & ((1 << Self::LENGTH_BITS) - 1)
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

/// Nodes lie level by level, so that the short prefixes, which every board visits, share cache lines.
pub struct Index {
    /// The root comes first.
    pub nodes: Vec<Node>,
    /// For each node that ends a word, the id of that word.
    pub words: Vec<WordId>,
}

/// A word of a sorted list. It adds a node for each letter after those that it shares with the word before.
struct SortedWord<'a> {
    id: WordId,
    letters: &'a [u8],
    shared: usize,
}

impl SortedWord<'_> {
    /// Whether the letter at `depth` is a u after a q. The tile `qu` leads to a copy of such a node, which lies
    /// beside the q's node, so that a search needs no special case for it.
    fn completes_qu(&self, depth: usize) -> bool {
        depth > 0 && self.letters[depth - 1..=depth] == *b"qu"
    }
}

impl Index {
    fn new(dictionary: &Dictionary) -> Self {
        // A copy in alphabetical order spares each pass below a cache miss for every word.
        let order = alphabetical_order(dictionary);
        let copy =
            (!order.is_sorted()).then(|| Dictionary::from_words(order.iter().map(|&id| dictionary.word(id as usize))));
        let words = copy.as_ref().unwrap_or(dictionary).words().map(str::as_bytes);
        let before = std::iter::once(&[][..]).chain(words.clone());
        let in_common = |(word, before)| std::iter::zip(word, before).take_while(|(a, b)| a == b).count() as u8;
        let shared: Vec<u8> = words.clone().zip(before).map(in_common).collect();
        let sorted_words = order.iter().zip(words).zip(&shared);
        Self::build(sorted_words.map(|((&id, letters), &shared)| SortedWord { id, letters, shared: shared.into() }))
    }

    fn build<'a>(sorted_words: impl Iterator<Item = SortedWord<'a>> + Clone) -> Self {
        // A node's level is the length of its prefix, and `next` says where the next node of each level goes. It first
        // counts the nodes of each level. The copy for the tile `qu` lies on the level of the q, one above the u.
        let mut next = [0; MAX_LETTERS + 2];
        for word in sorted_words.clone() {
            for depth in word.shared..word.letters.len() {
                next[depth + 1] += 1;
                next[depth] += usize::from(word.completes_qu(depth));
            }
        }
        // Each count is replaced by the place where its level starts. The root has place 0, so level 1 starts at 1.
        let mut size = 1;
        for level in &mut next[1..] {
            size += std::mem::replace(level, size);
        }

        let (mut nodes, mut words) = (vec![0; size], vec![0; size]);
        nodes[0] = 1 << Node::CHILDREN_SHIFT;
        // For each length, the place of the node for the current word's prefix of that length.
        let mut prefixes = [0; MAX_LETTERS + 1];
        // The place of each u after a q, and of its copy. They are copied last, when the nodes are complete.
        let mut copies = Vec::new();
        for word in sorted_words {
            let SortedWord { id, letters, shared } = word;
            for depth in shared..letters.len() {
                let place = next[depth + 1];
                next[depth + 1] += 1;
                prefixes[depth + 1] = place;
                nodes[prefixes[depth]] |= 1 << Tile::letter(letters[depth]).number();
                nodes[place] = (next[depth + 2] as u64) << Node::CHILDREN_SHIFT;
                if word.completes_qu(depth) {
                    nodes[prefixes[depth - 1]] |= 1 << Tile::QU.number();
                    copies.push((place as u32, next[depth] as u32));
                    next[depth] += 1;
                }
            }
            nodes[prefixes[letters.len()]] |= (letters.len() as u64) << Node::LENGTH_SHIFT;
            words[prefixes[letters.len()]] = id;
        }
        for (original, copy) in copies {
            nodes[copy as usize] = nodes[original as usize];
            words[copy as usize] = words[original as usize];
        }
        Self { nodes: nodes.into_iter().map(Node).collect(), words }
    }

    pub fn root(&self) -> Node {
        self.nodes[0]
    }

    /// Looks up a word. Bytes other than a-z are allowed, and find nothing.
    pub fn find(&self, word: &[u8]) -> Option<WordId> {
        let (mut node, mut place) = (self.root(), 0);
        for &letter in word {
            place = node.child(letter.is_ascii_lowercase().then(|| Tile::letter(letter))?)?;
            node = self.nodes[place];
        }
        (node.word_length() != 0).then(|| self.words[place])
    }
}

fn alphabetical_order(dictionary: &Dictionary) -> Vec<WordId> {
    if dictionary.words().is_sorted() {
        return (0..dictionary.len() as WordId).collect();
    }
    // The first letters, as a number, settle most comparisons without a look at the words.
    let start =
        |word: &str| u64::from_be_bytes(std::array::from_fn(|at| word.as_bytes().get(at).copied().unwrap_or(0)));
    let mut keyed: Vec<_> = dictionary.words().zip(0..).map(|(word, id)| (start(word), word, id)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, _, id)| id).collect()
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

    /// The words that the options give, or else the large English list.
    pub fn load(options: &Options) -> Result<Self> {
        Ok(Self::new(given_dictionary(options, MAX_LETTERS)?.unwrap_or_else(Dictionary::large)))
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
