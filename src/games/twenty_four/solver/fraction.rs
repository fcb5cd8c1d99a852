//! Exact fractions that are never reduced, since a greatest common divisor would cost more than all else in the search.
//!
//! Call |numerator| + denominator a fraction's height. The height of a sum, difference, product or quotient is at most
//! the product of the two heights. A card's height is 14 at most, and the search combines either seven cards, or six and
//! a target under [`OUT_OF_REACH`]. So no height exceeds 14^13, which is under 2^50.

use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Sub};

use crate::games::twenty_four::expression::Number;
use crate::games::twenty_four::hand::{HAND_SIZES, KING};

/// No hand makes a number of this size.
const OUT_OF_REACH: u64 = (KING as u64 + 1).pow(*HAND_SIZES.end() as u32);
const _: () = assert!(OUT_OF_REACH.pow(2) / (KING as u64 + 1) < 1 << f64::MANTISSA_DIGITS);

#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    numerator: i64,
    /// The denominator is always positive.
    denominator: i64,
}

impl Fraction {
    pub fn of_card(value: u8) -> Self {
        Self { numerator: value.into(), denominator: 1 }
    }

    /// Gives nothing for a target that no hand can make.
    pub fn of_target(target: i64) -> Option<Self> {
        (target.unsigned_abs() < OUT_OF_REACH).then_some(Self { numerator: target, denominator: 1 })
    }

    /// A hash key. Equal fractions have the same one, because both parts convert to floats exactly and a float division
    /// rounds correctly.
    pub fn key(self) -> u64 {
        (self.numerator as f64 / self.denominator as f64).to_bits()
    }

    fn reciprocal(self) -> Self {
        Self { numerator: self.denominator * self.numerator.signum(), denominator: self.numerator.abs() }
    }

    pub fn is_negative(self) -> bool {
        self.numerator < 0
    }

    pub fn is_whole(self) -> bool {
        self.numerator % self.denominator == 0
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        i128::from(self.numerator) * i128::from(other.denominator)
            == i128::from(other.numerator) * i128::from(self.denominator)
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.key());
    }
}

impl Number for Fraction {
    fn is_zero(self) -> bool {
        self.numerator == 0
    }
}

impl Add for Fraction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            numerator: self.numerator * other.denominator + other.numerator * self.denominator,
            denominator: self.denominator * other.denominator,
        }
    }
}

impl Sub for Fraction {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { numerator: -other.numerator, ..other })
    }
}

impl Mul for Fraction {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { numerator: self.numerator * other.numerator, denominator: self.denominator * other.denominator }
    }
}

impl Div for Fraction {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.reciprocal())
    }
}
