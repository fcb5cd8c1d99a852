//! Cards, and hands of them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::branch::alt;
use nom::character::complete::{digit1, satisfy};
use nom::combinator::{all_consuming, map_opt, opt};
use nom::{IResult, Parser};

use crate::base::chance::Chance;
use crate::base::error::{Error, Result, bad_input, ensure};
use crate::base::text;

pub const HAND_SIZES: RangeInclusive<usize> = 2..=7;
pub const KING: u8 = 13;
const RANKS: [&str; KING as usize] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS: [char; 4] = ['C', 'D', 'H', 'S'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    /// From 1 to [`KING`].
    pub value: u8,
    pub suit: char,
}

impl Card {
    pub fn rank(self) -> &'static str {
        RANKS[usize::from(self.value) - 1]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.rank(), self.suit)
    }
}

/// A way to name a card: `JS`, `J` or `11`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardName {
    /// The card's value, or 0 if the name is a number that no card has.
    pub value: u8,
    pub suit: Option<char>,
}

impl CardName {
    pub fn parse(input: &[u8]) -> IResult<&[u8], Self> {
        let letter = || satisfy(|letter| letter.is_ascii_alphabetic()).map(|letter| letter.to_ascii_uppercase());
        let suit = || opt(map_opt(letter(), |suit| SUITS.contains(&suit).then_some(suit)));
        let number = map_opt((digit1, suit()), |(digits, suit): (&[u8], _)| {
            let number = digits.iter().try_fold(0u8, |number, digit| number.checked_mul(10)?.checked_add(digit - b'0'));
            let value = number.filter(|&number| number <= KING).unwrap_or(0);
            // Only a rank takes a suit, so `JS` names a card and `11S` does not.
            (suit.is_none() || (2..=10).contains(&value)).then_some(Self { value, suit })
        });
        let lettered = map_opt((letter(), suit()), |(rank, suit)| {
            let (_, value) = RANKS.iter().zip(1..).find(|(name, _)| name.starts_with(rank))?;
            Some(Self { value, suit })
        });
        alt((number, lettered)).parse(input)
    }

    pub fn fits(self, card: Card) -> bool {
        self.value == card.value && self.suit.is_none_or(|suit| suit == card.suit)
    }
}

/// Different cards of one deck, as many as [`HAND_SIZES`] allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Hand(Vec<Card>);

impl Hand {
    pub fn deal(size: usize, chance: &mut Chance) -> Self {
        let mut deck: Vec<Card> = (1..=KING).flat_map(|value| SUITS.map(|suit| Card { value, suit })).collect();
        Self(chance.draw(&mut deck, size).to_vec())
    }

    /// Cards of these values, in any order and of any suits. No value may occur more than four times.
    pub fn deal_values(values: &[u8], chance: &mut Chance) -> Self {
        let mut cards = Vec::new();
        for &value in values {
            let free: Vec<Card> = free_cards(value, &cards).collect();
            cards.push(free[chance.below(free.len())]);
        }
        chance.shuffle(&mut cards);
        Self(cards)
    }

    pub fn cards(&self) -> &[Card] {
        &self.0
    }

    pub fn values(&self) -> Vec<u8> {
        self.0.iter().map(|card| card.value).collect()
    }
}

fn free_cards(value: u8, taken: &[Card]) -> impl Iterator<Item = Card> {
    SUITS.into_iter().map(move |suit| Card { value, suit }).filter(|card| !taken.contains(card))
}

/// Cards, ranks or values in any letter case, split by blanks or commas. A card without a suit gets a free one.
impl FromStr for Hand {
    type Err = Error;

    fn from_str(hand: &str) -> Result<Self> {
        let words = hand.split(|gap: char| gap == ',' || gap.is_whitespace()).filter(|word| !word.is_empty());
        let (size, fewest, most) = (words.clone().count(), HAND_SIZES.start(), HAND_SIZES.end());
        let names: Vec<CardName> = words.take(*most).map(whole_name).collect::<Result<_>>()?;
        ensure!(HAND_SIZES.contains(&size), "a hand has {fewest} to {most} cards, not {size}");

        let mut taken = Vec::new();
        for card in names.iter().filter_map(|name| Some(Card { value: name.value, suit: name.suit? })) {
            ensure!(!taken.contains(&card), "a deck has only one {card}");
            taken.push(card);
        }
        let cards = names.into_iter().map(|CardName { value, suit }| match suit {
            Some(suit) => Ok(Card { value, suit }),
            None => {
                let card = free_cards(value, &taken).next();
                taken.extend(card);
                card.ok_or_else(|| bad_input!("a deck has only four cards of value {value}"))
            }
        });
        Ok(Self(cards.collect::<Result<_>>()?))
    }
}

fn whole_name(word: &str) -> Result<CardName> {
    match all_consuming(CardName::parse).parse(word.as_bytes()) {
        Ok((_, name)) if name.value > 0 => Ok(name),
        _ => Err(bad_input!(
            "\"{}\" is not a card: write a rank (A 2-10 J Q K) with or without a suit (C D H S), or a value (1-13)",
            text::excerpt(word)
        )),
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0[0])?;
        self.0[1..].iter().try_for_each(|card| write!(formatter, " {card}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_is_read_as_people_type_it() {
        for (typed, clean) in [
            ("5C 10S 9C 4H", "5C 10S 9C 4H"),
            (" 5c,10s , jd\tah ", "5C 10S JD AH"),
            ("3 3 8 8", "3C 3D 8C 8D"),
            ("1 11 q 13", "AC JC QC KC"),
            ("3 3C 3 3H", "3D 3C 3S 3H"),
        ] {
            assert_eq!(typed.parse::<Hand>().unwrap().to_string(), clean);
        }
    }

    #[test]
    fn a_bad_hand_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("", "2 to 7 cards, not 0"),
            ("5", "not 1"),
            ("1 2 3 4 5 6 7 8", "not 8"),
            ("5C 5c", "only one 5C"),
            ("5 5 5 5S 5", "only four cards of value 5"),
            ("0 1", "\"0\" is not a card"),
            ("14 1", "\"14\" is not a card"),
            ("261 1", "\"261\" is not a card"),
            ("5X 1", "\"5X\" is not a card"),
            ("3388", "\"3388\" is not a card"),
        ] {
            let error = typed.parse::<Hand>().unwrap_err().to_string();
            assert!(error.contains(cause), "{typed}: {error}");
        }
    }
}
