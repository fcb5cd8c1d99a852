//! Tells whether two expressions are the same rational function.
//!
//! A fingerprint is the function's value modulo the prime 2^61 - 1, with a fixed, pseudo-random number for each card
//! value. The same function always gives the same fingerprint. Two different functions of seven cards agree only at a
//! root of a polynomial of degree 14 or less, so with odds under 14 / 2^61, or 1 in 10^17 (Schwartz and Zippel).

use std::ops::{Add, Div, Mul, Sub};

use super::expression::Number;

const PRIME: u64 = (1 << 61) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    const ONE: Self = Self(1);

    /// The variable that stands for all cards of one value.
    pub fn of_card(value: u8) -> Self {
        // The shifts make the mixing non-linear. Otherwise the numbers would obey the same equations as the values,
        // such as 2 + 3 = 5, and different functions would share a fingerprint.
        let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(stir(stir(stir(value.into()))) % PRIME)
    }

    /// Reduces a number that is under twice the prime.
    fn reduced(number: u64) -> Self {
        // Below the prime, the subtraction wraps around to a huge number, so `min` keeps the original.
        Self(number.min(number.wrapping_sub(PRIME)))
    }

    /// The modular inverse. By Fermat's little theorem it is the power `PRIME - 2`, whose bits are 59 ones, a zero and
    /// a one.
    fn inverse(self) -> Self {
        // `onesN` is the power whose exponent is N ones in binary. Squaring shifts an exponent left by one bit, and
        // multiplying adds two exponents.
        let shifted = |power: Self, bits: u32| (0..bits).fold(power, |power, _| power * power);
        let ones2 = shifted(self, 1) * self;
        let ones3 = shifted(ones2, 1) * self;
        let ones7 = shifted(shifted(ones3, 3) * ones3, 1) * self;
        let ones14 = shifted(ones7, 7) * ones7;
        let ones28 = shifted(ones14, 14) * ones14;
        let ones59 = shifted(shifted(ones28, 28) * ones28, 3) * ones3;
        shifted(ones59, 2) * self
    }

    /// Appends the inverse of each fingerprint at the cost of a single inversion, by Montgomery's trick. Zero has no
    /// inverse, and gets an arbitrary value.
    pub fn invert_all(fingerprints: impl DoubleEndedIterator<Item = Self> + Clone, inverses: &mut Vec<Self>) {
        let factors = fingerprints.map(|fingerprint| if fingerprint.is_zero() { Self::ONE } else { fingerprint });
        let mut product = Self::ONE;
        for factor in factors.clone() {
            inverses.push(product);
            product = product * factor;
        }
        let mut inverse = product.inverse();
        for (factor, slot) in factors.rev().zip(inverses.iter_mut().rev()) {
            *slot = *slot * inverse;
            inverse = inverse * factor;
        }
    }
}

impl Number for Fingerprint {
    fn is_zero(self) -> bool {
        self.0 == 0
    }
}

impl Add for Fingerprint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::reduced(self.0 + other.0)
    }
}

impl Sub for Fingerprint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::reduced(self.0 + PRIME - other.0)
    }
}

impl Mul for Fingerprint {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = u128::from(self.0) * u128::from(other.0);
        // 2^61 is 1 modulo the prime, so the high bits can be shifted down and added to the lowest 61.
        Self::reduced((product as u64 & PRIME) + (product >> 61) as u64)
    }
}

impl Div for Fingerprint {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.inverse())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverses_invert_alone_and_in_a_batch() {
        let numbers: Vec<_> = (1..=13).map(Fingerprint::of_card).chain([0, 1, 2, PRIME - 1].map(Fingerprint)).collect();
        let mut inverses = vec![Fingerprint(7)];
        Fingerprint::invert_all(numbers.iter().copied(), &mut inverses);
        assert_eq!(inverses.remove(0), Fingerprint(7));
        for (number, inverse) in numbers.into_iter().zip(inverses).filter(|(number, _)| !number.is_zero()) {
            assert_eq!(number * inverse, Fingerprint::ONE);
            assert_eq!(number.inverse(), inverse);
        }
    }
}
