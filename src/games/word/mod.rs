//! The word game: find a secret word from the letters that each guess shares with it.
//!
//! The [`keeper`] answers guesses by the [`rules`], for the [`judge`] of a program and for a person at [`play`].

mod adversary;
mod case;
mod deal;
mod judge;
mod keeper;
mod lexicon;
mod par;
mod play;
pub mod round;
mod rules;
#[cfg(test)]
mod tests;
mod tree;

use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::{Case, Dealer, Game, Request, Setup};
use crate::protocol::Wire;

pub struct Word;

impl Game for Word {
    fn name(&self) -> &'static str {
        "word"
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn options(&self, command: Command) -> Command {
        deal::Options::augment_args(command)
    }

    fn dealer(&self, request: &Request, options: &ArgMatches) -> Result<Box<dyn Dealer>> {
        Ok(Box::new(deal::WordDealer::new(request, &deal::Options::from_arg_matches(options)?)?))
    }

    fn restore(&self, setup: &Setup) -> Result<Box<dyn Case>> {
        Ok(Box::new(case::WordCase::restore(setup)?))
    }

    fn contest(&self, _wire: &mut Wire) -> Result<()> {
        anyhow::bail!("the word game has no reference contestant yet")
    }

    fn solve_options(&self, command: Command) -> Command {
        command
    }

    fn solve(&self, _options: &ArgMatches, _output: &mut dyn std::io::Write) -> Result<()> {
        anyhow::bail!("the word game has no solver yet")
    }
}
