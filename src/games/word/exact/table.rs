//! The answer of every word to every other, a byte each.

use crate::base::error::{Result, ensure};
use crate::games::word::rules::MAX_LETTERS;

/// The most words that `--exact` takes. The table's size in bytes is the square of their number.
pub const MAX_WORDS: usize = 20_000;
/// Rows are padded to a multiple of this, the number of guesses that are rated at once.
pub const LANES: usize = 128;

/// A word's position in the dictionary.
pub type Id = u16;
/// The wrong answers that occur are numbered from 0.
pub type Code = u8;
pub const CORRECT: Code = Code::MAX;

pub struct Table {
    codes: Vec<Code>,
    stride: usize,
    pub words: usize,
    pub wrong_answers: usize,
}

impl Table {
    pub fn new(words: &[&str]) -> Result<Self> {
        ensure!(words.len() <= MAX_WORDS, "--exact takes at most {MAX_WORDS} words, and there are {}", words.len());
        let columns = Columns::new(words);
        let stride = words.len().next_multiple_of(LANES);
        let mut codes = vec![0; stride * words.len()];
        // The code of each wrong answer, by its x and y. Here `CORRECT` marks an answer that has no code yet.
        let mut numbering = [[CORRECT; MAX_LETTERS + 1]; MAX_LETTERS + 1];
        let mut wrong_answers = 0;
        for (id, row) in codes.chunks_exact_mut(stride).enumerate() {
            let (common, placed) = columns.answers(words[id].as_bytes());
            for (other, (slot, (common, placed))) in row.iter_mut().zip(common.into_iter().zip(placed)).enumerate() {
                let code = &mut numbering[usize::from(common)][usize::from(placed)];
                if *code == CORRECT && other != id {
                    ensure!(wrong_answers < CORRECT, "--exact takes words that give at most {CORRECT} wrong answers");
                    *code = wrong_answers;
                    wrong_answers += 1;
                }
                *slot = *code;
            }
            row[id] = CORRECT;
        }
        Ok(Self { codes, stride, words: words.len(), wrong_answers: wrong_answers.into() })
    }

    /// The answers that a secret gives to each guess. It is also the answers that a guess gets from each secret.
    #[inline(always)]
    pub fn row(&self, word: Id) -> &[Code] {
        &self.codes[usize::from(word) * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn code(&self, guess: Id, secret: Id) -> Code {
        self.codes[usize::from(secret) * self.stride + usize::from(guess)]
    }
}

/// The dictionary transposed, so that one word is compared with all in a few vector passes.
struct Columns {
    /// For each letter, how often each word has it.
    counts: Vec<Vec<u8>>,
    /// For each position, each word's letter, or 0 past its end.
    letters: Vec<Vec<u8>>,
}

impl Columns {
    fn new(words: &[&str]) -> Self {
        let count = |letter| words.iter().map(|word| word.matches(letter).count() as u8).collect();
        let letter = |at: usize| words.iter().map(|word| word.as_bytes().get(at).copied().unwrap_or(0)).collect();
        Self { counts: ('a'..='z').map(count).collect(), letters: (0..MAX_LETTERS).map(letter).collect() }
    }

    /// The number of common letters (x) and of matching positions (y) between a guess and each word.
    fn answers(&self, guess: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut common = vec![0u8; self.counts[0].len()];
        let mut placed = common.clone();
        let mut seen = [0; 26];
        for (&letter, letters) in guess.iter().zip(&self.letters) {
            let index = usize::from(letter - b'a');
            // This letter is in common with a word that has more of it than the guess's earlier letters have used up.
            let earlier = seen[index];
            seen[index] += 1;
            for (x, &count) in common.iter_mut().zip(&self.counts[index]) {
                *x = x.wrapping_add(u8::from(count > earlier));
            }
            for (y, &other) in placed.iter_mut().zip(letters) {
                *y = y.wrapping_add(u8::from(other == letter));
            }
        }
        (common, placed)
    }
}
