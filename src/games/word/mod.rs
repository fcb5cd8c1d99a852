//! The word game: find a secret word from the letters that each guess shares with it.
//!
//! The [`oracle`] answers guesses by the [`rules`], for the [`judge`] of a program and for a person at [`play`].

mod adversary;
mod case;
mod contestant;
mod deal;
mod exact;
mod judge;
mod lexicon;
mod oracle;
mod par;
mod play;
pub mod round;
pub mod rules;
mod solve;
mod statement;
mod strategy;
#[cfg(test)]
mod tests;
mod tree;

use std::time::Duration;

use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::{Case, Dealer, Game, Request, Setup};
use crate::error::Result;
use crate::protocol::Wire;

pub struct Word;

impl Game for Word {
    fn name(&self) -> &'static str {
        "word"
    }

    fn has_dictionary(&self) -> bool {
        true
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn options(&self, command: Command) -> Command {
        deal::Options::augment_args(command)
    }

    fn dealer(&self, request: &Request, options: &ArgMatches) -> Result<Box<dyn Dealer>> {
        Ok(Box::new(deal::WordDealer::new(
            request,
            &deal::Options::from_arg_matches(options).expect("clap has checked them"),
        )?))
    }

    fn restore(&self, setup: &Setup) -> Result<Box<dyn Case>> {
        Ok(Box::new(case::WordCase::restore(setup)?))
    }

    fn contest(&self, wire: &mut Wire) -> Result<()> {
        contestant::contest(wire)
    }

    fn statement(&self) -> super::Statement {
        statement::STATEMENT
    }

    fn solve_options(&self, command: Command) -> Command {
        solve::Options::augment_args(command)
    }

    fn solve(&self, options: &ArgMatches, output: &mut dyn std::io::Write) -> Result<()> {
        solve::solve(&solve::Options::from_arg_matches(options).expect("clap has checked them"), output)
    }
}
