//! The reference contestant of 24. Like any other contestant, it knows only what the protocol tells it.

use super::hand::Hand;
use super::rules::{Find, Rules};
use super::solver::Solutions;
use crate::base::error::{Context, Result};
use crate::games::protocol::Wire;

pub fn play(wire: &mut Wire) -> Result<()> {
    let fields = wire.expect("RULES")?;
    let rules = Rules { target: fields.get(0)?, find: fields.get(1)? };
    wire.expect("ROUNDS")?;
    while wire.next_round()? {
        // The first field is the number of cards.
        let cards = wire.expect("HAND")?.0.into_iter().skip(1).collect::<Vec<_>>().join(" ");
        let hand: Hand = cards.parse().context("the referee sent a bad hand")?;
        let solutions = Solutions::new(&hand, rules);
        // No guess depends on an answer, so all go out before any answer is read.
        solutions.iter().try_for_each(|solution| wire.guess(solution))?;
        if rules.find == Find::All || solutions.count() == 0 {
            wire.pass()?;
        }
        for _ in 0..solutions.count() {
            wire.line()?;
        }
    }
    Ok(())
}
