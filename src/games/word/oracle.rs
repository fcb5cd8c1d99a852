//! The oracle holds the secret: it refuses illegal guesses and answers the others, for a program or a person.

use std::fmt;

use super::adversary::Adversary;
use super::lexicon::Lexicon;
use super::par;
use super::rules::{Answer, GuessRule, MAX_GUESS};
use crate::base::text;
use crate::games::dictionary::WordId;

#[derive(Clone)]
pub enum Secrets {
    /// One for each round.
    Fixed(Vec<WordId>),
    Adversary {
        rounds: usize,
    },
}

pub struct Oracle<'a> {
    pub lexicon: &'a Lexicon,
    pub rule: GuessRule,
    answerer: Answerer<'a>,
    /// The latest guess, in lower case.
    guess: String,
    /// This round's guesses and their answers. They are recorded only under the rule `consistent`.
    clues: Vec<(WordId, Answer)>,
}

enum Answerer<'a> {
    Fixed { secrets: &'a [WordId], round: usize },
    Adversary(Adversary<'a>),
}

/// Why a guess is illegal. It is shown as the rest of a sentence that starts with the guess.
pub enum Refusal<'a> {
    SeveralWords,
    NotALetter(String),
    TooLong(usize),
    Unknown,
    Inconsistent { earlier: &'a str, given: Answer, implied: Answer },
}

impl fmt::Display for Refusal<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SeveralWords => write!(formatter, "is more than one word"),
            Self::NotALetter(character) => write!(formatter, "holds \"{character}\", which is not a letter a-z"),
            Self::TooLong(length) => write!(formatter, "has {length} letters; the limit is {MAX_GUESS}"),
            Self::Unknown => write!(formatter, "is not in the dictionary"),
            Self::Inconsistent { implied: Answer { correct: true, .. }, .. } => {
                write!(formatter, "cannot be the secret: it was already guessed in this round")
            }
            Self::Inconsistent { earlier, given, implied } => write!(
                formatter,
                "cannot be the secret: \"{earlier}\" was answered {} {}, and would have been answered {} {}",
                given.common, given.placed, implied.common, implied.placed
            ),
        }
    }
}

impl<'a> Oracle<'a> {
    pub fn new(lexicon: &'a Lexicon, rule: GuessRule, secrets: &'a Secrets) -> Self {
        if rule != GuessRule::Any {
            lexicon.prepare();
        }
        let answerer = match secrets {
            Secrets::Fixed(secrets) => Answerer::Fixed { secrets, round: 0 },
            Secrets::Adversary { .. } => Answerer::Adversary(Adversary::new(lexicon)),
        };
        Self { lexicon, rule, answerer, guess: String::new(), clues: Vec::new() }
    }

    pub fn is_adversary(&self) -> bool {
        matches!(self.answerer, Answerer::Adversary(_))
    }

    pub fn start_round(&mut self, number: usize) {
        self.clues.clear();
        match &mut self.answerer {
            Answerer::Fixed { round, .. } => *round = number,
            Answerer::Adversary(adversary) => adversary.start_round(),
        }
    }

    /// This round's secret. The adversary's is the first word that fits its answers so far.
    pub fn secret(&self) -> WordId {
        match &self.answerer {
            Answerer::Fixed { secrets, round } => secrets[*round],
            Answerer::Adversary(adversary) => adversary.first_possible(),
        }
    }

    /// Gives the guess in lower case, and its answer. A refused guess leaves the round as it was.
    pub fn answer(&mut self, typed: &[u8]) -> Result<(&str, Answer), Refusal<'a>> {
        check_spelling(typed)?;
        self.guess.clear();
        self.guess.extend(typed.iter().map(|letter| char::from(letter.to_ascii_lowercase())));
        let id = match self.rule {
            GuessRule::Any => None,
            _ => Some(self.lexicon.find(&self.guess).ok_or(Refusal::Unknown)?),
        };
        let clue = id.filter(|_| self.rule == GuessRule::Consistent);
        clue.map_or(Ok(()), |id| self.check_clues(id))?;
        let answer = match &mut self.answerer {
            Answerer::Fixed { secrets, round } => self.lexicon.answer(&self.guess, secrets[*round]),
            Answerer::Adversary(adversary) => adversary.answer(&self.guess),
        };
        self.clues.extend(clue.map(|id| (id, answer)));
        Ok((&self.guess, answer))
    }

    fn check_clues(&self, guess: WordId) -> Result<(), Refusal<'a>> {
        self.clues.iter().try_for_each(|&(earlier, given)| {
            let earlier = self.lexicon.word(earlier);
            let implied = self.lexicon.answer(earlier, guess);
            if implied == given { Ok(()) } else { Err(Refusal::Inconsistent { earlier, given, implied }) }
        })
    }

    /// Par for the rounds that ended on these secrets.
    pub fn par(&self, secrets: impl ExactSizeIterator<Item = WordId>) -> u64 {
        match self.answerer {
            Answerer::Fixed { .. } => par::on_secrets(self.lexicon, secrets),
            Answerer::Adversary(_) => par::against_adversary(self.lexicon) * secrets.len() as u64,
        }
    }
}

fn check_spelling(typed: &[u8]) -> Result<(), Refusal<'static>> {
    match typed.iter().position(|byte| !byte.is_ascii_alphabetic()) {
        Some(_) if typed.iter().any(u8::is_ascii_whitespace) => Err(Refusal::SeveralWords),
        Some(start) => {
            let character = typed[start..].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            Err(Refusal::NotALetter(text::escaped(&typed[start..][..character.map_or(1, char::len_utf8)])))
        }
        None if typed.len() > MAX_GUESS => Err(Refusal::TooLong(typed.len())),
        None => Ok(()),
    }
}
