//! Packs a round for `word.js`.

use serde_json::{Value, json};

use super::{Pool, View};
use crate::games::word::round::{Guess, Round};
use crate::results::{CaseResult, RoundResult};
use crate::text::escaped;

pub struct Word;

impl View for Word {
    fn script(&self) -> &'static str {
        include_str!("word.js")
    }

    fn pack(&mut self, round: &RoundResult, case: &CaseResult, _: &mut Pool) -> serde_json::Result<Value> {
        let Round { complete, secret, cost, guesses } = round.read()?;
        let guesses: Value =
            guesses.iter().map(|Guess { guess, x, y, left }| json!([escaped(guess), x, y, left])).collect();
        let words = case.figures.get("words").and_then(Value::as_u64);
        Ok(json!({"complete": complete, "secret": escaped(secret), "cost": cost, "words": words, "guesses": guesses}))
    }
}
