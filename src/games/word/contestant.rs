//! The reference contestant's side of the word game.

use super::rules::{Answer, MAX_LETTERS};
use super::strategy::Strategy;
use crate::base::error::{Result, bad_input};
use crate::games::protocol::Wire;

/// Plays from the line after `GAME` to `FINISH`.
pub fn play(wire: &mut Wire) -> Result<()> {
    let dictionary = wire.dictionary(MAX_LETTERS)?;
    let rule = wire.expect("RULES")?.get(0)?;
    let rounds = wire.expect("ROUNDS")?.get(0)?;
    let mut strategy = Strategy::new(&dictionary, rule, rounds);
    while wire.next_round()? {
        play_round(wire, &mut strategy)?;
    }
    Ok(())
}

fn play_round(wire: &mut Wire, strategy: &mut Strategy) -> Result<()> {
    let mut position = Strategy::START;
    loop {
        wire.guess(strategy.guess(position))?;
        let result = wire.expect("RESULT")?;
        let answer = Answer { common: result.get(0)?, placed: result.get(1)?, correct: result.get::<u8>(2)? == 1 };
        if answer.correct {
            return Ok(());
        }
        let next = strategy.after(position, answer);
        position =
            next.ok_or_else(|| bad_input!("no word fits the referee's answers, the last being RESULT {answer}"))?;
    }
}
