//! The opponent of `--adversary`. It chooses no secret in advance, and answers so that the round lasts as long as it
//! can.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::lexicon::Lexicon;
use super::rules::{Answer, MAX_LETTERS};
use crate::games::dictionary::WordId;

/// Gives the answer that leaves most words possible. Of equal answers it gives the one with the smallest x, and then
/// the smallest y; it says `correct` only when no other word is left.
pub struct Adversary<'a> {
    lexicon: &'a Lexicon,
    /// Ordered so that the words that are possible after each of `steps` are a prefix.
    words: Vec<WordId>,
    /// The guesses of the latest round, with their answers. They are kept for the next round, since most contestants
    /// repeat them.
    steps: IndexMap<String, Step>,
    /// How many of `steps` this round has taken.
    taken: usize,
}

struct Step {
    answer: Answer,
    /// How many words are still possible after this answer.
    left: usize,
    /// The one of those words that comes first in the dictionary.
    first: WordId,
}

impl<'a> Adversary<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        Self { lexicon, words: lexicon.ids().collect(), steps: IndexMap::new(), taken: 0 }
    }

    pub fn start_round(&mut self) {
        self.taken = 0;
    }

    /// The first word of the dictionary that fits all of this round's answers.
    pub fn first_possible(&self) -> WordId {
        self.steps[..self.taken].last().map_or(0, |(_, step)| step.first)
    }

    pub fn answer(&mut self, guess: &str) -> Answer {
        let known = self.steps.get_index_of(guess).filter(|&place| place <= self.taken);
        let place = known.unwrap_or_else(|| {
            self.steps.truncate(self.taken);
            let step = self.narrow(guess);
            self.steps.insert_full(guess.to_owned(), step).0
        });
        // A repeated guess adds no step, so a contestant that is stuck on one guess costs no search.
        self.taken = self.taken.max(place + 1);
        self.steps[place].answer
    }

    fn narrow(&mut self, guess: &str) -> Step {
        let possible = self.steps.last().map_or(self.words.len(), |(_, step)| step.left);
        let answers: Vec<_> = self.words[..possible].iter().map(|&id| self.lexicon.answer(guess, id)).collect();
        let answer = most_evasive(&answers);
        let (mut left, mut first) = (0, WordId::MAX);
        for position in (0..possible).filter(|&position| answers[position] == answer) {
            first = first.min(self.words[position]);
            self.words.swap(left, position);
            left += 1;
        }
        Step { answer, left, first }
    }
}

fn most_evasive(answers: &[Answer]) -> Answer {
    let slot = |answer: &Answer| usize::from(answer.common) * (MAX_LETTERS + 1) + usize::from(answer.placed);
    let wrong = answers.iter().filter(|answer| !answer.correct);
    let mut counts = [0u32; (MAX_LETTERS + 1).pow(2)];
    wrong.clone().for_each(|answer| counts[slot(answer)] += 1);
    *wrong.max_by_key(|answer| (counts[slot(answer)], Reverse(slot(answer)))).unwrap_or(&answers[0])
}
