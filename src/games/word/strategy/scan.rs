//! Rates many dictionary words as guesses at once, one to a vector lane.

use pulp::{Arch, Simd, WithSimd};

use super::estimate::{Cost, Estimate, GUESS};
use super::spelling::{ALPHABET, COMMON_STEP, Spelling};
use super::work::{self, Work};
use crate::games::dictionary::WordId;
use crate::games::word::rules::MAX_LETTERS;

const LANES: usize = 64;
type Lanes = [u8; LANES];

/// Up to this many secrets, comparing every pair in all lanes beats counting in each lane.
const MAX_PAIRWISE: usize = 96;
/// What two words in the same small part add to its cost.
const PAIR: Cost = GUESS / 16;

/// Guesses, stored column by column.
pub struct Pool {
    ids: Vec<WordId>,
    blocks: Vec<Block>,
}

#[derive(Clone)]
#[repr(align(64))]
struct Block {
    letters: [Lanes; MAX_LETTERS],
    counts: [Lanes; ALPHABET],
}

impl Pool {
    pub fn new(words: &[Spelling], ids: Vec<WordId>) -> Self {
        let empty = Block { letters: [[0; LANES]; _], counts: [[0; LANES]; _] };
        let mut blocks = vec![empty; ids.len().div_ceil(LANES)];
        for (index, &id) in ids.iter().enumerate() {
            let (block, lane) = (&mut blocks[index / LANES], index % LANES);
            for (column, &letter) in block.letters.iter_mut().zip(words[id as usize].head()) {
                column[lane] = letter;
                block.counts[usize::from(letter - b'a')][lane] += 1;
            }
        }
        Self { ids, blocks }
    }

    /// The first `count` guesses, each with the estimated cost of the parts that it splits `secrets` into.
    pub fn rate(&self, count: usize, secrets: &Secrets, estimate: &Estimate, arch: Arch) -> Vec<(Cost, WordId)> {
        let ids = &self.ids[..count.min(self.ids.len())];
        let costs = arch.dispatch(Scan { blocks: &self.blocks[..ids.len().div_ceil(LANES)], secrets, estimate });
        costs.into_flattened().into_iter().zip(ids.iter().copied()).collect()
    }
}

/// The words to split, each as the columns of a [`Block`] that it needs.
pub struct Secrets(Vec<Secret>);

struct Secret {
    letters: Vec<u8>,
    /// Each letter that occurs, from 0, and how often.
    counts: Vec<(u8, u8)>,
}

impl Secrets {
    pub fn new(words: &[Spelling], ids: &[WordId]) -> Self {
        let secret = |word: &Spelling| Secret {
            letters: word.head().to_vec(),
            counts: (0..).zip(word.counts).filter(|&(_, count)| count > 0).collect(),
        };
        Self(ids.iter().map(|&id| secret(&words[id as usize])).collect())
    }

    /// What it takes to rate one guess on these words.
    pub fn work_per_guess(&self) -> Work {
        let count = self.0.len();
        let columns: usize = self.0.iter().map(|secret| secret.letters.len() + secret.counts.len()).sum();
        work::scan_guess(columns, count * count.min(MAX_PAIRWISE))
    }
}

struct Scan<'a> {
    blocks: &'a [Block],
    secrets: &'a Secrets,
    estimate: &'a Estimate,
}

impl WithSimd for Scan<'_> {
    type Output = Vec<[Cost; LANES]>;

    /// Plain loops over the lanes, compiled once for each instruction set.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let mut costs = Vec::with_capacity(self.blocks.len());
        let mut keys = vec![[0; LANES]; self.secrets.0.len()];
        for block in self.blocks {
            for (keys, secret) in keys.iter_mut().zip(&self.secrets.0) {
                *keys = block.keys(secret);
            }
            costs.push(if keys.len() <= MAX_PAIRWISE { by_pairs(&keys) } else { by_sizes(&keys, self.estimate) });
        }
        costs
    }
}

