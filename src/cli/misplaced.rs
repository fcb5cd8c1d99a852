//! Gives hints for two mistakes on the command line. The first word that is not an option or a subcommand is taken as
//! PROGRAM, and all later words as its arguments. So a mistyped subcommand causes a confusing error about a program,
//! and one of our options that comes after PROGRAM is passed to the solver.

use std::path::Path;

use clap::{Arg, ArgMatches};

use super::whole_command_line;
use crate::base::error::Error;

/// Prints a hint if any of PROGRAM's arguments is one of our own options, since the user probably meant it for us. A
/// `--` before PROGRAM or before the argument shows that it is intended, and silences the hint. A misplaced `--sandbox`
/// is an error, since the user believes that they are protected.
pub fn check_options(matches: &ArgMatches) -> Result<(), Error> {
    let command = command_of(matches);
    let Some((program, arguments)) = command.split_first() else { return Ok(()) };
    let has_dashes_before_program =
        crate::process::arguments().iter().rev().skip(command.len()).any(|word| word == "--");
    let arguments: Vec<&String> = arguments.iter().take_while(|word| *word != "--").collect();
    if has_dashes_before_program || !arguments.iter().any(|word| word.starts_with('-')) {
        return Ok(());
    }
    let mut ours = whole_command_line();
    ours.build();
    let ours = matches.subcommand_name().and_then(|name| ours.find_subcommand(name)).unwrap_or(&ours);
    let options = arguments.into_iter().filter(|word| ours.get_arguments().any(|option| is_option(word, option)));
    let options: Vec<&str> = options.filter_map(|word| word.split('=').next()).collect();
    let taken = match options.len() {
        0 => return Ok(()),
        1 => "was taken as an argument",
        _ => "were taken as arguments",
    };
    let names = options.join(" and ");
    let hint =
        format!("options go before the program; {names} {taken} of {program} (if you mean that, put -- before it)");
    if options.contains(&"--sandbox") {
        return Err(Error::Input(hint));
    }
    log::info!("hint: {hint}");
    Ok(())
}

/// A short option may be followed by a number, as in `-j4`. With other letters, as in `-verbose`, it is not ours.
fn is_option(word: &str, option: &Arg) -> bool {
    match word.strip_prefix("--") {
        Some(long) => option.get_long().is_some() && long.split('=').next() == option.get_long(),
        None => {
            let rest = option.get_short().and_then(|short| word.strip_prefix('-')?.strip_prefix(short));
            rest.is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))
        }
    }
}

/// PROGRAM and its arguments, if the command takes them.
fn command_of(matches: &ArgMatches) -> Vec<String> {
    let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
    let words = matches.try_get_raw("command").ok().flatten().into_iter().flatten();
    words.map(|word| word.to_string_lossy().into_owned()).collect()
}

/// Adds a hint to an error if PROGRAM is no file, and looks like the name of a subcommand.
pub fn with_hint(error: Error, matches: &ArgMatches) -> Error {
    match (&error, hint(matches)) {
        (Error::Input(message) | Error::Program(message), Some(hint)) => {
            Error::Input(format!("{message}\nhint: {hint}"))
        }
        _ => error,
    }
}

fn hint(matches: &ArgMatches) -> Option<String> {
    let program = command_of(matches).into_iter().next().filter(|program| !Path::new(program).exists())?;
    let command_line = whole_command_line();
    let mut commands = command_line.get_subcommands().filter(|it| !it.is_hide_set()).map(clap::Command::get_name);
    let meant = commands.find(|command| strsim::damerau_levenshtein(command, &program) <= 1)?;
    Some(match meant == program {
        true => format!("a command comes before its options: `referee {meant} ...`"),
        false => format!("did you mean `referee {meant}`?"),
    })
}
