//! Parses the values of options, and checks their ranges.

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use crate::games::{self, Game};

pub fn game() -> impl TypedValueParser<Value = &'static Game> {
    PossibleValuesParser::new(games::GAMES.iter().map(|game| game.name))
        .map(|name| games::named(&name).expect("it is a possible value"))
}

pub fn count_up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub fn score(value: &str) -> Result<f64, String> {
    value.parse().ok().filter(|score: &f64| score.is_finite()).ok_or("expected a number".into())
}
