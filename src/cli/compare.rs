//! `referee compare`: two programs on the same cases.

use std::ffi::OsString;
use std::path::Path;

use super::plan_options::{DEFAULT_SEED, PlanOptions};
use super::venue::Venue;
use super::{Status, output};
use crate::error::{Context, Result, bad_input, ensure};
use crate::process::check_interrupt;
use crate::results::first_unjudged;
use crate::run::{Contestant, RunOptions};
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
    plan: PlanOptions,
    /// Keep the programs from the user's files, the network and other processes
    #[arg(long)]
    sandbox: bool,
    /// Print one JSON document in place of the text
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let seed = options.plan.seed.unwrap_or(DEFAULT_SEED);
    let venue = options.plan.venue(seed, options.sandbox.then(Vec::new), comparison::default_cases)?;
    let a = contestant(&venue, &options.a).context("solver A")?;
    let b = contestant(&venue, &options.b).context("solver B")?;
    let play = |contestant| -> Result<_> {
        let run =
            crate::run::run(&venue.plan, contestant, &RunOptions { jobs: options.plan.jobs(), ..Default::default() })?;
        check_interrupt()?;
        Ok(run)
    };
    let (a, b) = (play(&a)?, play(&b)?);

    let comparison = comparison::compare(&a, &b);
    output::print_with(!options.json, |stdout| match options.json {
        true => Ok(report::write_json(&comparison, stdout)?),
        false => Ok(report::comparison::write(&comparison, stdout)?),
    })?;
    let has_referee_failed = first_unjudged(&a.cases).or(first_unjudged(&b.cases)).is_some();
    Ok(if has_referee_failed { Status::RefereeFailed } else { Status::Passed })
}

/// It is named by its whole command, as two often differ only in their arguments.
fn contestant(venue: &Venue, command: &str) -> Result<Contestant> {
    let contestant = if Path::new(command).exists() {
        venue.contestant(&[command.into()])?
    } else if command == "reference" {
        venue.reference()?
    } else {
        let words: Vec<OsString> = shell_words::split(command)
            .map_err(|error| bad_input!("{error}"))?
            .into_iter()
            .map(OsString::from)
            .collect();
        ensure!(!words.is_empty(), "the command is empty");
        venue.contestant(&words)?
    };
    Ok(Contestant { name: escaped(command), ..contestant })
}
