//! Packs a round for `view.js`.

use serde_json::{Value, json};

use super::round::{Guess, Round};
use crate::base::text::escaped;
use crate::games::view::{CaseContext, ValuePool, View};
use crate::results::RoundResult;

pub struct WordView;

impl View for WordView {
    fn script(&self) -> &'static str {
        include_str!("view.js")
    }

    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("words", "size of the dictionary"),
            ("total", "guesses in all rounds, with a penalty for each word not found"),
            ("par", "guesses that the textbook strategy needs, which scores 100"),
        ]
    }

    fn pack(&mut self, round: &RoundResult, context: CaseContext, _: &mut ValuePool) -> serde_json::Result<Value> {
        let Round { complete, secret, cost, guess_count, guesses } = round.read()?;
        let guesses: Value =
            guesses.iter().map(|Guess { guess, x, y, left }| json!([escaped(guess), x, y, left])).collect();
        let words = context.case.figures.get("words").and_then(Value::as_u64);
        Ok(json!({
            "complete": complete, "secret": escaped(secret), "cost": cost, "guess_count": guess_count,
            "words": words, "guesses": guesses,
        }))
    }
}
