//! The game of 24: make a target from every card of a hand, with `+ - * /` and brackets.

mod contestant;
mod deal;
mod expression;
mod fingerprint;
mod hand;
mod judge;
mod play;
pub mod round;
mod rules;
mod solver;
mod statement;

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::{Case, Dealer, Game, Request, Setup};
use crate::protocol::Wire;
use deal::{HandCase, HandDealer, Options};
use hand::Hand;
use rules::Rules;
use solver::Solutions;

pub struct TwentyFour;

#[derive(Args)]
struct SolveOptions {
    /// The cards, such as "5C 10S 9C 4H" or "3 3 8 8"
    #[arg(long, value_name = "CARDS")]
    hand: Hand,
    #[command(flatten)]
    rules: Rules,
}

impl Game for TwentyFour {
    fn name(&self) -> &'static str {
        "24"
    }

    fn guess_form(&self) -> &'static str {
        "expression"
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs(5)
    }

    fn options(&self, command: Command) -> Command {
        Options::augment_args(command)
    }

    fn dealer(&self, request: &Request, options: &ArgMatches) -> Result<Box<dyn Dealer>> {
        Ok(Box::new(HandDealer::new(request, Options::from_arg_matches(options)?)?))
    }

    fn restore(&self, setup: &Setup) -> Result<Box<dyn Case>> {
        Ok(Box::new(HandCase::restore(setup)?))
    }

    fn contest(&self, wire: &mut Wire) -> Result<()> {
        contestant::contest(wire)
    }

    fn statement(&self) -> super::Statement {
        statement::STATEMENT
    }

    fn solve_options(&self, command: Command) -> Command {
        SolveOptions::augment_args(command).about("List the distinct solutions of a hand, simplest first")
    }

    fn solve(&self, options: &ArgMatches, output: &mut dyn Write) -> Result<()> {
        let SolveOptions { hand, rules } = SolveOptions::from_arg_matches(options)?;
        let solutions = Solutions::new(&hand, rules);
        if solutions.count() == 0 {
            writeln!(std::io::stderr(), "{hand} cannot make {}", rules.target)?;
        }
        Ok(solutions.simplest_first().try_for_each(|solution| writeln!(output, "{solution}"))?)
    }
}
