//! Packs a round for `view.js`.

use serde_json::{Value, json};

use super::round::Round;
use super::rules::TARGET;
use crate::base::text::escaped;
use crate::games::view::{CaseContext, TALLY_MEANINGS, ValuePool, View, pack_tally};
use crate::results::RoundResult;

pub struct HandView;

impl View for HandView {
    fn script(&self) -> &'static str {
        include_str!("view.js")
    }

    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        TALLY_MEANINGS
    }

    fn pack(&mut self, round: &RoundResult, context: CaseContext, pool: &mut ValuePool) -> serde_json::Result<Value> {
        let Round { tally, hand, target, solutions, missed, rejected } = round.read()?;
        let rejected = rejected.iter().map(|rejection| json!([escaped(&rejection.guess), escaped(&rejection.reason)]));
        let mut packed = pack_tally(&tally);
        packed["hand"] = escaped(hand).into();
        packed["target"] = target.or_else(|| context.settings?.option(&TARGET)?.parse().ok()).into();
        packed["solutions"] = pool.place(&solutions.iter().map(escaped).collect()).into();
        packed["missed"] = pool.place(&missed.iter().map(escaped).collect()).into();
        packed["rejected"] = pool.place(&rejected.collect()).into();
        Ok(packed)
    }
}
