//! The rules of the word game, stated plainly.

use std::fmt;

use crate::base::choice;

/// The longest dictionary word.
pub const MAX_LETTERS: usize = 32;
/// The longest guess.
pub const MAX_GUESS: usize = 255;

/// Which guesses are legal.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::EnumMessage,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = choice::unknown::<GuessRule>)]
pub enum GuessRule {
    #[default]
    #[strum(message = "Any 1-255 letters")]
    Any,
    #[strum(message = "A dictionary word")]
    Dictionary,
    #[strum(message = "A dictionary word that could still be the secret")]
    Consistent,
}

/// The answer to a guess. It is shown as the fields of a `RESULT` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Answer {
    /// x: letters in common, each counted as often as it occurs in the word that has fewer of it.
    pub common: u8,
    /// y: positions that match.
    pub placed: u8,
    pub correct: bool,
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}", self.common, self.placed, u8::from(self.correct))
    }
}

/// Both words are of the letters a-z, and at most [`MAX_GUESS`] long.
pub fn answer(guess: &[u8], secret: &[u8]) -> Answer {
    let mut unmatched = [0u8; 26];
    for letter in secret {
        unmatched[usize::from(letter - b'a')] += 1;
    }
    let mut common = 0;
    for letter in guess {
        let count = &mut unmatched[usize::from(letter - b'a')];
        common += u8::from(*count > 0);
        *count = count.saturating_sub(1);
    }
    let placed = guess.iter().zip(secret).filter(|(guessed, hidden)| guessed == hidden).count() as u8;
    Answer { common, placed, correct: guess == secret }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_worked_examples_hold() {
        for (guess, secret, expected) in [
            ("host", "double", "1 1 0"),
            ("double", "double", "6 6 1"),
            ("bag", "dracula", "1 0 0"),
            ("abracadabra", "dracula", "5 0 0"),
            ("book", "books", "4 4 0"),
            ("books", "book", "4 4 0"),
        ] {
            assert_eq!(answer(guess.as_bytes(), secret.as_bytes()).to_string(), expected, "{guess} against {secret}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn answers_agree_with_counting_each_letter(
            guess in "[abcz]{1,5}|[a-z]{1,255}|a{255}",
            secret in "[abcz]{1,5}|[a-z]{1,32}|a{32}",
        ) {
            let common: usize =
                ('a'..='z').map(|letter| guess.matches(letter).count().min(secret.matches(letter).count())).sum();
            let placed = (0..secret.len()).filter(|&at| guess.get(at..=at) == secret.get(at..=at)).count();
            let expected = format!("{common} {placed} {}", u8::from(guess == secret));
            prop_assert_eq!(answer(guess.as_bytes(), secret.as_bytes()).to_string(), expected);
        }
    }
}
