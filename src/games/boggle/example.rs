//! Boggle's edge cases, and its shrinking by rounds, words and tiles.

use std::sync::Arc;

use super::board::{Board, Tile};
use super::case::BoggleCase;
use super::deal::BOARD;
use super::index::Lexicon;
use super::rules::{MIN_LENGTH, RULES};
use super::search::Searcher;
use crate::base::text::counted;
use crate::games::GameCase;
use crate::games::dictionary::{Dictionary, WordId};
use crate::games::example::{Candidates, Example, candidates, cuts, shorter, words_option};

const PLAIN: &str = "abcd/efgh/ijkl/mnop";
const LARGEST: &str = "abcdefgh/ijklmnop/rstuvwxy/zabcdefg/hijklmno/prstuvwx/yzabcdef/ghijklmn";

/// Each edge case has a name, its boards and its dictionary. Some of the words are traps, and are not on a board.
const EDGE_CASES: &[(&str, &str, &str)] = &[
    ("only-word", PLAIN, "abcdh"),
    ("first-and-last-word", PLAIN, "abcdh fgkjn ponmi"),
    ("no-word", PLAIN, "zebra"),
    ("every-direction", PLAIN, "abcdh aeimn afkpo dcbae dgjmn mieab mjgdc pkfab"),
    ("prefixes", PLAIN, "a ab abc abcd abcdh abcdhg abcdhgf abcdhgfe abcdhgfez"),
    ("tile-used-twice", PLAIN, "aabcd abcba abcdd abfea bcgfb"),
    ("around-an-edge", PLAIN, "abcda bcdef cdefg eimab ieamn nmplk"),
    ("tiles-apart", PLAIN, "abcdp abdhl acgkp aimno"),
    ("shared-tiles", PLAIN, "abcgf abfgc aefbc afbcg bfeab fabcg"),
    ("repeated-letters", "sees/tete/sets/eest", "esteem seest sestet settee settees teeth tests tsetse"),
    ("qu", "Quite/sars/Quadt/eslo", "equal equals qaste qitar quad quads quit quite quits squad uitar"),
    ("q-without-u", "qats/uixe/tlrn/edoc", "qaise qatse qitle quilt quilted quite"),
    ("all-tiles", PLAIN, "abcdhgfeijklponm abcdhgfeijklponmi"),
    ("same-word-again", "abcd/efgh/ijkl/mnop zzzz/zzzz/zzzz/zzzz dcba/hgfe/lkji/ponm", "abcdh afkpo"),
    ("one-row", "planets/", "lane lanes plan plane planet planets splan stenalp"),
    ("one-column", "p/l/a/n/e/t/s", "lane lanes plan plane planet planets splan stenalp"),
    ("not-square", "abcde/fghij ab/cd/ef/gh/ij", "abcde acegi bdfhj ejihg"),
    ("one-tile", "a/", "a aaaaa"),
    ("largest-board", LARGEST, "abcdefgh airzhpyg ghijklmn hpygoxfn"),
    ("unsorted", PLAIN, "ponmi abcdh mieab fgkjn abcd"),
];

impl BoggleCase {
    fn with_boards(&self, boards: Vec<Board>) -> Self {
        Self { lexicon: self.lexicon.clone(), rules: self.rules, boards }
    }

    fn with_words<'a>(&self, words: impl Iterator<Item = &'a str>) -> Self {
        let lexicon = Arc::new(Lexicon::new(Arc::new(Dictionary::from_words(words))));
        Self { lexicon, rules: self.rules, boards: self.boards.clone() }
    }

    /// The same case with only the words that are on its boards. A solver loads those far sooner, which speeds up the
    /// rest of the shrinking.
    fn only_words_on_boards(&self) -> Option<Self> {
        let mut searcher = Searcher::new(&self.lexicon, self.rules);
        let mut ids: Vec<WordId> = self.boards.iter().flat_map(|board| searcher.words(board)).flatten().collect();
        ids.sort_unstable();
        ids.dedup();
        let is_smaller = (1..self.lexicon.dictionary.len()).contains(&ids.len());
        is_smaller.then(|| self.with_words(ids.into_iter().map(|id| self.lexicon.word(id))))
    }

    fn fewer_words(&self) -> impl Iterator<Item = Self> {
        let dictionary = &self.lexicon.dictionary;
        cuts(dictionary.len()).skip(1).map(|cut| {
            self.with_words((0..cut.start).chain(cut.end..dictionary.len()).map(|index| dictionary.word(index)))
        })
    }

    fn fewer_tiles(&self) -> impl Iterator<Item = Self> {
        self.boards.iter().enumerate().flat_map(move |(round, board)| {
            smaller_boards(board).into_iter().map(move |smaller| {
                let mut boards = self.boards.clone();
                boards[round] = smaller;
                self.with_boards(boards)
            })
        })
    }
}

/// The boards that are left when some rows, or some columns, are removed.
fn smaller_boards(board: &Board) -> Vec<Board> {
    let rows: Vec<&[Tile]> = board.rows().collect();
    let columns: Vec<usize> = (0..board.width()).collect();
    let fewer_rows = shorter(&rows).map(|kept| Board::new(&kept.concat(), board.width()));
    let fewer_columns = shorter(&columns).map(|kept| {
        let tiles: Vec<Tile> = rows.iter().flat_map(|row| kept.iter().map(|&column| row[column])).collect();
        Board::new(&tiles, kept.len())
    });
    fewer_rows.chain(fewer_columns).map(|board| board.expect("a part of a board is a board")).collect()
}

impl Example for BoggleCase {
    fn case(&self) -> Box<dyn GameCase> {
        Box::new(self.with_boards(self.boards.clone()))
    }

    fn edge_cases(&self) -> Vec<(&'static str, Box<dyn Example>)> {
        let cases = EDGE_CASES.iter().map(|&(name, boards, words)| {
            let boards = boards.split(' ').map(|board| self.rules.adapt(board.parse().expect("it is a board")));
            (name, Box::new(self.with_boards(boards.collect()).with_words(words.split(' '))) as Box<dyn Example>)
        });
        cases.collect()
    }

    fn smaller(&self) -> Vec<Candidates<'_>> {
        vec![
            candidates(std::iter::once_with(|| self.only_words_on_boards()).flatten()),
            candidates(shorter(&self.boards).map(|boards| self.with_boards(boards))),
            candidates(self.fewer_words()),
            candidates(self.fewer_tiles()),
        ]
    }

    fn size(&self) -> String {
        let tiles = self.boards.iter().map(|board| board.height() * board.width()).sum();
        let words = self.lexicon.dictionary.len();
        format!("{}, {}, {}", counted(self.rounds(), "round"), counted(words, "word"), counted(tiles, "tile"))
    }

    fn options(&self) -> Vec<String> {
        let rules = [RULES.with(self.rules.scoring), MIN_LENGTH.with(self.rules.min_length)];
        let boards = self.boards.iter().map(|board| BOARD.with(board));
        rules.into_iter().chain([words_option(&self.lexicon.dictionary)]).chain(boards).flatten().collect()
    }
}
