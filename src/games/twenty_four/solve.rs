//! `referee solve 24`.

use std::io::Write;

use super::hand::Hand;
use super::rules::Rules;
use super::solver::Solutions;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Options {
    /// The cards, such as "5C 10S 9C 4H" or "3 3 8 8"
    #[arg(long, value_name = "CARDS")]
    hand: Hand,
    #[command(flatten)]
    rules: Rules,
}

pub fn solve(Options { hand, rules }: &Options, output: &mut dyn Write) -> Result<()> {
    let solutions = Solutions::new(hand, *rules);
    if solutions.count() == 0 {
        writeln!(std::io::stderr(), "{hand} cannot make {}", rules.target)?;
    }
    Ok(solutions.simplest_first().try_for_each(|solution| writeln!(output, "{solution}"))?)
}
