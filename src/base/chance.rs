//! The random numbers from which cases are dealt. A seed must deal the same cases on every machine and in every
//! release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::base::error::{OrMachine, Result};

/// A random generator for one case. It uses only ChaCha's raw output, because rand's own ranges and shuffles may change
/// between versions.
pub struct Chance(ChaCha8Rng);

impl Chance {
    pub fn new(seed: u64, game: &str, case: usize) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&(case as u64).to_le_bytes());
        key[16..].iter_mut().zip(game.bytes()).for_each(|(slot, byte)| *slot = byte);
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number in `0..bound`. The bias is under `bound` / 2^64.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number under 2^63, which fits a signed integer in any language.
    pub fn number(&mut self) -> u64 {
        self.0.next_u64() >> 1
    }

    /// Moves `count` items, drawn without replacement, to the front.
    pub fn draw<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a mut [T] {
        for position in 0..count {
            items.swap(position, position + self.below(items.len() - position));
        }
        &mut items[..count]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.draw(items, items.len());
    }
}

/// Draws a seed from the operating system, so that no contestant can have known it.
pub fn fresh_seed() -> Result<u64> {
    rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).or_machine("cannot draw a seed")
}
