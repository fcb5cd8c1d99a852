//! A set of fractions that is quick to say no.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::fraction::Fraction;

const SIEVE_BITS: usize = 1 << 14;

/// In the order of insertion, so that the search is the same on every machine.
pub struct Numbers {
    members: IndexSet<Fraction, FixedState>,
    /// A bit for each member. Nearly every look-up of the search fails, and most fail here without a probe.
    sieve: [u64; SIEVE_BITS / 64],
}

impl Numbers {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { members: IndexSet::with_capacity_and_hasher(capacity, FixedState::default()), sieve: [0; _] }
    }

    pub fn insert(&mut self, number: Fraction) {
        let (word, bit) = sieve_position(number);
        self.sieve[word] |= bit;
        self.members.insert(number);
    }

    /// Never false for a member.
    #[inline]
    pub fn may_contain(&self, number: Fraction) -> bool {
        let (word, bit) = sieve_position(number);
        self.sieve[word] & bit != 0
    }

    #[inline]
    pub fn contains(&self, number: Fraction) -> bool {
        self.may_contain(number) && self.members.contains(&number)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Fraction> {
        self.members.iter().copied()
    }
}

#[inline]
fn sieve_position(number: Fraction) -> (usize, u64) {
    let position = number.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SIEVE_BITS.ilog2());
    (position as usize / 64, 1 << (position % 64))
}
