//! How a case proceeds, which is the same in every game: rounds, `PASS`, misses and `FINISH`.

use std::io::Write;

use super::{Ending, Game, GameCase, GuessOutcome, Judge, Scorecard};
use crate::base::cause::Cause;
use crate::base::fault::Fault;
use crate::base::text;
use crate::games::protocol::{self, MAX_LINE, Move};

/// A case of a game that is ready to play, with its limit on misses.
pub struct Deal {
    pub game: &'static Game,
    pub case: Box<dyn GameCase>,
    pub max_misses: u64,
}

/// How the words of the dictionary appear in the opening.
#[derive(Clone, Copy)]
pub enum Words {
    All,
    /// One line gives their number in place of the words, for a person to read.
    Folded,
}

impl Deal {
    /// The lines before the first round.
    pub fn opening(&self, words: Words) -> String {
        let dictionary = self.case.dictionary().map(|dictionary| match words {
            Words::All => format!("DICT {}\n{}", dictionary.len(), dictionary.lines()),
            Words::Folded => format!("DICT {}\n({})\n", dictionary.len(), text::counted(dictionary.len(), "word")),
        });
        format!(
            "GAME {} {}\n{}RULES {} {}\nROUNDS {}\n",
            self.game.name,
            protocol::VERSION,
            dictionary.unwrap_or_default(),
            self.case.rules(),
            self.max_misses,
            self.case.rounds()
        )
    }
}

/// One play of a deal. It takes the contestant's lines, and appends the judge's. It does no I/O, so the same code
/// serves a process, a transcript and a test.
pub struct Match<'a> {
    deal: &'a Deal,
    judge: Box<dyn Judge + 'a>,
    /// The current round, counted from 1.
    round: usize,
    misses: u64,
    lines: u64,
    stage: Stage,
    has_exited_in_last_round: bool,
    /// The first fault that the judge found, which ends the play.
    objection: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    BetweenRounds,
    InRound,
    Finished,
}

impl<'a> Match<'a> {
    /// Starts a play, and appends the lines that begin the first round to `output`.
    pub fn start(deal: &'a Deal, output: &mut Vec<u8>) -> Self {
        let (judge, stage) = (deal.case.judge(), Stage::BetweenRounds);
        let mut started = Self {
            deal,
            judge,
            round: 0,
            misses: 0,
            lines: 0,
            stage,
            has_exited_in_last_round: false,
            objection: None,
        };
        started.start_round(output);
        started
    }

    pub fn is_finished(&self) -> bool {
        self.stage == Stage::Finished
    }

    pub fn has_objected(&self) -> bool {
        self.objection.is_some()
    }

    /// The round in play, counted from 1.
    pub fn round(&self) -> Option<usize> {
        (!self.is_finished()).then_some(self.round)
    }

    pub fn rounds_dealt(&self) -> usize {
        self.deal.case.rounds()
    }

    /// Where the play stands, for a message.
    pub fn position(&self) -> String {
        if self.is_finished() { "after FINISH".into() } else { format!("round {}", self.round) }
    }

    /// See [`Judge::reveal`].
    pub fn reveal(&self) -> Option<String> {
        (self.stage == Stage::InRound).then(|| self.judge.reveal()).flatten()
    }

    /// Judges a line and appends the answer. It must not be called once the judge has found a fault.
    pub fn hear(&mut self, line: &[u8], output: &mut Vec<u8>) {
        self.lines += 1;
        if let Err(fault) = self.judge_line(line, output) {
            self.objection = Some(fault.at(&format!("{}, line {}", self.position(), self.lines)));
        }
    }

    /// Tells the judge that the contestant has exited with status 0. In the last round that counts as `PASS`, and
    /// before it as a fault.
    pub fn hear_exit(&mut self) {
        let rounds = self.deal.case.rounds();
        self.has_exited_in_last_round = self.round == rounds && self.stage == Stage::InRound;
        if self.round < rounds && self.objection.is_none() {
            let message = format!(
                "expected a move, but it exited with {} to go",
                text::counted(rounds - self.round, "more round")
            );
            self.objection = Some(Fault::new(Cause::ExitedEarly, message).at(&self.position()));
        }
    }