impl Block {
    #[inline(always)]
    fn keys(&self, secret: &Secret) -> Lanes {
        let mut keys = [0u8; LANES];
        for &(letter, count) in &secret.counts {
            let column = &self.counts[usize::from(letter)];
            for lane in 0..LANES {
                keys[lane] = keys[lane].wrapping_add(column[lane].min(count));
            }
        }
        for key in &mut keys {
            *key = key.wrapping_mul(COMMON_STEP);
        }
        for (column, &letter) in self.letters.iter().zip(&secret.letters) {
            for lane in 0..LANES {
                keys[lane] = keys[lane].wrapping_add(u8::from(column[lane] == letter));
            }
        }
        keys
    }
}

/// In small parts, the estimate is close to this: a guess for each word, most of another for each word that is not the
/// first of its part, and a little for each pair.
#[inline(always)]
fn by_pairs(keys: &[Lanes]) -> [Cost; LANES] {
    let mut pairs = [0u16; LANES];
    let mut repeats = [0u8; LANES];
    for (index, own) in keys.iter().enumerate() {
        let mut equal = [0u8; LANES];
        for earlier in &keys[..index] {
            for lane in 0..LANES {
                equal[lane] = equal[lane].wrapping_add(u8::from(own[lane] == earlier[lane]));
            }
        }
        for lane in 0..LANES {
            pairs[lane] = pairs[lane].wrapping_add(equal[lane].into());
            repeats[lane] = repeats[lane].wrapping_add(equal[lane].min(1));
        }
    }
    let mut costs = [keys.len() as Cost * GUESS; LANES];
    for lane in 0..LANES {
        costs[lane] += Cost::from(repeats[lane]) * (GUESS - PAIR) + Cost::from(pairs[lane]) * PAIR;
    }
    costs
}

#[inline(always)]
fn by_sizes(keys: &[Lanes], estimate: &Estimate) -> [Cost; LANES] {
    // Four lanes at a time, so that counting a key seldom waits for the count before it.
    const GROUP: usize = 4;
    let mut costs = [0; LANES];
    for group in 0..LANES / GROUP {
        let mut sizes = [[0u16; 256]; GROUP];
        let mut sums = [0 as Cost; GROUP];
        for keys in keys {
            for lane in 0..GROUP {
                let size = &mut sizes[lane][usize::from(keys[group * GROUP + lane])];
                sums[lane] = sums[lane].wrapping_add(estimate.add_word(size));
            }
        }
        costs[group * GROUP..][..GROUP].copy_from_slice(&sums);
    }
    costs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::spelling::key;
    use super::*;
    use crate::games::word::rules::{GuessRule, answer};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn every_lane_rates_its_guess_as_the_rules_do(
            texts in prop::collection::vec("[abz]{1,6}|[a-z]{1,32}", 1..2 * MAX_PAIRWISE),
        ) {
            let words: Vec<_> = texts.iter().map(|text| Spelling::new(text.as_bytes())).collect();
            let all: Vec<_> = (0..words.len() as WordId).collect();
            let estimate = Estimate::for_whole_sets(GuessRule::Dictionary);
            let plain = |guess: &String| {
                let mut keys: Vec<_> = texts.iter().map(|text| key(answer(guess.as_bytes(), text.as_bytes()))).collect();
                keys.sort_unstable();
                let cost = |size: usize| match texts.len() {
                    ..=MAX_PAIRWISE => (2 * size - 1) as Cost * GUESS + (size.saturating_sub(2) * (size - 1) / 2) as Cost * PAIR,
                    _ => estimate.of_size(size),
                };
                keys.chunk_by(PartialEq::eq).map(|part| cost(part.len())).sum::<Cost>()
            };
            let expected: Vec<_> = texts.iter().map(plain).zip(0..).collect();
            for arch in [Arch::new(), Arch::Scalar] {
                let rated = Pool::new(&words, all.clone()).rate(all.len(), &Secrets::new(&words, &all), &estimate, arch);
                prop_assert_eq!(&rated, &expected);
            }
        }
    }
}
