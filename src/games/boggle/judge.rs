//! Judges a program's rounds.

use std::io::Write;

use super::case::BoggleCase;
use super::round::{DETAILED_ROUNDS, MAX_REJECTED, Rejected, Round};
use super::search::Searcher;
use super::shortfall;
use super::turn::Turn;
use crate::games::share::{self, Tally};
use crate::games::{Judge, Ruling, Scorecard, Shortfall};
use crate::results::RoundResult;
use crate::text;
use crate::verdict::{Fault, Verdict};

pub struct BoggleJudge<'a> {
    case: &'a BoggleCase,
    searcher: Searcher<'a>,
    /// The round in play, or why its board cannot be judged.
    turn: Option<Result<Turn<'a>, Fault>>,
    rejected: Vec<Rejected>,
    tallies: Vec<Tally>,
    rounds: Vec<RoundResult>,
    /// Of the first incomplete round.
    shortfall: Option<Shortfall>,
}

impl<'a> BoggleJudge<'a> {
    pub fn new(case: &'a BoggleCase) -> Self {
        let searcher = Searcher::new(&case.lexicon, case.rules);
        Self { case, searcher, turn: None, rejected: vec![], tallies: vec![], rounds: vec![], shortfall: None }
    }
}

impl Judge for BoggleJudge<'_> {
    fn start_round(&mut self, round: usize, output: &mut Vec<u8>) {
        let BoggleCase { lexicon, rules, boards } = self.case;
        let board = &boards[round];
        let rows: String = board.lines().map(|row| row + "\n").collect();
        output.extend(format!("BOARD {} {}\n{rows}", board.height(), board.width()).bytes());
        self.turn = Some(match self.searcher.words(board) {
            Ok(words) => Ok(Turn::new(board, *rules, lexicon, words)),
            Err(cause) => Err(Fault::new(Verdict::Je, format!("board {board}: {cause}"), "use other dice or words")),
        });
    }

    fn guess(&mut self, guess: &[u8], output: &mut Vec<u8>) -> Result<Ruling, Fault> {
        let turn = self.turn.as_mut().expect("a round is in play").as_mut().map_err(|fault| fault.clone())?;
        let guess = guess.to_ascii_lowercase();
        let (status, points) = turn.guess(&guess);
        writeln!(output, "RESULT {points} {}", status.name()).expect("a vector takes any write");
        if !status.is_miss() {
            return Ok(Ruling::Allowed);
        }
        if self.rejected.len() < MAX_REJECTED {
            self.rejected.push(Rejected { guess: text::excerpt(guess), status });
        }
        Ok(Ruling::Miss)
    }

    fn end_round(&mut self) {
        let number = self.rounds.len() + 1;
        let rejected = std::mem::take(&mut self.rejected);
        let mut round = Round { board: self.case.boards[number - 1].to_string(), ..Round::default() };
        match self.turn.take().expect("a round is in play") {
            Ok(turn) => {
                round.tally = turn.tally();
                if !round.tally.complete && self.shortfall.is_none() {
                    self.shortfall = Some(shortfall::explain(number, &turn, &rejected));
                }
                if number <= DETAILED_ROUNDS {
                    round.words = Some(turn.words().map(String::from).collect());
                    round.missed = Some(turn.missed().map(String::from).collect());
                    round.rejected = Some(rejected);
                }
            }
            Err(Fault { message, hint, .. }) => {
                // What the board is worth is unknown, so passing it earns nothing.
                round.tally = Tally::new(0, 1, 0, 0);
                let message = format!("round {number}: {message}");
                self.shortfall.get_or_insert(Shortfall { message, details: Vec::new(), hint });
            }
        }
        self.tallies.push(round.tally);
        self.rounds.push(RoundResult::new(&round));
    }

    fn scorecard(&self) -> Scorecard {
        let (score, figures) = share::score(&self.tallies);
        let shortfall = self.shortfall.as_ref().map(|Shortfall { message, details, hint }| {
            let message = match self.tallies.iter().filter(|tally| !tally.complete).count() {
                1 => message.clone(),
                incomplete => format!("{message}; {incomplete} of {} rounds are incomplete", self.tallies.len()),
            };
            Shortfall { message, details: details.clone(), hint: hint.clone() }
        });
        Scorecard { score, rounds: self.rounds.clone(), figures, shortfall }
    }
}