    /// The first fault, and the score of the rounds that were started.
    pub fn conclude(mut self) -> (Option<Fault>, Scorecard) {
        if self.stage == Stage::InRound {
            self.judge.end_round(Ending::BrokenOff);
        }
        let mut scorecard = self.judge.scorecard();
        if let Some(shortfall) = scorecard.shortfall.as_mut().filter(|_| self.has_exited_in_last_round) {
            let message =
                format!("{}; it exited in round {}, the last, which counts as PASS", shortfall.message, self.round);
            *shortfall = Fault::new(Cause::ExitedInLastRound, message).with_details(shortfall.details.clone());
        }
        (self.objection, scorecard)
    }

    fn judge_line(&mut self, line: &[u8], output: &mut Vec<u8>) -> Result<(), Fault> {
        if line.len() > MAX_LINE {
            return Err(Fault::new(Cause::LongLine, format!("a line over {} KiB", MAX_LINE >> 10)));
        }
        let outcome = match Move::parse(line) {
            Some(Move::Nothing) => return Ok(()),
            _ if self.is_finished() => {
                let message = format!("expected no more moves, got \"{}\"", text::excerpt(line));
                return Err(Fault::new(Cause::MoveAfterFinish, message));
            }
            None => return Err(self.no_move(line)),
            Some(Move::Pass) => GuessOutcome::EndsRound,
            Some(Move::Guess(guess)) => self.judge.guess(guess, output)?,
        };
        match outcome {
            GuessOutcome::Allowed => {}
            GuessOutcome::Miss => self.count_miss(line)?,
            GuessOutcome::EndsRound => self.end_round(output),
        }
        Ok(())
    }

    fn no_move(&self, line: &[u8]) -> Fault {
        let form = self.deal.game.guess_form;
        let start = line.trim_ascii().to_ascii_uppercase();
        let message = format!("expected \"GUESS <{form}>\" or \"PASS\", got \"{}\"", text::excerpt(line));
        if start.starts_with(b"GUESS") {
            let hint = format!("put a space and then the {form} after GUESS, on the same line");
            Fault::new(Cause::MalformedMove, message).with_hint(hint)
        } else if start.starts_with(b"PASS") {
            Fault::new(Cause::MalformedMove, message).with_hint("PASS stands alone on its line")
        } else if line.starts_with("\u{feff}".as_bytes()) {
            Fault::new(Cause::ByteOrderMark, message)
        } else {
            Fault::new(Cause::NoMove, message)
        }
    }

    fn count_miss(&mut self, line: &[u8]) -> Result<(), Fault> {
        self.misses += 1;
        if self.misses <= self.deal.max_misses {
            return Ok(());
        }
        let message = format!(
            "too many misses: expected at most {}, and \"{}\" is one more",
            self.deal.max_misses,
            text::excerpt(line)
        );
        Err(Fault::new(Cause::TooManyMisses, message))
    }

    fn start_round(&mut self, output: &mut Vec<u8>) {
        self.round += 1;
        self.misses = 0;
        writeln!(output, "ROUND {}", self.round).expect("a Vec takes any write");
        match self.judge.start_round(self.round - 1, output) {
            Ok(()) => self.stage = Stage::InRound,
            Err(error) => self.objection = Some(Fault::of_referee(&error).at(&self.position())),
        }
    }

    fn end_round(&mut self, output: &mut Vec<u8>) {
        self.judge.end_round(Ending::Played);
        self.stage = Stage::BetweenRounds;
        if self.round < self.deal.case.rounds() {
            self.start_round(output);
        } else {
            self.stage = Stage::Finished;
            output.extend_from_slice(b"FINISH\n");
        }
    }
}
