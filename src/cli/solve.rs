//! `referee solve GAME`, which has a subcommand for each built-in game.

use std::io::{BufWriter, Write};

use clap::error::ErrorKind;
use clap::{ArgMatches, Command, FromArgMatches, Subcommand};

use super::{Status, flags};
use crate::base::error::Result;
use crate::base::options;
use crate::games::{self, GAMES, Game};

pub struct Options {
    game: &'static Game,
    typed: options::Options,
}

impl Subcommand for Options {
    fn augment_subcommands(command: Command) -> Command {
        let subcommand =
            |game: &&Game| flags::add(Command::new(game.name).about(game.solving.about), None, game.solving.options);
        command.subcommands(GAMES.iter().map(subcommand))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        games::named(name).is_some()
    }
}

impl FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let options = matches.subcommand().and_then(|(name, matches)| {
            games::named(name).map(|game| Self { game, typed: flags::typed(matches, game.solving.options) })
        });
        options.ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

pub fn run(options: &Options) -> Result<Status> {
    let mut output = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    options.typed.refuse_conflicts()?;
    (options.game.solving.solve)(&options.typed, &mut output)?;
    output.flush()?;
    Ok(Status::Passed)
}
