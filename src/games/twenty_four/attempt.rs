//! Judges each guess in a round of 24. The same code serves a program and a person.

use std::fmt;

use foldhash::HashSet;
use num_rational::Rational64;

use super::expression::{Expression, Number, Operand};
use super::fingerprint::Fingerprint;
use super::hand::{Card, Hand};
use super::rules::Rules;
use super::solver::{Solution, Solutions};
use crate::base::text;

#[derive(Debug)]
pub enum Status<'a> {
    Ok,
    Repeat,
    Miss(Miss<'a>),
}

#[derive(Debug)]
pub enum Miss<'a> {
    ForeignCard(Operand<'a>),
    ReusedCard(Operand<'a>),
    UnusedCard(Card),
    Undefined,
    Value { value: Rational64, target: i64 },
}

impl Status<'_> {
    /// The word for this status on the `RESULT` line.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Repeat => "repeat",
            Self::Miss(Miss::ForeignCard(_) | Miss::ReusedCard(_) | Miss::UnusedCard(_)) => "cards",
            Self::Miss(Miss::Undefined) => "undefined",
            Self::Miss(Miss::Value { .. }) => "value",
        }
    }
}

impl fmt::Display for Miss<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |operand: &Operand| text::clipped(operand.text, 20).to_uppercase();
        match self {
            Self::ForeignCard(operand) => write!(formatter, "{} is not in the hand", shown(operand)),
            Self::ReusedCard(operand) => write!(formatter, "{} is used too often", shown(operand)),
            Self::UnusedCard(card) => write!(formatter, "{card} is not used"),
            Self::Undefined => write!(formatter, "it divides by zero"),
            Self::Value { value, target } => write!(formatter, "it makes {value}, not {target}"),
        }
    }
}

impl Number for Rational64 {
    fn is_zero(self) -> bool {
        *self.numer() == 0
    }
}

/// One player's progress on one hand.
pub struct Attempt<'a> {
    pub hand: &'a Hand,
    rules: Rules,
    found: HashSet<Fingerprint>,
}

impl<'a> Attempt<'a> {
    pub fn new(hand: &'a Hand, rules: Rules) -> Self {
        Self { hand, rules, found: HashSet::default() }
    }

    pub fn guess<'g>(&mut self, guess: &Expression<'g>) -> Status<'g> {
        match self.solution(guess).map(|solution| self.found.insert(solution)) {
            Ok(true) => Status::Ok,
            Ok(false) => Status::Repeat,
            Err(miss) => Status::Miss(miss),
        }
    }

    pub fn found(&self) -> usize {
        self.found.len()
    }

    /// The solutions that would still earn a point, simplest first.
    pub fn missed<'s>(&self, solutions: &'s Solutions) -> impl Iterator<Item = Solution<'s>> {
        let remaining = (self.found() < solutions.count()).then(|| solutions.simplest_first());
        remaining.into_iter().flatten().filter(|solution| !self.found.contains(&solution.fingerprint()))
    }

    fn solution<'g>(&self, guess: &Expression<'g>) -> Result<Fingerprint, Miss<'g>> {
        // The cards are checked first, so that the arithmetic cannot overflow: with at most seven cards, it stays under
        // 14^7.
        self.check_cards(guess)?;
        let value = guess.evaluate(|value| Rational64::from(i64::from(value))).ok_or(Miss::Undefined)?;
        let target = self.rules.target;
        if !value.is_integer() || *value.numer() != target {
            return Err(Miss::Value { value, target });
        }
        guess.evaluate(Fingerprint::of_card).ok_or(Miss::Undefined)
    }

    fn check_cards<'g>(&self, guess: &Expression<'g>) -> Result<(), Miss<'g>> {
        let cards = self.hand.cards();
        let mut unused = cards.to_vec();
        // Operands with a suit choose first, or a bare value might take the very card that one of them names.
        let having_suit = |wanted| guess.operands().filter(move |operand| operand.name.suit.is_some() == wanted);
        for operand in having_suit(true).chain(having_suit(false)) {
            match unused.iter().position(|&card| operand.name.fits(card)) {
                Some(position) => unused.swap_remove(position),
                None if cards.iter().any(|&card| operand.name.fits(card)) => return Err(Miss::ReusedCard(operand)),
                None => return Err(Miss::ForeignCard(operand)),
            };
        }
        unused.first().map_or(Ok(()), |&card| Err(Miss::UnusedCard(card)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::twenty_four::rules::Find;

    /// Makes the guesses in order, and checks each status and reason.
    fn check(hand: &str, target: i64, rulings: &[(&str, &str)]) {
        let hand = hand.parse().unwrap();
        let mut attempt = Attempt::new(&hand, Rules { target, find: Find::All });
        for (guess, expected) in rulings {
            let status = attempt.guess(&Expression::parse(guess.as_bytes()).unwrap());
            let reason = if let Status::Miss(miss) = &status { format!(": {miss}") } else { String::new() };
            assert_eq!(&format!("{}{reason}", status.word()), expected, "{}", text::excerpt(guess));
        }
    }

    #[test]
    fn the_same_function_is_a_repeat() {
        let rulings = [("4*6+5-5", "ok"), ("4*6*5/5", "repeat"), ("(6-5H+5C)*4", "repeat"), ("6/(5/(5*4))", "repeat")];
        check("4C 5C 5H 6D", 24, &rulings);
        check("1 2 3 4", 24, &[("2*3*4*1", "ok"), ("2*3*4/1", "ok"), ("4/(A/3)*2", "repeat")]);
    }

    #[test]
    fn each_card_is_used_exactly_once() {
        let rulings = [
            ("8/(3-8C/3C)", "ok"),
            ("8/(3c-8/3C)", "cards: 3C is used too often"),
            ("8/(3-8/8)", "cards: 8 is used too often"),
            ("8/(3-8/3s)", "cards: 3S is not in the hand"),
            ("24", "cards: 24 is not in the hand"),
            ("8*3C*8", "cards: 3D is not used"),
        ];
        check("3C 3D 8C 8D", 24, &rulings);
    }

    #[test]
    fn cards_come_before_zero_divisors_and_those_before_the_value() {
        let rulings = [
            ("8/(3-3)", "cards: 8D is not used"),
            ("8/(8/(3-3))", "undefined: it divides by zero"),
            ("8/3+8+3", "value: it makes 41/3, not 0"),
            ("8*(3-3)/8", "ok"),
        ];
        check("3C 3D 8C 8D", 0, &rulings);
    }

    #[test]
    fn huge_guesses_and_targets_do_not_overflow() {
        let (long, large) = (format!("{}K", "K*".repeat(32_000)), format!("{}*2", "9".repeat(60_000)));
        let rulings = [
            (&*long, "cards: K is used too often"),
            (&*large, "cards: 99999999999999999999... is not in the hand"),
            ("K*258", "cards: 258 is not in the hand"),
            ("K/2", "value: it makes 13/2, not -9223372036854775808"),
        ];
        check("K 2", i64::MIN, &rulings);
    }
}
