//! The edge cases of 24, and its shrinking by rounds and cards.

use super::case::HandCase;
use super::deal::HAND;
use super::hand::{Card, Hand};
use super::rules::{FIND, TARGET};
use crate::base::text::counted;
use crate::games::GameCase;
use crate::games::example::{Candidates, Example, candidates, shorter};

/// The name and the hands. They are chosen for the target 24.
const EDGE_CASES: &[(&str, &[&str])] = &[
    ("one-solution", &["1 1 2 7"]),
    ("no-solution", &["1 1 1 1", "3 4 6 7", "K K K K"]),
    ("ten-and-court-cards", &["10 J Q K", "A A J K", "10 10 4 4"]),
    ("equal-cards", &["6 6 6 6", "4 5 5 6", "A A Q Q"]),
    ("two-pairs-joined", &["1 2 7 7"]),
    ("fractions", &["1 5 5 5", "3 3 7 7", "1 3 4 6", "3 3 8 8"]),
    ("many-solutions", &["2 4 8 10"]),
    ("same-hand-again", &["1 2 3 4", "1 1 1 1", "1 2 3 4"]),
    ("fewer-cards", &["2 3 4", "4 6", "5 7"]),
];

impl HandCase {
    fn with_hands(&self, hands: Vec<Hand>) -> Self {
        Self { rules: self.rules, hands }
    }

    fn fewer_cards(&self) -> impl Iterator<Item = Self> {
        self.hands.iter().enumerate().flat_map(move |(round, hand)| {
            smaller_hands(hand.cards()).into_iter().map(move |smaller| {
                let mut hands = self.hands.clone();
                hands[round] = smaller;
                self.with_hands(hands)
            })
        })
    }
}

/// The hands that have one card fewer: either a card is removed, or two are replaced by their sum, difference, product
/// or quotient, which keeps some of the solutions.
fn smaller_hands(cards: &[Card]) -> Vec<Hand> {
    let without = |gone: &[Card]| -> String {
        cards.iter().filter(|card| !gone.contains(card)).map(|card| format!("{card} ")).collect()
    };
    let mut written: Vec<String> = cards.iter().map(|&card| without(&[card])).collect();
    for (place, &first) in cards.iter().enumerate() {
        for &second in &cards[..place] {
            let (high, low) = (first.value.max(second.value), first.value.min(second.value));
            let values = [high + low, high - low, high * low].into_iter().chain((high % low == 0).then(|| high / low));
            written.extend(values.map(|value| format!("{}{value}", without(&[first, second]))));
        }
    }
    // Parsing drops the hands that no deck holds, such as one with a card of value 0 or 20.
    written.iter().filter_map(|hand| hand.parse().ok()).collect()
}

impl Example for HandCase {
    fn case(&self) -> Box<dyn GameCase> {
        Box::new(self.with_hands(self.hands.clone()))
    }

    fn edge_cases(&self) -> Vec<(&'static str, Box<dyn Example>)> {
        let cases = EDGE_CASES.iter().map(|&(name, hands)| {
            let hands = hands.iter().map(|hand| hand.parse().expect("it is a hand"));
            (name, Box::new(self.with_hands(hands.collect())) as Box<dyn Example>)
        });
        cases.collect()
    }

    fn smaller(&self) -> Vec<Candidates<'_>> {
        vec![candidates(shorter(&self.hands).map(|hands| self.with_hands(hands))), candidates(self.fewer_cards())]
    }

    fn size(&self) -> String {
        let cards = self.hands.iter().map(|hand| hand.cards().len()).sum();
        format!("{}, {}", counted(self.rounds(), "round"), counted(cards, "card"))
    }

    fn options(&self) -> Vec<String> {
        let rules = [TARGET.with(self.rules.target), FIND.with(self.rules.find)];
        rules.into_iter().chain(self.hands.iter().map(|hand| HAND.with(hand))).flatten().collect()
    }
}
