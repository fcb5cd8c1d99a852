//! `referee compare`: two programs on the same cases.

use std::ffi::OsString;
use std::path::Path;

use super::problem_options::ProblemOptions;
use super::{Status, output};
use crate::engine::{Contestant, Engine};
use crate::error::{Context, Result, bad_input, ensure};
use crate::problem::DEFAULT_SEED;
use crate::process::check_interrupt;
use crate::text::escaped;
use crate::{comparison, report};

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("cases", |cases| cases.help("The number of cases [default: 10 times a run's, and at least 30]")))]
pub struct Options {
    /// A program, source file or folder with its arguments, in one pair of quotes; or the word "reference"
    #[arg(value_name = "CMD A", value_hint = clap::ValueHint::CommandString)]
    a: String,
    /// The one to compare it with
    #[arg(value_name = "CMD B", value_hint = clap::ValueHint::CommandString)]
    b: String,
    #[command(flatten)]
    problem: ProblemOptions,
    /// Keep the programs from the user's files, the network and other processes
    #[arg(long)]
    sandbox: bool,
    /// Print one JSON document in place of the text
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let environment =
        options.problem.environment(DEFAULT_SEED, options.sandbox.then(Vec::new), comparison::default_cases)?;
    let contestants = [contestant(&options.a).context("solver A")?, contestant(&options.b).context("solver B")?];
    let jobs = options.problem.jobs();
    let runs = Engine { environment: &environment, listener: &(), jobs, is_live: false, keeps_going: false }
        .judge(&contestants)?;
    check_interrupt()?;

    let conditions = environment.conditions(None);
    let comparison = comparison::compare(&conditions, &runs[0], &runs[1]);
    output::print_with(!options.json, |stdout| match options.json {
        true => Ok(report::write_json(&comparison, stdout)?),
        false => Ok(report::comparison::write(&comparison, stdout)?),
    })?;
    Ok(if runs.iter().all(|run| run.mark().is_some()) { Status::Passed } else { Status::RefereeFailed })
}

/// It is named by its whole command, as two often differ only in their arguments.
fn contestant(command: &str) -> Result<Contestant> {
    let contestant = if Path::new(command).exists() {
        Contestant::new(vec![command.into()])
    } else if command == "reference" {
        Contestant::reference()?
    } else {
        let words = shell_words::split(command).map_err(|error| bad_input!("{error}"))?;
        ensure!(!words.is_empty(), "the command is empty");
        Contestant::new(words.into_iter().map(OsString::from).collect())
    };
    Ok(Contestant { name: escaped(command), ..contestant })
}
