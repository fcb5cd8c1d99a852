//! `referee solve 24`.

use std::io::Write;

use super::hand::Hand;
use super::rules::{FIND, Rules, TARGET};
use super::solver::Solutions;
use crate::base::error::{Context, Result};
use crate::base::options::{Definition, Key, Options, from_str};

const HAND: Key<Hand> = Key::new("hand", "CARDS", "The cards, such as \"5C 10S 9C 4H\" or \"3 3 8 8\"", from_str);
pub const OPTIONS: &[Definition] = &[HAND.definition, TARGET.definition, FIND.definition];

pub fn solve(options: &Options, output: &mut dyn Write) -> Result<()> {
    let (hand, rules) = (options.get(&HAND)?.context("give --hand CARDS")?, Rules::new(options)?);
    let solutions = Solutions::new(&hand, rules);
    if solutions.count() == 0 {
        log::info!("{hand} cannot make {}", rules.target);
    }
    Ok(solutions.simplest_first().try_for_each(|solution| writeln!(output, "{solution}"))?)
}
