//! The numbers that a few cards make.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::fraction::Fraction;
use crate::games::twenty_four::expression::{Operator, Precedence};

/// Whether a number can be a single operand of a sum, and of a product.
///
/// The search never needs to add a smaller part that is itself a sum: it finds `x + (a + b)` as `(x + a) + b`, whose
/// smaller part is smaller still. The same goes for products.
#[derive(Clone, Copy, Default)]
pub struct Roles {
    pub in_sum: bool,
    pub in_product: bool,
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

/// A set of numbers. It keeps the order of insertion, so that the search is the same on every machine.
pub struct Numbers {
    members: IndexMap<Fraction, Roles, FixedState>,
}

impl Numbers {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { members: IndexMap::with_capacity_and_hasher(capacity, FixedState::default()) }
    }

    /// Adds a number that an expression with this last operator makes. A single card has no operator.
    pub fn insert(&mut self, number: Fraction, last_operator: Option<Operator>) {
        let (roles, last) = (self.members.entry(number).or_default(), last_operator.map(Operator::precedence));
        roles.in_sum |= last != Some(Precedence::Sum);
        roles.in_product |= last != Some(Precedence::Product);
    }

    pub fn iter(&self) -> impl Iterator<Item = Fraction> {
        self.members.keys().copied()
    }

    pub fn with_roles(&self) -> impl Iterator<Item = (Fraction, Roles)> {
        self.members.iter().map(|(&number, &roles)| (number, roles))
    }
}
