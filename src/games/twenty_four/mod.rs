//! The game of 24: make a target from every card of a hand, with `+ - * /` and brackets.

mod attempt;
mod case;
mod contestant;
mod deal;
mod expression;
mod fingerprint;
mod hand;
mod judge;
mod play;
pub mod round;
mod rules;
mod solve;
mod solver;
mod statement;

use std::io::Write;
use std::time::Duration;

use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::{Case, Dealer, Game, Request, Setup};
use crate::error::Result;
use crate::protocol::Wire;

pub struct TwentyFour;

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
        deal::Options::augment_args(command)
    }

    fn dealer(&self, request: &Request, options: &ArgMatches) -> Result<Box<dyn Dealer>> {
        Ok(Box::new(deal::HandDealer::new(
            request,
            deal::Options::from_arg_matches(options).expect("clap has checked them"),
        )?))
    }

    fn restore(&self, setup: &Setup) -> Result<Box<dyn Case>> {
        Ok(Box::new(case::HandCase::restore(setup)?))
    }

    fn contest(&self, wire: &mut Wire) -> Result<()> {
        contestant::contest(wire)
    }

    fn statement(&self) -> super::Statement {
        statement::STATEMENT
    }

    fn solve_options(&self, command: Command) -> Command {
        solve::Options::augment_args(command).about("List the distinct solutions of a hand, simplest first")
    }

    fn solve(&self, options: &ArgMatches, output: &mut dyn Write) -> Result<()> {
        solve::solve(&solve::Options::from_arg_matches(options).expect("clap has checked them"), output)
    }
}
