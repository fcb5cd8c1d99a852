//! Judges a contestant's rounds of Boggle: it sends each board, answers the guesses and records the result.

use std::io::Write;

use super::board::Board;
use super::index::Lexicon;
use super::round::{DETAILED_ROUNDS, MAX_REJECTED, Rejected, Round};
use super::rules::Rules;
use super::search::Searcher;
use super::shortfall;
use super::turn::Turn;
use crate::base::error::{Context, Result};
use crate::base::fault::Fault;
use crate::base::text;
use crate::games::share::FinishedRounds;
use crate::games::{Ending, GuessOutcome, Judge, Scorecard};
use crate::results::RoundResult;

pub struct BoggleJudge<'a> {
    lexicon: &'a Lexicon,
    rules: Rules,
    boards: &'a [Board],
    searcher: Searcher<'a>,
    turn: Option<Turn<'a>>,
    rejected: Vec<Rejected>,
    finished: FinishedRounds,
}

impl<'a> BoggleJudge<'a> {
    pub fn new(lexicon: &'a Lexicon, rules: Rules, boards: &'a [Board]) -> Self {
        let searcher = Searcher::new(lexicon, rules);
        Self {
            lexicon,
            rules,
            boards,
            searcher,
            turn: None,
            rejected: Vec::new(),
            finished: FinishedRounds::new(DETAILED_ROUNDS),
        }
    }
}

impl Judge for BoggleJudge<'_> {
    fn start_round(&mut self, round: usize, output: &mut Vec<u8>) -> Result<()> {
        let board = &self.boards[round];
        let words = self.searcher.words(board).with_context(|| format!("board {board}"))?;
        self.turn = Some(Turn::new(board, self.rules, self.lexicon, words));
        let rows: String = board.lines().map(|row| row + "\n").collect();
        Ok(write!(output, "BOARD {} {}\n{rows}", board.height(), board.width())?)
    }

    fn guess(&mut self, guess: &[u8], output: &mut Vec<u8>) -> Result<GuessOutcome, Fault> {
        let guess = guess.to_ascii_lowercase();
        let (status, points) = self.turn.as_mut().expect("a round is in play").guess(&guess);
        writeln!(output, "RESULT {points} {}", status.name()).expect("a vector takes any write");
        if !status.is_miss() {
            return Ok(GuessOutcome::Allowed);
        }
        if self.rejected.len() < MAX_REJECTED {
            self.rejected.push(Rejected { guess: text::excerpt(guess), status });
        }
        Ok(GuessOutcome::Miss)
    }

    fn end_round(&mut self, ending: Ending) {
        let (turn, rejected) = (self.turn.take().expect("a round is in play"), std::mem::take(&mut self.rejected));
        let tally = turn.tally();
        let round = Round { tally, board: turn.board.to_string(), words: None, missed: None, rejected: None };
        let with_lists = || {
            RoundResult::new(&Round {
                words: Some(turn.words().map(String::from).collect()),
                missed: Some(turn.missed().map(String::from).collect()),
                rejected: Some(rejected.clone()),
                ..round.clone()
            })
        };
        self.finished
            .record(tally, ending, RoundResult::new(&round), with_lists, || shortfall::explain(&turn, &rejected));
    }

    fn scorecard(self: Box<Self>) -> Scorecard {
        self.finished.scorecard()
    }
}
