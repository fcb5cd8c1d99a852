//! What a game is, and the registry of games.
//!
//! A [`Game`] makes a [`Dealer`] from its options, which deals [`Case`]s. Each play of a case has a [`Judge`].
//! What all games share (`GAME`, `DICT`, `ROUNDS`, `ROUND`, `PASS`, misses, `FINISH`) is in [`Match`].

pub mod boggle;
mod console;
mod flow;
mod request;
mod setup;
pub mod share;
mod statement;
pub mod twenty_four;
pub mod word;

use std::sync::Arc;
use std::time::Duration;

pub use console::Console;
pub use flow::{Deal, Match, Words};
pub use request::{MAX_ROUNDS, Request, Rounds, parse_round_count};
pub use setup::Setup;
pub use statement::Statement;

use crate::chance::Chance;
use crate::dictionary::Dictionary;
use crate::error::Result;
use crate::protocol::Wire;
use crate::results::{Figures, RoundResult};
use crate::verdict::Fault;

pub static GAMES: &[&dyn Game] = &[&word::Word, &boggle::Boggle, &twenty_four::TwentyFour];

/// What stands for the game in the results of someone else's problem.
pub const OUTSIDE: &str = "interactor";

pub fn named(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| game.name() == name)
}

pub trait Game: Sync {
    /// As in `--game` and on the `GAME` line.
    fn name(&self) -> &'static str;

    /// What follows `GUESS`, for a message.
    fn guess_form(&self) -> &'static str {
        "word"
    }

    /// Whether `--dict` is one of its options.
    fn has_dictionary(&self) -> bool {
        false
    }

    /// The default CPU limit for up to 20 rounds.
    fn time_limit(&self) -> Duration;

    /// Adds the options that only this game has, as a derived `clap::Args::augment_args` does. No other game may
    /// have an option of the same name.
    fn options(&self, command: clap::Command) -> clap::Command;

    /// Checks the options and loads the files that they name.
    fn dealer(&self, request: &Request, options: &clap::ArgMatches) -> Result<Box<dyn Dealer>>;

    /// The inverse of [`Case::setup`]. The setup comes from a file, so nothing in it is trusted.
    fn restore(&self, setup: &Setup) -> Result<Box<dyn Case>>;

    /// Plays as the reference contestant, from the line after `GAME` to `FINISH`.
    fn contest(&self, wire: &mut Wire) -> Result<()>;

    /// The game as a problem on another judge.
    fn statement(&self) -> Statement;

    /// Adds the description and options of `referee solve GAME`.
    fn solve_options(&self, command: clap::Command) -> clap::Command;

    /// Runs `referee solve GAME`. The output is buffered stdout.
    fn solve(&self, options: &clap::ArgMatches, output: &mut dyn std::io::Write) -> Result<()>;
}

pub trait Dealer: Send + Sync {
    /// The number of cases without `--cases`.
    fn default_cases(&self) -> usize;

    /// Deals case `index`, counted from 0. Past the default cases, their shapes repeat.
    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn Case>;
}

/// The rules and the rounds of one case. Dealing is cheap: solving waits until a judge needs it.
pub trait Case: Send + Sync {
    fn rounds(&self) -> usize;

    fn dictionary(&self) -> Option<&Arc<Dictionary>> {
        None
    }

    /// The fields of the `RULES` line before max-misses.
    fn rules(&self) -> String;

    fn default_max_misses(&self) -> u64 {
        1000
    }

    /// All that [`Game::restore`] needs to make this case again.
    fn setup(&self) -> Setup;

    fn judge(&self) -> Box<dyn Judge + '_>;

    /// Lets a person play one round, counted from 0.
    fn play(&self, round: usize, console: &mut Console) -> Result<()>;
}

/// Applies a game's rules to one contestant's guesses, without I/O or a clock.
pub trait Judge {
    /// Starts a round, counted from 0, and appends the lines that follow `ROUND k`. An error is the referee's
    /// own: the round cannot be judged, and does not start.
    fn start_round(&mut self, round: usize, output: &mut Vec<u8>) -> Result<()>;

    /// Judges the trimmed, non-empty text after `GUESS`, in any letter case, and appends the `RESULT` line.
    fn guess(&mut self, guess: &[u8], output: &mut Vec<u8>) -> Result<Ruling, Fault>;

    /// Called once for every round that was started, however it ended.
    fn end_round(&mut self);

    /// Scores the rounds that were started.
    fn scorecard(self: Box<Self>) -> Scorecard;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    /// Accepted or repeated; the round goes on.
    Allowed,
    Miss,
    EndsRound,
}

#[derive(Debug, Default)]
pub struct Scorecard {
    pub score: f64,
    pub rounds: Vec<RoundResult>,
    pub figures: Figures,
    /// Absent when every round is complete.
    pub shortfall: Option<Shortfall>,
}

/// Why legal play was not complete.
#[derive(Debug, Default)]
pub struct Shortfall {
    /// One line, such as `round 3: found 10 of 12 words`.
    pub message: String,
    /// A few lines on what was missed and what was rejected.
    pub details: Vec<String>,
    pub hint: String,
}
