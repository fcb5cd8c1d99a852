//! Judges and scores a program's guesses.

use std::io::Write;

use super::lexicon::Lexicon;
use super::oracle::{Oracle, Refusal};
use super::round::{Guess, Round};
use super::rules::Answer;
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::text;
use crate::games::dictionary::WordId;
use crate::games::listing::ListedRounds;
use crate::games::{Ending, GuessOutcome, Judge, Scorecard};
use crate::results::{Figures, RoundResult};

/// The results list the first [`LISTED_GUESSES`] guesses of this many rounds, and of a few later ones.
const LISTED_ROUNDS: usize = 100;
const LISTED_GUESSES: usize = 30;
/// The results say how many words each listed guess left possible. That is slow on a huge dictionary, so listing stops
/// after this many letters have been compared. The worst round and a round that was broken off each get a budget of
/// their own.
const LISTING_BUDGET: usize = 200_000_000;
/// How many of the rounds that were given up an explanation names.
const EXPLAINED_ROUNDS: usize = 5;

pub struct WordJudge<'a> {
    lexicon: &'a Lexicon,
    oracle: Oracle<'a>,
    current: PlayedRound,
    /// The first guesses of the round in play.
    moves: Moves,
    played: Vec<PlayedRound>,
    listing: ListedRounds<Moves>,
}

type Moves = Vec<(String, Answer)>;

#[derive(Default)]
struct PlayedRound {
    secret: WordId,
    guesses: usize,
    complete: bool,
}

impl<'a> WordJudge<'a> {
    pub fn new(oracle: Oracle<'a>) -> Self {
        Self {
            lexicon: oracle.lexicon,
            oracle,
            current: PlayedRound::default(),
            moves: Moves::new(),
            played: Vec::new(),
            listing: ListedRounds::new(LISTED_ROUNDS),
        }
    }

    fn cost(&self, round: &PlayedRound) -> u64 {
        (if round.complete { round.guesses } else { self.lexicon.len() + 1 }) as u64
    }

    fn list_guesses(&self, moves: &Moves, budget: &mut usize) -> Vec<Guess> {
        if moves.is_empty() || *budget == 0 {
            return Vec::new();
        }
        let mut possible: Vec<_> = self.lexicon.ids().collect();
        let mean_length = self.lexicon.dictionary.lines().len() / self.lexicon.len();
        let guesses = moves.iter().map_while(|(guess, answer)| {
            (*budget > 0).then(|| {
                *budget = budget.saturating_sub(possible.len() * (guess.len() + mean_length));
                possible.retain(|&id| self.lexicon.answer(guess, id) == *answer);
                Guess { guess: guess.clone(), x: answer.common, y: answer.placed, left: possible.len() }
            })
        });
        guesses.collect()
    }

    fn shortfall(&self) -> Option<Fault> {
        let given_up = (1..).zip(&self.played).filter(|(_, round)| !round.complete);
        let count = given_up.clone().count();
        let mut lines = given_up.take(EXPLAINED_ROUNDS).map(|(number, round): (usize, _)| {
            let guesses = if round.guesses == 1 { "guess" } else { "guesses" };
            let secret = self.lexicon.word(round.secret);
            format!("round {number}: gave up after {} {guesses}; the secret was \"{secret}\"", round.guesses)
        });
        let message = lines.next()?;
        let unexplained = count.saturating_sub(EXPLAINED_ROUNDS);
        let rest = (unexplained > 0).then(|| format!("and {}", text::counted(unexplained, "more round")));
        let hint = format!(
            "a round given up costs {}, more than trying every word; if no word seemed to fit, check how x counts \
             repeated letters",
            self.lexicon.len() + 1
        );
        Some(Fault::new(Cause::GaveUp, message).with_details(lines.chain(rest).collect()).with_hint(hint))
    }
}

impl Judge for WordJudge<'_> {
    fn start_round(&mut self, round: usize, _output: &mut Vec<u8>) -> Result<()> {
        self.oracle.start_round(round);
        Ok(())
    }

    fn guess(&mut self, typed: &[u8], output: &mut Vec<u8>) -> Result<GuessOutcome, Fault> {
        let (guess, answer) = self.oracle.answer(typed).map_err(|refusal| fault(typed, &refusal))?;
        if self.moves.len() < LISTED_GUESSES {
            self.moves.push((guess.to_owned(), answer));
        }
        self.current.guesses += 1;
        self.current.complete = answer.correct;
        writeln!(output, "RESULT {answer}").expect("a vector takes any write");
        Ok(if answer.correct { GuessOutcome::EndsRound } else { GuessOutcome::Miss })
    }

    fn reveal(&self) -> Option<String> {
        Some(format!("the secret was \"{}\"", self.lexicon.word(self.oracle.secret())))
    }

    fn end_round(&mut self, ending: Ending) {
        let round = PlayedRound { secret: self.oracle.secret(), ..std::mem::take(&mut self.current) };
        self.listing.offer(ending, round.complete, self.cost(&round) as f64, || std::mem::take(&mut self.moves));
        self.moves.clear();
        self.played.push(round);
    }

    fn scorecard(self: Box<Self>) -> Scorecard {
        let costs = self.played.iter().map(|round| self.cost(round));
        let total: u64 = costs.clone().sum();
        let par = self.oracle.par(self.played.iter().map(|round| round.secret));
        let figures = Figures::from_iter([
            ("words".into(), self.lexicon.len().into()),
            ("total".into(), total.into()),
            ("par".into(), par.into()),
            ("mean".into(), (total as f64 / self.played.len() as f64).into()),
            ("max".into(), costs.max().into()),
        ]);
        let mut shared_budget = LISTING_BUDGET;
        let rounds = self.played.iter().enumerate().map(|(index, round)| {
            let mut own_budget = LISTING_BUDGET;
            let budget = if self.listing.stands_out(index) { &mut own_budget } else { &mut shared_budget };
            RoundResult::new(&Round {
                complete: round.complete,
                secret: self.lexicon.word(round.secret).to_owned(),
                cost: self.cost(round),
                guess_count: (!round.complete).then_some(round.guesses),
                guesses: self.listing.get(index).map(|moves| self.list_guesses(moves, budget)).unwrap_or_default(),
            })
        });
        let score = 100.0 * par as f64 / total as f64;
        Scorecard { score, rounds: rounds.collect(), figures, shortfall: self.shortfall() }
    }
}

fn fault(typed: &[u8], refusal: &Refusal) -> Fault {
    let cause = match refusal {
        Refusal::SeveralWords => {
            let message = format!("expected one word after GUESS, got \"{}\"", text::excerpt(typed));
            return Fault::new(Cause::SeveralWords, message);
        }
        Refusal::NotALetter(_) | Refusal::TooLong(_) => Cause::NotAWord,
        Refusal::Unknown => Cause::NotInDictionary,
        Refusal::Inconsistent { .. } => Cause::InconsistentGuess,
    };
    Fault::new(cause, format!("the guess \"{}\" {refusal}", text::clipped(typed, 40)))
}
