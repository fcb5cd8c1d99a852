//! Stanford's binary lexicon, `EnglishWords.dat`: the text `DAWG:<start>:<bytes>:`, then the edges of a word graph.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::usize as number;
use nom::sequence::terminated;

use super::MAX_WORDS;
use crate::base::error::{Context, Result, bail, ensure};

pub const MAGIC: &[u8] = b"DAWG:";

/// A node is a sequence of edges. Each edge is a big-endian `u32` with these fields.
const LETTER: u32 = 0x1f;
const LAST_OF_NODE: u32 = 1 << 5;
const ENDS_WORD: u32 = 1 << 6;
const CHILD_SHIFT: u32 = 8;

/// The words of the lexicon that follows [`MAGIC`], each with a newline.
pub fn words(lexicon: &[u8], max_letters: usize) -> Result<String> {
    let field = || terminated(number::<_, ()>, tag(":"));
    let (body, (root, size)) =
        (field(), field()).parse(lexicon).ok().context("its header is not DAWG:<start>:<bytes>:")?;
    let body = body.get(..size).with_context(|| format!("cut short: {} of {size} bytes are there", body.len()))?;
    let mut walk = Walk {
        edges: body.as_chunks().0,
        max_letters,
        nodes: vec![],
        word: String::new(),
        lines: String::new(),
        count: 0,
    };
    walk.visit(root)?;
    Ok(walk.lines)
}

/// Every edge must lead to a word, so the limit on words also bounds the work on a graph with countless paths.
struct Walk<'a> {
    edges: &'a [[u8; 4]],
    max_letters: usize,
    /// The nodes that spell `word`.
    nodes: Vec<usize>,
    word: String,
    lines: String,
    count: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: usize) -> Result<()> {
        if self.word.len() == self.max_letters {
            ensure!(!self.nodes.contains(&node), "damaged: edge {node} is part of a cycle");
            bail!("a word that starts \"{}\" is over the limit of {} letters", self.word, self.max_letters);
        }
        self.nodes.push(node);
        let mut letters = 0_u32;
        for index in node.. {
            let edge = self.edges.get(index).with_context(|| format!("damaged: edge {index} is past the end"))?;
            let edge = u32::from_be_bytes(*edge);
            let (letter, child) = (edge & LETTER, (edge >> CHILD_SHIFT) as usize);
            ensure!((1..=26).contains(&letter), "damaged: edge {index} has no letter");
            ensure!(letters & 1 << letter == 0, "damaged: edge {index} repeats a letter of its node");
            ensure!(edge & ENDS_WORD != 0 || child != 0, "damaged: edge {index} leads to no word");
            letters |= 1 << letter;
            self.word.push(char::from(b'a' - 1 + letter as u8));
            if edge & ENDS_WORD != 0 {
                self.count += 1;
                ensure!(self.count <= MAX_WORDS, "over the limit of {MAX_WORDS} words");
                self.lines.extend([&self.word, "\n"]);
            }
            if child != 0 {
                self.visit(child)?;
            }
            self.word.pop();
            if edge & LAST_OF_NODE != 0 {
                break;
            }
        }
        self.nodes.pop();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::chance::Chance;
    use crate::games::dictionary::is_word;

    #[test]
    fn any_graph_gives_distinct_words_or_an_error() {
        let mut chance = Chance::new(1, "lexicon", 0);
        let mut loaded = 0;
        for _ in 0..5000 {
            let mut lexicon = b"1:24:".to_vec();
            for _ in 0..6 {
                let child = chance.below(2) * chance.below(7);
                lexicon.extend([0, 0, child as u8, (chance.below(4) << 5 | chance.below(5)) as u8]);
            }
            let Ok(lines) = words(&lexicon, 8) else { continue };
            let mut seen = HashSet::new();
            assert!(!lines.is_empty() && lines.lines().all(|word| is_word(word, 8) && seen.insert(word)));
            loaded += 1;
        }
        assert!(loaded > 100);
    }
}
