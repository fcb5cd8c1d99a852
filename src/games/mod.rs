//! What a game is, and the registry of games.
//!
//! A [`Game`] makes a [`Dealer`] from its options, which deals [`GameCase`]s. Each play of a case has a [`Judge`].
//! What all games share (`GAME`, `DICT`, `ROUNDS`, `ROUND`, `PASS`, misses, `FINISH`) is in [`Match`].

pub mod boggle;
mod console;
mod dealing;
pub mod dictionary;
mod example;
mod flow;
mod listing;
mod marking;
pub mod protocol;
mod setup;
pub mod share;
pub mod starters;
mod statement;
pub mod twenty_four;
pub mod view;
pub mod word;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

pub use console::{Answer, Console, Terminal};
pub use dealing::{DICT, MAX_ROUNDS, Player, ROUNDS, Rounds, WORDS};
pub use example::Example;
pub use flow::{Deal, Match, Words};
pub use marking::Marking;
pub use setup::Setup;
pub use statement::Statement;
use view::View;

use crate::base::chance::Chance;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::options::{Definition, Given, Options};
use crate::games::dictionary::Dictionary;
use crate::games::protocol::Wire;
use crate::results::{Figures, RoundResult, Settings};

pub static GAMES: &[&Game] = &[&word::GAME, &boggle::GAME, &twenty_four::GAME];

pub use crate::results::INTERACTOR_GAME;

pub fn named(name: &str) -> Option<&'static Game> {
    GAMES.iter().copied().find(|game| game.name == name)
}

/// The threads of a `solve` command: one for each core, or fewer if `-j` says so.
fn threads(jobs: Option<NonZeroUsize>) -> NonZeroUsize {
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    jobs.map_or(cores, |jobs| jobs.min(cores))
}

/// Everything that the rest of the program needs of a game. Each game has one in [`GAMES`].
pub struct Game {
    /// The name, as in `--game` and on the `GAME` line.
    pub name: &'static str,
    /// What follows `GUESS`, for a message.
    pub guess_form: &'static str,
    pub dealing: Dealing,
    /// Restores a case from its [`GameCase::setup`] for `referee check`, which asks it for edge cases and shrinks it.
    pub example: fn(&Setup) -> Result<Box<dyn Example>>,
    /// Plays as the reference contestant, from the line after `GAME` to `FINISH`.
    pub reference: fn(&mut Wire) -> Result<()>,
    pub solving: Solving,
    pub marking: Marking,
    /// The game as a problem on another judge.
    pub statement: Statement,
    /// Shows its rounds on the report page.
    pub view: fn() -> Box<dyn View>,
}

/// How a game's cases are dealt and restored.
pub struct Dealing {
    /// The options that only this game has. No other game may have an option of the same name.
    pub options: &'static [Definition],
    /// Whether it also takes `--dict` and `--words`.
    pub has_dictionary: bool,
    /// The default CPU limit for up to 20 rounds.
    pub time_limit: Duration,
    /// Checks the options and loads the files that they name.
    pub dealer: fn(&Options, Player) -> Result<Box<dyn Dealer>>,
    /// The inverse of [`GameCase::setup`]. The setup comes from a file, so nothing in it is trusted.
    pub restore: fn(&Setup) -> Result<Box<dyn GameCase>>,
    /// The `referee.toml` that `referee init` writes.
    pub assignment: &'static str,
    pub contest: Contest,
}

/// What `referee init --contest` writes for this game.
pub struct Contest {
    /// Its `[[part]]` tables in `referee.toml`.
    pub parts: &'static str,
    /// The name and the content of each file that those name.
    pub files: &'static [(&'static str, &'static str)],
}

/// The game's part of `referee solve`: its help text, its options, and the function that runs it.
pub struct Solving {
    pub about: &'static str,
    pub options: &'static [Definition],
    /// The output is buffered stdout.
    pub solve: fn(&Options, &mut dyn std::io::Write) -> Result<()>,
}

pub trait Dealer: Send + Sync {
    /// The number of cases without `--cases`.
    fn default_cases(&self) -> usize;

    /// Deals case `index`, counted from 0. More cases reuse the default sizes, with new deals.
    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn GameCase>;

    /// Whether another seed would deal other cases.
    fn uses_seed(&self) -> bool;

    /// Everything besides the seed that decides what is dealt.
    fn settings(&self) -> Settings;
}

/// The rules and the rounds of one case. Dealing a case is cheap, because it is solved only when a judge needs that.
pub trait GameCase: Send + Sync {
    fn rounds(&self) -> usize;

    fn dictionary(&self) -> Option<&Arc<Dictionary>> {
        None
    }

    /// The fields of the `RULES` line before max-misses.
    fn rules(&self) -> String;

    /// How many misses a round allows without `--max-misses`.
    fn default_max_misses(&self) -> u64 {
        1000
    }

    /// Everything that [`Dealing::restore`] needs to make this case again.
    fn setup(&self) -> Setup;

    /// The option that gives exactly these rounds, such as `--board` with each board.
    fn rounds_as_option(&self) -> Option<Given>;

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
    fn guess(&mut self, guess: &[u8], output: &mut Vec<u8>) -> Result<GuessOutcome, Fault>;

    /// What the contestant could not see of the round in play, to be shown if it fails there.
    fn reveal(&self) -> Option<String> {
        None
    }

    /// Called once for every round that was started, however it ended.
    fn end_round(&mut self, ending: Ending);

    /// Scores the rounds that were started.
    fn scorecard(self: Box<Self>) -> Scorecard;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuessOutcome {
    /// The guess was accepted or was a repeat, and the round goes on.
    Allowed,
    Miss,
    EndsRound,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// A move ended it: `PASS`, or a guess that completed it.
    Played,
    /// A fault or the contestant's exit ended it, which also ends the case.
    BrokenOff,
}

/// A judge's score for one play, and the rounds behind it. The case's result adds the verdict and what the process
/// used.
#[derive(Debug, Default)]
pub struct Scorecard {
    pub score: f64,
    pub rounds: Vec<RoundResult>,
    pub figures: Figures,
    /// Why the play was not complete, although it was legal. If this is set, the verdict is PA.
    pub shortfall: Option<Fault>,
}
