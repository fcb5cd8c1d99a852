//! The subsets of a hand: how each splits in two, and which numbers it makes.

use std::cell::OnceCell;

use super::fraction::Fraction;
use super::numbers::Numbers;
use super::sieve::Sieve;
use super::way::WAYS;
use crate::games::twenty_four::expression::Operator;

/// A subset, as a bit for each card of the sorted hand. Among cards of equal value it always uses the lowest bits, so
/// that subsets with the same values are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subset(u8);

impl Subset {
    pub fn size(self) -> u32 {
        self.0.count_ones()
    }

    /// Each card multiplies the numbers that can be made by about nine.
    fn expected_numbers(self) -> usize {
        9usize.pow(self.size() - 1)
    }
}

/// The splits and numbers of each subset of a hand. Each is worked out when it is first asked for.
pub struct Subsets {
    cards: Vec<u8>,
    splits: Vec<OnceCell<Vec<[Subset; 2]>>>,
    numbers: Vec<OnceCell<Numbers>>,
    sieves: Vec<OnceCell<Sieve>>,
}

impl Subsets {
    pub fn new(mut cards: Vec<u8>) -> Self {
        cards.sort_unstable();
        let count = 1 << cards.len();
        Self { cards, splits: empty_cells(count), numbers: empty_cells(count), sieves: empty_cells(count) }
    }

    pub fn whole(&self) -> Subset {
        Subset((1 << self.cards.len()) - 1)
    }

    pub fn only_card(&self, subset: Subset) -> Option<u8> {
        subset.0.is_power_of_two().then(|| self.cards[subset.0.trailing_zeros() as usize])
    }

    /// Each different split once, with the smaller part first.
    pub fn splits(&self, subset: Subset) -> &[[Subset; 2]] {
        self.splits[usize::from(subset.0)].get_or_init(|| {
            let parts = (1..subset.0).filter(|part| part & !subset.0 == 0);
            let mut splits: Vec<_> = parts.map(|part| [self.subset(part), self.subset(subset.0 ^ part)]).collect();
            splits.retain(|[small, large]| (small.size(), small) <= (large.size(), large));
            splits.sort_unstable_by_key(|&[small, _]| (small.size(), small));
            splits.dedup();
            splits
        })
    }

    /// The subset with the values of these cards, in which each card takes the lowest free bit of its value.
    fn subset(&self, bits: u8) -> Subset {
        let chosen = self.cards.iter().enumerate().filter(|(position, _)| bits >> position & 1 == 1);
        Subset(chosen.fold(0, |subset, (_, value)| {
            let first = self.cards.partition_point(|card| card < value) as u32;
            subset | 1 << (first + (subset >> first).trailing_ones())
        }))
    }

    #[inline]
    pub fn numbers(&self, subset: Subset) -> &Numbers {
        self.numbers[usize::from(subset.0)].get_or_init(|| {
            let mut numbers = Numbers::with_capacity(subset.expected_numbers());
            self.for_each_number(subset, |number, last_operator| numbers.insert(number, last_operator));
            numbers
        })
    }

    /// A Bloom filter of the numbers that a subset makes. It is several times as quick to make as their list.
    #[inline]
    pub fn sieve(&self, subset: Subset) -> &Sieve {
        self.sieves[usize::from(subset.0)].get_or_init(|| {
            let mut sieve = Sieve::with_capacity(subset.expected_numbers());
            self.for_each_number(subset, |number, _| sieve.insert(number));
            sieve
        })
    }

    /// Visits each number at least once for each last operator that makes it.
    fn for_each_number(&self, subset: Subset, mut visit: impl FnMut(Fraction, Option<Operator>)) {
        if let Some(value) = self.only_card(subset) {
            visit(Fraction::of_card(value), None);
        }
        for &[small, large] in self.splits(subset) {
            for known in self.numbers(small).iter() {
                for partner in self.numbers(large).iter() {
                    for way in &WAYS {
                        if let Some(number) = way.result(known, partner) {
                            visit(number, Some(way.operator));
                        }
                    }
                }
            }
        }
    }
}

fn empty_cells<T>(count: usize) -> Vec<OnceCell<T>> {
    (0..count).map(|_| OnceCell::new()).collect()
}
