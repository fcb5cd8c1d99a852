//! Words in the fixed-size form that the search compares, and how a guess splits them.

use crate::games::dictionary::WordId;
use crate::games::word::rules::{Answer, MAX_LETTERS};

pub const ALPHABET: usize = 26;

/// Everything about a word or a guess that an answer depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spelling {
    /// The first letters in ASCII, then zeros.
    pub letters: [u8; MAX_LETTERS],
    /// How often each letter occurs, then zeros to fill a vector.
    pub counts: [u8; 32],
}

impl Spelling {
    /// The text must be at most `MAX_GUESS` of the letters a-z.
    pub fn new(text: &[u8]) -> Self {
        let mut spelling = Self::default();
        let head = text.len().min(MAX_LETTERS);
        spelling.letters[..head].copy_from_slice(&text[..head]);
        for letter in text {
            let count = &mut spelling.counts[usize::from(letter.wrapping_sub(b'a') % 32)];
            *count = count.wrapping_add(1);
        }
        spelling
    }

    /// The letters that have a position: for a dictionary word, all of them.
    pub fn head(&self) -> &[u8] {
        &self.letters[..self.letters.partition_point(|&letter| letter != 0)]
    }

    /// The head, then the other letters in alphabetical order.
    pub fn text(&self) -> String {
        let in_head = Self::new(self.head()).counts;
        let tail = (b'a'..=b'z').zip(self.counts).zip(in_head);
        let tail = tail.flat_map(|((letter, count), used)| std::iter::repeat_n(letter, usize::from(count - used)));
        self.head().iter().copied().chain(tail).map(char::from).collect()
    }

    /// The vector form of `rules::answer`.
    #[inline(always)]
    pub fn answer(&self, secret: &Self) -> Answer {
        let (mut common, mut placed) = (0u8, 0u8);
        for (guessed, hidden) in self.counts.iter().zip(&secret.counts) {
            common = common.wrapping_add(*guessed.min(hidden));
        }
        for (guessed, hidden) in self.letters.iter().zip(&secret.letters) {
            placed = placed.wrapping_add(u8::from((guessed == hidden) & (*hidden != 0)));
        }
        Answer { common, placed, correct: common == placed && self == secret }
    }
}

/// What one more letter in common adds to a [`key`].
pub const COMMON_STEP: u8 = 17;

/// An answer in one byte. Only with words of over 14 letters can two answers share a key. That may mislead the
/// search about a guess's worth, but not the play, which goes by [`split`].
#[inline(always)]
pub fn key(answer: Answer) -> u8 {
    answer.common.wrapping_mul(COMMON_STEP).wrapping_add(answer.placed)
}

/// The words of `set` by their answer to `guess`, in ascending order and without the guess itself.
pub fn split(words: &[Spelling], set: &[WordId], guess: &Spelling) -> Vec<(Answer, Vec<WordId>)> {
    let mut parts: Vec<(Answer, Vec<WordId>)> = Vec::new();
    // For each answer, by `common` and `placed`, the number of its part counted from 1, or 0 if it has none yet.
    let mut ordinals = [[0u16; MAX_LETTERS + 1]; MAX_LETTERS + 1];
    // Working out all answers in a loop of their own lets the processor fetch several words from memory at once.
    let answers: Vec<Answer> = set.iter().map(|&id| guess.answer(&words[id as usize])).collect();
    for (&id, answer) in set.iter().zip(answers) {
        if answer.correct {
            continue;
        }
        let ordinal = &mut ordinals[usize::from(answer.common)][usize::from(answer.placed)];
        if *ordinal == 0 {
            parts.push((answer, Vec::new()));
            *ordinal = parts.len() as u16;
        }
        parts[usize::from(*ordinal) - 1].1.push(id);
    }
    parts.sort_unstable_by_key(|(answer, _)| *answer);
    parts
}

/// At most `limit` words from all over `set`: a random one from each of that many equal stretches. Taking every n-th
/// word would give a biased sample of a dictionary that has a regular pattern.
pub fn sample(set: &[WordId], limit: usize) -> Vec<WordId> {
    if set.len() <= limit {
        return set.to_vec();
    }
    let mut chance = super::random::Random::new(set.len() as u64);
    let start = |stretch: usize| stretch * set.len() / limit;
    (0..limit).map(|stretch| set[start(stretch) + chance.below(start(stretch + 1) - start(stretch))]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::word::rules;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn spellings_answer_as_the_rules_do(
            guess in "[az]{1,3}|[a-z]{1,255}|a{31,33}|a{255}",
            secret in "[az]{1,3}|[a-z]{1,32}|a{31,32}",
        ) {
            let expected = rules::answer(guess.as_bytes(), secret.as_bytes());
            let spelling = Spelling::new(guess.as_bytes());
            prop_assert_eq!(spelling.answer(&Spelling::new(secret.as_bytes())), expected);
            prop_assert_eq!(rules::answer(spelling.text().as_bytes(), secret.as_bytes()), expected);
        }
    }
}
