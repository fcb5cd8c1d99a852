//! Any word that is no subcommand is taken for PROGRAM, and all that follows for its arguments. So a typing mistake
//! shows as an error about something else, and needs a hint.

use std::path::Path;

use clap::ArgMatches;

use super::whole_command_line;
use crate::base::error::Error;

/// Without one of these, or a `referee.toml`, a run has nothing to play.
const PROBLEM_OPTIONS: [&str; 3] = ["--game", "--problem", "--interactor"];

pub fn with_hint(error: Error, matches: &ArgMatches) -> Error {
    match (&error, hint(matches)) {
        (Error::Input(message) | Error::Program(message), Some(hint)) => {
            Error::Input(format!("{message}\nhint: {hint}"))
        }
        _ => error,
    }
}

fn hint(matches: &ArgMatches) -> Option<String> {
    let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
    let mut words = matches.try_get_raw("command").ok()??.map(|word| word.to_string_lossy());
    let program = words.next()?;
    let command_line = whole_command_line();
    let mut commands = command_line.get_subcommands().map(clap::Command::get_name);
    let meant = commands.find(|command| strsim::damerau_levenshtein(command, &program) <= 1);
    match meant.filter(|_| !Path::new(&*program).exists()) {
        Some(command) if command == program => {
            Some(format!("a command comes before its options: `referee {command} ...`"))
        }
        Some(command) => Some(format!("did you mean `referee {command}`?")),
        None => {
            let option =
                words.find(|word| PROBLEM_OPTIONS.iter().any(|option| word.split('=').next() == Some(option)))?;
            Some(format!("options go before the program; {option} was taken as an argument of {program}"))
        }
    }
}
