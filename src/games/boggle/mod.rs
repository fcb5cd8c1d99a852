//! Boggle: find the words that paths of neighbouring tiles spell.
//!
//! `path` states the rule plainly, a word at a time. `search` finds all words of a board at once, over the trie of
//! `index`, and property tests hold the two equal.

mod board;
mod case;
mod contestant;
mod deal;
mod dice;
pub mod files;
mod index;
mod judge;
mod path;
mod play;
pub mod round;
mod rules;
mod search;
mod shortfall;
mod solve;
mod statement;
mod turn;

use std::io::Write;
use std::time::Duration;

use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::{Case, Dealer, Game, Request, Setup};
use crate::error::Result;
use crate::protocol::Wire;

pub struct Boggle;

impl Game for Boggle {
    fn name(&self) -> &'static str {
        "boggle"
    }

    fn has_dictionary(&self) -> bool {
        true
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs(5)
    }

    fn options(&self, command: Command) -> Command {
        deal::BoggleOptions::augment_args(command)
    }

    fn dealer(&self, request: &Request, options: &ArgMatches) -> Result<Box<dyn Dealer>> {
        Ok(Box::new(deal::BoggleDealer::new(
            request,
            &deal::BoggleOptions::from_arg_matches(options).expect("clap has checked them"),
        )?))
    }

    fn restore(&self, setup: &Setup) -> Result<Box<dyn Case>> {
        Ok(Box::new(case::BoggleCase::restore(setup)?))
    }

    fn contest(&self, wire: &mut Wire) -> Result<()> {
        contestant::contest(wire)
    }

    fn statement(&self) -> super::Statement {
        statement::STATEMENT
    }

    fn solve_options(&self, command: Command) -> Command {
        solve::SolveOptions::augment_args(command).about("List the words of a Boggle board, or score a file of boards")
    }

    fn solve(&self, options: &ArgMatches, output: &mut dyn Write) -> Result<()> {
        solve::solve(&solve::SolveOptions::from_arg_matches(options).expect("clap has checked them"), output)
    }
}
