//! Judges one player's guesses on one board. The same code serves a program and a person.

use super::board::Board;
use super::index::Lexicon;
use super::path::Tracer;
use super::rules::{Rules, Status};
use crate::base::text;
use crate::games::dictionary::WordId;
use crate::games::share::RoundTally;

pub struct Turn<'a> {
    pub board: &'a Board,
    pub rules: Rules,
    lexicon: &'a Lexicon,
    /// The words of the board, in the dictionary's order.
    available: Vec<WordId>,
    /// For each of them, whether it was guessed.
    found: Vec<bool>,
    misses: u64,
}

impl<'a> Turn<'a> {
    pub fn new(board: &'a Board, rules: Rules, lexicon: &'a Lexicon, available: Vec<WordId>) -> Self {
        Self { board, rules, lexicon, found: vec![false; available.len()], available, misses: 0 }
    }

    /// Judges a guess in lower case, and gives its points.
    pub fn guess(&mut self, guess: &[u8]) -> (Status, u64) {
        let status = match self.lexicon.index().find(guess).map(|id| self.available.binary_search(&id)) {
            _ if guess.len() < self.rules.min_length => Status::Short,
            Some(Ok(place)) if self.found[place] => Status::Repeat,
            None => Status::Unknown,
            Some(Err(_)) => Status::Absent,
            Some(Ok(place)) => {
                self.found[place] = true;
                return (Status::Ok, self.rules.points(guess.len()));
            }
        };
        self.misses += u64::from(status.is_miss());
        (status, 0)
    }

    /// Why a guess got its status.
    pub fn reason(&self, guess: &[u8], status: Status) -> String {
        match status {
            Status::Short => format!("a word needs at least {}", text::counted(self.rules.min_length, "letter")),
            Status::Repeat => "already found".into(),
            Status::Unknown => why_unknown(guess).into(),
            Status::Absent => why_absent(self.board, guess),
            Status::Ok => "accepted".into(),
        }
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.available.iter().map(|&id| self.lexicon.word(id))
    }

    pub fn found(&self) -> impl Iterator<Item = &'a str> {
        self.words().zip(&self.found).filter_map(|(word, &found)| found.then_some(word))
    }

    pub fn missed(&self) -> impl Iterator<Item = &'a str> {
        self.words().zip(&self.found).filter_map(|(word, &found)| (!found).then_some(word))
    }

    pub fn tally(&self) -> RoundTally {
        let points = |word: &str| self.rules.points(word.len());
        let (won, available) = (self.found().map(points).sum(), self.words().map(points).sum());
        RoundTally::new(won, available, self.found().count() as u64, self.misses)
    }
}

pub fn why_unknown(guess: &[u8]) -> &'static str {
    if guess.iter().all(u8::is_ascii_lowercase) { "not in the dictionary" } else { "not one word of the letters a-z" }
}

pub fn why_absent(board: &Board, word: &[u8]) -> String {
    let tracer = Tracer::new(board);
    match tracer.lacking(word) {
        Some((letter, 0)) => format!("the board has no {}", char::from(letter)),
        _ if tracer.starts_with_reuse(word, board.cells()) != 0 => "it would use a tile twice".into(),
        Some((letter, count)) => format!("the board has only {count} {}", char::from(letter)),
        None => "no path of neighbouring tiles spells it".into(),
    }
}
