//! The six ways to combine two numbers: `a+b`, `a-b`, `b-a`, `a*b`, `a/b` and `b/a`. Each can also be solved for the
//! unknown number.

use super::fraction::Fraction;
use crate::games::twenty_four::expression::{Number, Operator};

/// An operator between a known number and its partner.
#[derive(Clone, Copy)]
pub struct Way {
    pub operator: Operator,
    known_first: bool,
}

pub const WAYS: [Way; 6] = [
    Way { operator: Operator::Add, known_first: false },
    Way { operator: Operator::Subtract, known_first: false },
    Way { operator: Operator::Subtract, known_first: true },
    Way { operator: Operator::Multiply, known_first: false },
    Way { operator: Operator::Divide, known_first: false },
    Way { operator: Operator::Divide, known_first: true },
];

pub enum Partner {
    None,
    Only(Fraction),
    /// Any partner will do, unless it causes a division by zero.
    Any,
}

impl Way {
    /// The left operand and the right one.
    pub fn order<T>(self, known: T, partner: T) -> [T; 2] {
        if self.known_first { [known, partner] } else { [partner, known] }
    }

    #[inline]
    pub fn result(self, known: Fraction, partner: Fraction) -> Option<Fraction> {
        let [left, right] = self.order(known, partner);
        self.operator.apply(left, right)
    }

    /// The partners with which the result is `goal`.
    #[inline(always)]
    pub fn partner(self, known: Fraction, goal: Fraction) -> Partner {
        match (self.operator, self.known_first) {
            (Operator::Add, _) => Partner::Only(goal - known),
            (Operator::Subtract, false) => Partner::Only(goal + known),
            (Operator::Subtract, true) => Partner::Only(known - goal),
            (Operator::Multiply, _) | (Operator::Divide, true) if known.is_zero() && goal.is_zero() => Partner::Any,
            _ if known.is_zero() => Partner::None,
            (Operator::Multiply, _) => Partner::Only(goal / known),
            (Operator::Divide, false) => Partner::Only(goal * known),
            (Operator::Divide, true) if goal.is_zero() => Partner::None,
            (Operator::Divide, true) => Partner::Only(known / goal),
        }
    }
}
