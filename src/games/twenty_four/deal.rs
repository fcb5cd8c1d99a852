//! The options of 24, and the cases that they deal.

use super::case::HandCase;
use super::hand::{HAND_SIZES, Hand};
use super::rules::{FIND, Find, Rules, TARGET};
use super::solver::Solutions;
use crate::base::chance::Chance;
use crate::base::error::Result;
use crate::base::options::{Definition, Key, Options, Shape, from_str, number_in};
use crate::games::dealing::round_count;
use crate::games::{Dealer, GameCase, Player, ROUNDS};
use crate::results::Settings;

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

/// How many hands are dealt in search of a solvable one for a person. After that, the next hand is used as it is.
const REDEALS: usize = 100;

pub const HAND: Key<Hand> = Key::new(
    "hand",
    "CARDS",
    "Play this hand, such as \"5C 10S 9C 4H\" or \"3 3 8 8\"; repeat it for more rounds",
    from_str,
)
.shaped(Shape::Repeated)
.conflicts_with(&["cards", "rounds"]);
const CARDS: Key<usize> =
    Key::new("cards", "N", "Deal hands of this many cards, from 2 to 7", |value| number_in(value, HAND_SIZES));
pub const OPTIONS: &[Definition] = &[HAND.definition, CARDS.definition, TARGET.definition, FIND.definition];

/// Where the hands of a case come from.
enum Hands {
    Given(Vec<Hand>),
    Deck { size: usize },
    Awkward,
    Solvable { size: usize },
}

pub struct HandDealer {
    rules: Rules,
    rounds: Option<usize>,
    /// Where the hands of each default case come from.
    cases: Vec<Hands>,
}

impl HandDealer {
    pub fn new(options: &Options, player: Player) -> Result<Self> {
        let (hands, cards) = (options.all(&HAND)?, options.get(&CARDS)?);
        let cases = match cards {
            _ if !hands.is_empty() => vec![Hands::Given(hands)],
            _ if player == Player::Person => vec![Hands::Solvable { size: cards.unwrap_or(USUAL_SIZE) }],
            Some(size) => vec![Hands::Deck { size }],
            None => vec![Hands::Deck { size: USUAL_SIZE }, Hands::Awkward, Hands::Deck { size: 5 }],
        };
        Ok(Self { rules: Rules::new(options)?, rounds: round_count(options, player)?, cases })
    }

    fn solvable_hand(&self, size: usize, chance: &mut Chance) -> Hand {
        let is_solvable = |hand: &Hand| Solutions::new(hand, Rules { find: Find::One, ..self.rules }).count() > 0;
        let solvable = (0..REDEALS).map(|_| Hand::deal(size, chance)).find(is_solvable);
        solvable.unwrap_or_else(|| Hand::deal(size, chance))
    }
}

/// Larger hands get fewer rounds, because each further card multiplies the solutions by about twenty.
fn default_rounds(size: usize) -> usize {
    if size <= USUAL_SIZE { 20 } else { 3 }
}

impl Dealer for HandDealer {
    fn default_cases(&self) -> usize {
        self.cases.len()
    }

    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn GameCase> {
        let rounds = |default: usize| 0..self.rounds.unwrap_or(default);
        let hands = match self.cases[index % self.cases.len()] {
            Hands::Given(ref hands) => hands.clone(),
            Hands::Deck { size } => rounds(default_rounds(size)).map(|_| Hand::deal(size, chance)).collect(),
            Hands::Solvable { size } => rounds(1).map(|_| self.solvable_hand(size, chance)).collect(),
            Hands::Awkward => {
                let mut hands = AWKWARD_HANDS;
                chance.shuffle(&mut hands);
                rounds(hands.len()).map(|round| Hand::deal_values(&hands[round % hands.len()], chance)).collect()
            }
        };
        Box::new(HandCase { rules: self.rules, hands })
    }

    fn uses_seed(&self) -> bool {
        !matches!(self.cases[..], [Hands::Given(_)])
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.set(&TARGET, Some(self.rules.target));
        settings.set(&FIND, Some(self.rules.find));
        match &self.cases[..] {
            [Hands::Given(hands)] => settings.set_list(&HAND, hands),
            [Hands::Deck { size }] => settings.set(&CARDS, Some(size)),
            _ => {}
        }
        settings.set(&ROUNDS, self.rounds);
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hands(dealer: &HandDealer, index: usize) -> Vec<Hand> {
        HandCase::restore(&dealer.deal(index, &mut Chance::new(1, "24", index)).setup()).unwrap().hands
    }

    #[test]
    fn a_seed_deals_the_same_cases_for_ever() {
        let dealer = HandDealer::new(&Options::default(), Player::Program).unwrap();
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
        let dealer = HandDealer::new(&Options::default(), Player::Person).unwrap();
        for index in 0..50 {
            let [hand] = hands(&dealer, index).try_into().unwrap();
            assert!(Solutions::new(&hand, dealer.rules).count() > 0, "{hand}");
        }
    }
}
