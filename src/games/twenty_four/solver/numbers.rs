//! A set of fractions that is quick to say no.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::fraction::Fraction;
use crate::games::twenty_four::expression::{Operator, Precedence};

const SIEVE_BITS: usize = 1 << 14;

/// Whether a number can be a single operand of a sum, and of a product.
///
/// The search never needs to add a smaller part that is itself a sum: it finds `x + (a + b)` as `(x + a) + b`, whose
/// smaller part is smaller still. The same goes for products.
#[derive(Clone, Copy, Default)]
pub struct Roles {
    in_sum: bool,
    in_product: bool,
}

impl Roles {
    #[inline]
    pub fn allow(self, operator: Operator) -> bool {
        match operator.precedence() {
            Precedence::Sum => self.in_sum,
            Precedence::Product => self.in_product,
        }
    }
}

/// In the order of insertion, so that the search is the same on every machine.
pub struct Numbers {
    members: IndexMap<Fraction, Roles, FixedState>,
    /// A bit for each member. Nearly every look-up of the search fails, and most fail here without a probe.
    sieve: [u64; SIEVE_BITS / 64],
}

impl Numbers {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { members: IndexMap::with_capacity_and_hasher(capacity, FixedState::default()), sieve: [0; _] }
    }

    /// A card has no last operator.
    pub fn insert(&mut self, number: Fraction, last_operator: Option<Operator>) {
        let (word, bit) = sieve_position(number);
        self.sieve[word] |= bit;
        let (roles, last) = (self.members.entry(number).or_default(), last_operator.map(Operator::precedence));
        roles.in_sum |= last != Some(Precedence::Sum);
        roles.in_product |= last != Some(Precedence::Product);
    }

    /// Never false for a member.
    #[inline]
    pub fn may_contain(&self, number: Fraction) -> bool {
        let (word, bit) = sieve_position(number);
        self.sieve[word] & bit != 0
    }

    #[inline]
    pub fn contains(&self, number: Fraction) -> bool {
        self.may_contain(number) && self.members.contains_key(&number)
    }

    pub fn iter(&self) -> impl Iterator<Item = Fraction> {
        self.members.keys().copied()
    }

    pub fn with_roles(&self) -> impl Iterator<Item = (Fraction, Roles)> {
        self.members.iter().map(|(&number, &roles)| (number, roles))
    }
}

#[inline]
fn sieve_position(number: Fraction) -> (usize, u64) {
    let position = number.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SIEVE_BITS.ilog2());
    (position as usize / 64, 1 << (position % 64))
}
