//! What a set of words is likely to cost, by its size alone.

use crate::games::word::rules::GuessRule;

/// A number of guesses in units of 1 / [`GUESS`].
pub type Cost = u32;
pub const GUESS: Cost = 256;

/// The most words that a guess is rated on. A larger set is sampled.
pub const MAX_SAMPLE: usize = 4096;

/// Sizes of sets, and the hundredths of a guess that the search needed for each of their words, measured on English.
const WITH_PROBES: &[(u32, u32)] = &[
    (1, 100),
    (2, 150),
    (3, 167),
    (4, 176),
    (6, 188),
    (8, 195),
    (12, 201),
    (16, 205),
    (24, 215),
    (32, 228),
    (64, 257),
    (128, 280),
    (256, 300),
    (1024, 342),
    (4096, 385),
];
const WITH_WORDS: &[(u32, u32)] = &[
    (1, 100),
    (2, 150),
    (3, 168),
    (4, 178),
    (6, 192),
    (8, 201),
    (12, 215),
    (16, 227),
    (24, 244),
    (32, 256),
    (64, 282),
    (128, 305),
    (256, 330),
    (1024, 378),
    (4096, 425),
];

pub struct Estimate {
    /// What the next word adds to the cost of a set, by the size of the set.
    steps: Box<[Cost; MAX_SAMPLE]>,
}

impl Estimate {
    pub fn new(rule: GuessRule) -> Self {
        let knots = if rule == GuessRule::Any { WITH_PROBES } else { WITH_WORDS };
        let mut steps = Box::new([GUESS; MAX_SAMPLE]);
        for pair in knots.windows(2) {
            let [low, high] = [pair[0], pair[1]].map(|(size, mean)| size * mean * GUESS / 100);
            steps[pair[0].0 as usize..pair[1].0 as usize].fill((high - low) / (pair[1].0 - pair[0].0));
        }
        Self { steps }
    }

    /// What one more word adds to a set of `size`.
    #[inline(always)]
    pub fn step(&self, size: u16) -> Cost {
        self.steps[usize::from(size) % MAX_SAMPLE]
    }

    /// The cost of all the sets that words with these keys fall into.
    #[inline(always)]
    pub fn of_keys(&self, keys: &[u8]) -> Cost {
        let mut sizes = [0u16; 256];
        keys.iter().fold(0, |cost: Cost, &key| {
            let size = sizes[usize::from(key)];
            sizes[usize::from(key)] = size.wrapping_add(1);
            cost.wrapping_add(self.step(size))
        })
    }
}
