//! A Bloom filter of fractions. Nearly every goal of the search is out of reach, and this says so in a few
//! instructions.

use super::fraction::Fraction;

/// With two bits set for each member, under one in a hundred other numbers gets through.
const BITS_PER_MEMBER: usize = 32;

pub struct Sieve {
    /// The filter's bits. The length is a power of two.
    words: Vec<u64>,
}

impl Sieve {
    pub fn with_capacity(members: usize) -> Self {
        Self { words: vec![0; (members * BITS_PER_MEMBER).div_ceil(64).next_power_of_two()] }
    }

    #[inline]
    pub fn insert(&mut self, number: Fraction) {
        let (word, bits) = self.position(number);
        self.words[word] |= bits;
    }

    /// Never false for a member.
    #[inline]
    pub fn may_contain(&self, number: Fraction) -> bool {
        let (word, bits) = self.position(number);
        self.words[word] & bits == bits
    }

    /// The word of the filter that a number belongs to, and its two bits there. Each comes from other bits of the hash.
    #[inline]
    fn position(&self, number: Fraction) -> (usize, u64) {
        // The key of a whole number has only high bits, which a multiplication alone would not spread.
        let key = number.key();
        let hash = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> 40) as usize & (self.words.len() - 1), 1 << (hash >> 58) | 1 << ((hash >> 52) % 64))
    }
}
