//! Small sets. One of n words that tells all the others apart solves them in 2n - 1 guesses, the least possible.
//! Without such a word they need 2n or more.

use super::estimate::{Cost, Estimate, GUESS};
use super::spelling::{Spelling, WordId, key};

/// A larger set hardly ever has a word that tells all the others apart.
const MAX_ENDGAME: usize = 14;

/// A word of `set` to which all the others give different answers.
pub fn perfect_word(words: &[Spelling], set: &[WordId]) -> Option<WordId> {
    let is_perfect = |guess: &WordId| {
        let mut seen = [false; 256];
        let mut others = set.iter().filter(|&secret| secret != guess);
        others.all(|&secret| {
            let key = key(words[*guess as usize].answer(&words[secret as usize]));
            !std::mem::replace(&mut seen[usize::from(key)], true)
        })
    };
    if set.len() > MAX_ENDGAME { None } else { set.iter().copied().find(is_perfect) }
}

/// The answers of a set's words to each other, to tell quickly which of its parts have a perfect word.
pub struct Endgames {
    /// Row by row, each answer as the number of a bit. Long words share bits, which can only hide a perfect word.
    bits: Vec<u8>,
}

impl Endgames {
    pub const MAX_WORDS: usize = 512;

    pub fn new(words: &[Spelling]) -> Self {
        let bit = |guess: &Spelling, secret| match guess.answer(secret) {
            answer if answer.correct => 63,
            answer => {
                ((usize::from(answer.common) * usize::from(answer.common + 1) / 2 + usize::from(answer.placed)) % 63)
                    as u8
            }
        };
        Self { bits: words.iter().flat_map(|guess| words.iter().map(move |secret| bit(guess, secret))).collect() }
    }

    /// Corrects the `rough` cost of a split, which went by the sizes of its parts.
    #[inline(always)]
    pub fn refine(&self, keys: &[u8], rough: Cost, estimate: &Estimate) -> Cost {
        let mut sizes = [0u16; 256];
        let mut parts = [[0u16; 16]; 256];
        let mut open = [0u8; 256];
        let mut count = 0;
        for (word, &key) in keys.iter().enumerate() {
            let size = sizes[usize::from(key)];
            parts[usize::from(key)][usize::from(size % 16)] = word as u16;
            sizes[usize::from(key)] = size + 1;
            open[count % 256] = key;
            count += usize::from(size == 2);
        }
        let mut cost = rough;
        for &key in &open[..count] {
            let size = sizes[usize::from(key)];
            if usize::from(size) > MAX_ENDGAME {
                continue;
            }
            let part = &parts[usize::from(key)][..size.into()];
            let perfect = part.iter().any(|&guess| {
                let row = &self.bits[usize::from(guess) * keys.len()..][..keys.len()];
                part.iter().fold(0u64, |seen, &secret| seen | 1 << (row[usize::from(secret)] % 64)).count_ones()
                    == u32::from(size)
            });
            let expected: Cost = (0..size).map(|size| estimate.step(size)).sum();
            let least = 2 * Cost::from(size) * GUESS;
            cost = cost - expected + if perfect { least - GUESS } else { expected.max(least) };
        }
        cost
    }
}
