//! Rates small sets exactly. A *perfect word* is one of a set's n words that gives each of the others a different
//! answer. It solves the set in 2n - 1 guesses in all. Nothing does better, and without such a word the set takes 2n or
//! more.

use std::ops::RangeInclusive;

use super::estimate::{Cost, Estimate, GUESS};
use super::spelling::Spelling;
use crate::games::dictionary::WordId;
use crate::games::word::rules::MAX_LETTERS;

/// How many different answers have fewer than `common` letters in common.
pub fn answers_below(common: usize) -> usize {
    common * (common + 1) / 2
}

/// The total of a set that has a perfect word. No set of this size has a smaller one.
pub fn least_total(set: &[WordId]) -> usize {
    2 * set.len() - 1
}

pub fn perfect_word(words: &[Spelling], set: &[WordId]) -> Option<WordId> {
    let is_perfect = |guess: &WordId| {
        let mut seen = [0u64; MAX_LETTERS + 1];
        set.iter().filter(|&secret| secret != guess).all(|&secret| {
            let answer = words[*guess as usize].answer(&words[secret as usize]);
            let placed = &mut seen[usize::from(answer.common)];
            let before = *placed;
            *placed |= 1 << answer.placed;
            *placed != before
        })
    };
    match set.len() {
        ..=2 => set.first().copied(),
        size if size > 1 + answers_below(MAX_LETTERS + 1) => None,
        _ => set.iter().copied().find(is_perfect),
    }
}

/// The answers of a set's words to each other, to tell quickly which of its parts have a perfect word.
pub struct Endgames {
    /// For each guess and secret, row by row, the bit that stands for the answer: 63 for a correct guess, and 0 to 62
    /// otherwise. With long words two answers may share a bit, which can only hide a perfect word.
    bits: Vec<u8>,
}

impl Endgames {
    /// The sizes of set for which this is worth building. A smaller set can be split into single words, and a larger
    /// one has few small parts.
    pub const SIZES: RangeInclusive<usize> = 15..=400;
    /// A larger part hardly ever has a perfect word.
    const MAX_PART: usize = 14;

    pub fn new(words: &[Spelling]) -> Self {
        let bit = |guess: &Spelling, secret| match guess.answer(secret) {
            answer if answer.correct => 63,
            answer => ((answers_below(answer.common.into()) + usize::from(answer.placed)) % 63) as u8,
        };
        Self { bits: words.iter().flat_map(|guess| words.iter().map(move |secret| bit(guess, secret))).collect() }
    }

    /// Corrects the `rough` cost of a split, which was estimated only from the sizes of its parts. `keys` has each
    /// word's answer.
    #[inline(always)]
    pub fn refine(&self, keys: &[u8], rough: Cost, estimate: &Estimate) -> Cost {
        const ROOM: usize = Endgames::MAX_PART.next_power_of_two();
        let mut sizes = [0u16; 256];
        let mut parts = [[0u16; ROOM]; 256];
        // `keys_of_larger_parts` is for the parts of over two words, and is filled without a branch. A part of over
        // `ROOM` words overwrites its own entries, which is harmless, as parts that large are not examined.
        let (mut keys_of_larger_parts, mut count) = ([0u8; 256], 0);
        for (word, &key) in keys.iter().enumerate() {
            let size = sizes[usize::from(key)];
            parts[usize::from(key)][usize::from(size) % ROOM] = word as u16;
            sizes[usize::from(key)] = size + 1;
            keys_of_larger_parts[count % 256] = key;
            count += usize::from(size == 2);
        }
        let mut cost = rough;
        for key in keys_of_larger_parts[..count].iter().map(|&key| usize::from(key)) {
            let size = usize::from(sizes[key]);
            if size <= Self::MAX_PART {
                let (expected, imperfect) = (estimate.of_size(size), 2 * size as Cost * GUESS);
                let is_perfect = self.has_perfect_word(&parts[key][..size], keys.len());
                cost = cost - expected + if is_perfect { imperfect - GUESS } else { imperfect.max(expected) };
            }
        }
        cost
    }

    #[inline(always)]
    fn has_perfect_word(&self, part: &[u16], row_length: usize) -> bool {
        part.iter().any(|&guess| {
            let row = &self.bits[usize::from(guess) * row_length..][..row_length];
            let seen = part.iter().fold(0u64, |seen, &secret| seen | 1 << (row[usize::from(secret)] % 64));
            seen.count_ones() as usize == part.len()
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::word::rules::answer;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn both_ways_find_a_perfect_word_when_the_rules_do(texts in prop::collection::btree_set("[a-d]{1,6}", 1..12)) {
            let expected = texts.iter().position(|guess| {
                let answers: HashSet<_> = texts.iter().map(|text| answer(guess.as_bytes(), text.as_bytes())).collect();
                answers.len() == texts.len()
            });
            let words: Vec<_> = texts.iter().map(|text| Spelling::new(text.as_bytes())).collect();
            let all: Vec<_> = (0..words.len() as u16).collect();
            prop_assert_eq!(Endgames::new(&words).has_perfect_word(&all, all.len()), expected.is_some());
            let all: Vec<_> = all.into_iter().map(WordId::from).collect();
            prop_assert_eq!(perfect_word(&words, &all), expected.map(|id| id as WordId));
        }
    }
}
