//! Judges a contestant's rounds of 24, and explains the first that falls short.

use std::io::Write;

use super::attempt::{Attempt, Status};
use super::expression::Expression;
use super::hand::Hand;
use super::round::{MAX_LISTED, ROUNDS_WITH_LISTS, Rejection, Round};
use super::rules::{Find, Rules};
use super::solver::Solutions;
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::text;
use crate::games::share::{FinishedRounds, RoundTally};
use crate::games::{Ending, GuessOutcome, Judge, Scorecard};
use crate::results::{CaseResult, RoundResult};

/// How many missed solutions, and how many rejected guesses, an explanation shows.
const EXAMPLES: usize = 3;
/// Starts each line of an explanation that gives a solution.
const MISSED: &str = "missed ";

pub struct HandJudge<'a> {
    hands: &'a [Hand],
    rules: Rules,
    current: Progress<'a>,
    finished: FinishedRounds,
}

struct Progress<'a> {
    attempt: Attempt<'a>,
    misses: u64,
    solutions: Vec<String>,
    rejected: Vec<Rejection>,
}

impl<'a> Progress<'a> {
    fn new(hand: &'a Hand, rules: Rules) -> Self {
        Self { attempt: Attempt::new(hand, rules), misses: 0, solutions: Vec::new(), rejected: Vec::new() }
    }
}

impl<'a> HandJudge<'a> {
    pub fn new(hands: &'a [Hand], rules: Rules) -> Self {
        Self {
            hands,
            rules,
            current: Progress::new(&hands[0], rules),
            finished: FinishedRounds::new(ROUNDS_WITH_LISTS),
        }
    }
}

fn explain(round: &Round, rules: Rules) -> Fault {
    let Round { tally, hand, missed, rejected, .. } = round;
    let mut message = match tally.available {
        0 => format!("{hand} has no solution"),
        _ if rules.find == Find::One => {
            format!("found {} solution for {hand}", if tally.found > 0 { "a" } else { "no" })
        }
        available => {
            let available = text::counted(available as usize, "solution");
            format!("found {} of {available} for {hand}", tally.found)
        }
    };
    match tally.misses {
        0 => {}
        1 => message += "; 1 guess was rejected",
        misses => message += &format!("; {misses} guesses were rejected"),
    }
    let mut details: Vec<_> = missed.iter().take(EXAMPLES).map(|solution| format!("{MISSED}{solution}")).collect();
    details.extend(
        rejected.iter().take(EXAMPLES).map(|Rejection { guess, reason, .. }| format!("rejected {guess}: {reason}")),
    );
    let fault = match rejected.first().map(|rejection| rejection.status.as_str()) {
        Some("cards") => Fault::new(Cause::WrongCards, message),
        Some(_) => Fault::new(Cause::WrongValue, message),
        None => Fault::new(Cause::MissedSolutions, message)
            .with_hint(format!("to list the solutions: referee solve 24 --hand \"{hand}\" --target {}", rules.target)),
    };
    fault.with_details(details)
}

/// Removes the solutions from a result that a student will see. There are only 1,820 different hands of four cards, so
/// a hand that was shown is soon dealt again.
pub fn withhold_solutions(case: &mut CaseResult) {
    case.rounds.retain_mut(|stored| {
        let Ok(round) = stored.read() else { return false };
        *stored = RoundResult::new(&Round { solutions: Vec::new(), missed: Vec::new(), ..round });
        true
    });
    if let Some(explanation) = &mut case.explanation {
        explanation.details.retain(|line| !line.starts_with(MISSED));
    }
}

impl Judge for HandJudge<'_> {
    fn start_round(&mut self, round: usize, output: &mut Vec<u8>) -> Result<()> {
        let hand = &self.hands[round];
        self.current = Progress::new(hand, self.rules);
        Ok(writeln!(output, "HAND {} {hand}", hand.cards().len())?)
    }

    fn guess(&mut self, guess: &[u8], output: &mut Vec<u8>) -> Result<GuessOutcome, Fault> {
        let expression = Expression::parse(guess).map_err(|cause| {
            Fault::new(Cause::NoExpression, format!("\"{}\" is not an expression: {cause}", text::excerpt(guess)))
        })?;
        let Progress { attempt, misses, solutions, rejected } = &mut self.current;
        let status = attempt.guess(&expression);
        let points = if matches!(status, Status::Ok) { "1 " } else { "0 " };
        ["RESULT ", points, status.word(), "\n"].iter().for_each(|part| output.extend_from_slice(part.as_bytes()));
        Ok(match &status {
            Status::Ok => {
                if solutions.len() < MAX_LISTED {
                    solutions.push(text::excerpt(guess));
                }
                if self.rules.find == Find::One { GuessOutcome::EndsRound } else { GuessOutcome::Allowed }
            }
            Status::Repeat => GuessOutcome::Allowed,
            Status::Miss(miss) => {
                *misses += 1;
                if rejected.len() < MAX_LISTED {
                    let (guess, status, reason) = (text::excerpt(guess), status.word().into(), miss.to_string());
                    rejected.push(Rejection { guess, status, reason });
                }
                GuessOutcome::Miss
            }
        })
    }

    fn end_round(&mut self, ending: Ending) {
        let Progress { attempt, misses, solutions, rejected } = &mut self.current;
        let available = Solutions::new(attempt.hand, self.rules);
        let found = attempt.found() as u64;
        let round = Round {
            tally: RoundTally::new(found, available.count() as u64, found, *misses),
            hand: attempt.hand.to_string(),
            target: Some(self.rules.target),
            solutions: std::mem::take(solutions),
            missed: attempt.missed(&available).take(MAX_LISTED).map(|solution| solution.to_string()).collect(),
            rejected: std::mem::take(rejected),
        };
        let bare = RoundResult::new(&Round {
            tally: round.tally,
            hand: round.hand.clone(),
            target: round.target,
            ..Round::default()
        });
        self.finished.record(round.tally, ending, bare, || RoundResult::new(&round), || explain(&round, self.rules));
    }

    fn scorecard(self: Box<Self>) -> Scorecard {
        self.finished.scorecard()
    }
}
