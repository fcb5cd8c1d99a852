//! Turns the definitions of options into flags, and what was typed into [`Options`].

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

use crate::base::options::{Definition, Given, Options, Origin, Shape};
use crate::games::{GAMES, ROUNDS};
use crate::problem::spec::keys;

pub fn add(command: Command, heading: Option<&str>, definitions: &[Definition]) -> Command {
    let heading = heading.map(|heading| clap::builder::Str::from(heading.to_owned()));
    command.args(definitions.iter().map(|definition| match &heading {
        Some(heading) => flag(definition).help_heading(heading),
        None => flag(definition),
    }))
}

fn flag(definition: &Definition) -> Arg {
    let Definition { name, short, value_name, help, shape, choices, .. } = *definition;
    let flag = Arg::new(name).long(name).short(short).help(help);
    let flag = match shape {
        Shape::Flag => return flag.action(ArgAction::SetTrue),
        Shape::Single => flag.allow_negative_numbers(true),
        Shape::Path => flag.value_hint(ValueHint::AnyPath),
        Shape::Repeated | Shape::CommaSeparated => flag.action(ArgAction::Append),
    };
    let choice = |(name, meaning): (&'static str, &'static str)| match meaning {
        "" => PossibleValue::new(name),
        meaning => PossibleValue::new(name).help(meaning),
    };
    match choices() {
        none if none.is_empty() => flag.value_name(value_name).value_parser(value_parser!(OsString)),
        choices => {
            let parser = PossibleValuesParser::new(choices.into_iter().map(choice));
            flag.value_name(value_name).value_parser(parser).ignore_case(true)
        }
    }
}

pub fn typed<'a>(matches: &ArgMatches, definitions: impl IntoIterator<Item = &'a Definition>) -> Options {
    let mut options = Options::default();
    for &definition in definitions {
        if matches.value_source(definition.name) == Some(ValueSource::CommandLine) {
            let values = matches.get_raw(definition.name).into_iter().flatten().map(OsString::from).collect();
            options.insert(Given { definition, values, origin: Origin::CommandLine });
        }
    }
    options
}

/// Adds the options that choose the rounds of a game, with a heading for each game's own.
pub fn add_dealing(command: Command) -> Command {
    let command = add(add(command, Some("Cases"), &[ROUNDS.definition]), Some("Cases"), keys::OF_DICTIONARIES);
    GAMES.iter().fold(command, |command, game| add(command, Some(&format!("Game {}", game.name)), game.dealing.options))
}

/// The definitions of the options that [`add_dealing`] adds.
pub fn of_dealing() -> impl Iterator<Item = &'static Definition> {
    let own = GAMES.iter().flat_map(|game| game.dealing.options);
    keys::OF_DICTIONARIES.iter().chain([&ROUNDS.definition]).chain(own)
}

/// Makes a tuple struct of [`Options`] a group of flags, for `#[command(flatten)]`.
macro_rules! as_flags {
    ($group:ty, $add:expr, $definitions:expr) => {
        impl clap::Args for $group {
            fn augment_args(command: clap::Command) -> clap::Command {
                $add(command)
            }

            fn augment_args_for_update(command: clap::Command) -> clap::Command {
                $add(command)
            }
        }

        impl clap::FromArgMatches for $group {
            fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
                Ok(Self(super::flags::typed(matches, $definitions)))
            }

            fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
                Self::from_arg_matches(matches).map(|group| *self = group)
            }
        }
    };
}
pub(super) use as_flags;
