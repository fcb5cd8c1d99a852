//! What a set of words is likely to cost, by its size alone.

use crate::games::word::rules::GuessRule;

/// A number of guesses, in units of 1 / [`GUESS`].
pub type Cost = u32;
pub const GUESS: Cost = 256;

/// The most words that a guess is rated on. A larger set is sampled.
pub const MAX_SAMPLE: usize = 8192;

/// Sizes of sets, and the hundredths of a guess that each of their words takes.
type Curve = [(u32, u32)];

/// The curve for when any letters may be guessed. This and [`WITH_WORDS`] are fitted to the subtrees that this search
/// builds for English words.
#[rustfmt::skip]
const WITH_PROBES: &Curve = &[
    (1, 100), (2, 150), (3, 167), (4, 176), (6, 187), (8, 194), (12, 201), (16, 204), (24, 213), (32, 223),
    (64, 252), (128, 276), (256, 296), (1024, 340), (8192, 402),
];
#[rustfmt::skip]
const WITH_WORDS: &Curve = &[
    (1, 100), (2, 150), (3, 168), (4, 178), (6, 191), (8, 200), (12, 214), (16, 225), (24, 241), (32, 253),
    (64, 277), (128, 300), (256, 326), (1024, 376), (8192, 450),
];
/// The curve for a sample of a larger set. Each sampled word stands for many, so the cost of each word grows with the
/// logarithm of the size even in small parts.
#[rustfmt::skip]
const IN_A_SAMPLE: &Curve = &[
    (1, 100), (2, 125), (4, 150), (8, 175), (16, 200), (32, 225), (64, 250), (128, 275), (256, 300), (512, 325),
    (1024, 350), (2048, 375), (4096, 400), (8192, 425),
];

pub struct Estimate {
    /// What one more word adds to a set, by the size of the set.
    steps: Box<[Cost; MAX_SAMPLE]>,
}

impl Estimate {
    pub fn for_whole_sets(rule: GuessRule) -> Self {
        Self::along(if rule == GuessRule::Any { WITH_PROBES } else { WITH_WORDS })
    }

    pub fn for_samples() -> Self {
        Self::along(IN_A_SAMPLE)
    }

    fn along(curve: &Curve) -> Self {
        let mut steps = Box::new([GUESS; MAX_SAMPLE]);
        for (&from, &to) in curve.iter().zip(&curve[1..]) {
            let [low, high] = [from, to].map(|(size, mean)| size * mean * GUESS / 100);
            steps[from.0 as usize..to.0 as usize].fill((high - low) / (to.0 - from.0));
        }
        Self { steps }
    }

    /// Counts one more word into a set, and gives what that adds to its cost.
    #[inline(always)]
    pub fn add_word(&self, size: &mut u16) -> Cost {
        let step = self.steps[usize::from(*size) % MAX_SAMPLE];
        *size = size.wrapping_add(1);
        step
    }

    #[inline(always)]
    pub fn of_size(&self, size: usize) -> Cost {
        self.steps[..size].iter().sum()
    }

    /// The cost of all the parts that words with these keys fall into.
    #[inline(always)]
    pub fn of_keys(&self, keys: &[u8]) -> Cost {
        let mut sizes = [0; 256];
        keys.iter().fold(0, |cost: Cost, &key| cost.wrapping_add(self.add_word(&mut sizes[usize::from(key)])))
    }
}
