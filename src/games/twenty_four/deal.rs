//! The options of 24, and the cases that they deal.

use clap::builder::RangedU64ValueParser;

use super::case::HandCase;
use super::hand::{HAND_SIZES, Hand};
use super::rules::{Find, Rules};
use super::solver::Solutions;
use crate::chance::Chance;
use crate::error::Result;
use crate::games::{Case, Dealer, Request};

const USUAL_SIZE: usize = 4;

/// Hands that catch the usual mistakes when the target is 24.
const AWKWARD_HANDS: [[u8; 4]; 12] = [
    // Fractions are needed, and floats round them wrongly.
    [3, 3, 8, 8],
    [1, 5, 5, 5],
    [1, 3, 4, 6],
    [3, 3, 7, 7],
    // Two pairs are joined, so adding a card at a time finds nothing.
    [1, 2, 7, 7],
    // Equal cards, which also make zero divisors.
    [4, 5, 5, 6],
    [6, 6, 6, 6],
    [1, 1, 12, 12],
    // Many solutions.
    [2, 4, 8, 10],
    // No solution.
    [1, 1, 1, 1],
    [3, 4, 6, 7],
    [13, 13, 13, 13],
];

/// How often to deal again before a person gets a hand without a solution.
const REDEALS: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Play this hand, such as "5C 10S 9C 4H" or "3 3 8 8"; repeat it for more rounds
    #[arg(long, value_name = "CARDS", conflicts_with = "cards")]
    hand: Vec<Hand>,
    /// Deal hands of this many cards, from 2 to 7
    #[arg(long, value_name = "N", value_parser = hand_size())]
    cards: Option<usize>,
    #[command(flatten)]
    rules: Rules,
}

fn hand_size() -> RangedU64ValueParser<usize> {
    (*HAND_SIZES.start() as u64..=*HAND_SIZES.end() as u64).into()
}

/// Where the hands of a case come from.
enum Source {
    Given(Vec<Hand>),
    Deck { size: usize },
    Awkward,
    Solvable { size: usize },
}

pub struct HandDealer {
    rules: Rules,
    rounds: Option<usize>,
    /// One for each default case.
    sources: Vec<Source>,
}

impl HandDealer {
    pub fn new(request: &Request, Options { hand: hands, cards, rules }: Options) -> Result<Self> {
        if !hands.is_empty() {
            request.refuse_rounds_beside("--hand")?;
        }
        let sources = match cards {
            _ if !hands.is_empty() => vec![Source::Given(hands)],
            _ if request.for_person => vec![Source::Solvable { size: cards.unwrap_or(USUAL_SIZE) }],
            Some(size) => vec![Source::Deck { size }],
            None => vec![Source::Deck { size: USUAL_SIZE }, Source::Awkward, Source::Deck { size: 5 }],
        };
        Ok(Self { rules, rounds: request.round_count()?, sources })
    }

    fn solvable_hand(&self, size: usize, chance: &mut Chance) -> Hand {
        let is_solvable = |hand: &Hand| Solutions::new(hand, Rules { find: Find::One, ..self.rules }).count() > 0;
        let solvable = (0..REDEALS).map(|_| Hand::deal(size, chance)).find(is_solvable);
        solvable.unwrap_or_else(|| Hand::deal(size, chance))
    }
}

/// Each further card multiplies the solutions by about twenty.
fn default_rounds(size: usize) -> usize {
    if size <= USUAL_SIZE { 20 } else { 3 }
}

impl Dealer for HandDealer {
    fn default_cases(&self) -> usize {
        self.sources.len()
    }

    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn Case> {
        let rounds = |default: usize| 0..self.rounds.unwrap_or(default);
        let hands = match self.sources[index % self.sources.len()] {
            Source::Given(ref hands) => hands.clone(),
            Source::Deck { size } => rounds(default_rounds(size)).map(|_| Hand::deal(size, chance)).collect(),
            Source::Solvable { size } => rounds(1).map(|_| self.solvable_hand(size, chance)).collect(),
            Source::Awkward => {
                let mut hands = AWKWARD_HANDS;
                chance.shuffle(&mut hands);
                rounds(hands.len()).map(|round| Hand::deal_values(&hands[round % hands.len()], chance)).collect()
            }
        };
        Box::new(HandCase { rules: self.rules, hands })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dealer(request: &Request) -> HandDealer {
        let rules = Rules { target: 24, find: Find::All };
        HandDealer::new(request, Options { hand: Vec::new(), cards: None, rules }).unwrap()
    }

    fn hands(dealer: &HandDealer, index: usize) -> Vec<Hand> {
        HandCase::restore(&dealer.deal(index, &mut Chance::new(1, "24", index)).setup()).unwrap().hands
    }

    #[test]
    fn a_seed_deals_the_same_cases_for_ever() {
        let dealer = dealer(&Request::default());
        let cases = [0, 1, 2, 3].map(|index| {
            let hands = hands(&dealer, index);
            format!("{}: {} ... {}", hands.len(), hands[0], hands[hands.len() - 1])
        });
        let pinned = [
            "20: 4C KC 6S JD ... 5C 10C 6C 6H",
            "12: 4C 3H AD 6C ... 3D 7H 6D 4S",
            "3: 7C KC 8S QD 2S ... 6S 7C 5D 10C 5C",
            "20: 5D 4H JC AD ... 7D 6H 10S QS",
        ];
        assert_eq!(cases, pinned);
    }

    #[test]
    fn a_person_is_dealt_one_hand_that_has_a_solution() {
        let dealer = dealer(&Request { for_person: true, ..Request::default() });
        for index in 0..50 {
            let [hand] = hands(&dealer, index).try_into().unwrap();
            assert!(Solutions::new(&hand, dealer.rules).count() > 0, "{hand}");
        }
    }
}
