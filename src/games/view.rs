//! What a game gives the report page.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::share::RoundTally;
use crate::results::{CaseResult, RoundResult, Settings};

/// How a game's rounds are shown.
pub trait View {
    /// JavaScript that registers the game in the page's `views`. It gives a round's `label`, `summary`, `loss` and
    /// `draw`, perhaps a `remark` on its score, and the `distribution` of many rounds with its `caption`.
    fn script(&self) -> &'static str;

    /// Explanations of the game's figures, for those whose names are not self-explanatory.
    fn meanings(&self) -> &'static [(&'static str, &'static str)];

    /// Packs one round as the JSON that the script reads.
    fn pack(&mut self, round: &RoundResult, context: CaseContext, pool: &mut ValuePool) -> serde_json::Result<Value>;
}

/// The case that a round belongs to.
#[derive(Clone, Copy)]
pub struct CaseContext<'a> {
    pub case: &'a CaseResult,
    /// The settings of its part or problem, if the results have them.
    pub settings: Option<&'a Settings>,
}

pub const TALLY_MEANINGS: &[(&str, &str)] = &[
    ("available", "points of perfect play; a case scores the mean of its rounds' shares of them"),
    ("misses", "rejected guesses, each of which cancels a point"),
];

/// What `byShare` in `elements.js` reads.
pub fn pack_tally(tally: &RoundTally) -> Value {
    let mut packed = json!(tally);
    packed["share"] = tally.share().min(1.0).into();
    packed
}

/// Stores each JSON value once. A class plays the same deals, so most of what its rounds hold repeats.
#[derive(Default)]
pub struct ValuePool(HashMap<String, usize>);

impl ValuePool {
    /// Adds a value unless it is there already, and returns its index in the final array.
    pub fn place(&mut self, value: &Value) -> usize {
        let next = self.0.len();
        *self.0.entry(value.to_string()).or_insert(next)
    }

    pub fn into_json(self) -> String {
        let mut values = vec![String::new(); self.0.len()];
        for (value, place) in self.0 {
            values[place] = value;
        }
        format!("[{}]", values.join(","))
    }
}
