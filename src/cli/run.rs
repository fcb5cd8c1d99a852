//! `referee --game G PROGRAM`: judges one program.

use std::ffi::OsString;
use std::path::PathBuf;

use super::output::{self, OutputOptions};
use super::plan_options::{DEFAULT_SEED, PlanOptions};
use super::{Status, values};
use crate::error::{Context, Result};
use crate::results::{CaseResult, Document};
use crate::run::RunOptions;
use crate::text::shown_path;
use crate::verdict::Verdict;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// An executable, a source file or a folder of sources, and its arguments
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, required_unless_present = "reference")]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments, num_args = 1..)]
    program: Vec<OsString>,
    #[command(flatten)]
    plan: PlanOptions,
    /// Judge the reference contestant in place of PROGRAM
    #[arg(long, conflicts_with = "program")]
    reference: bool,
    /// Keep the program from the user's files, the network and other processes
    #[arg(long)]
    sandbox: bool,
    /// Stop at the first case that is not AC; with --min-score, PA goes on
    #[arg(long)]
    fail_fast: bool,
    /// Exit with 0 for AC or PA at or over this score, and only then
    #[arg(long, value_name = "X", value_parser = values::score)]
    min_score: Option<f64>,
    #[command(flatten)]
    output: OutputOptions,
    /// Write a transcript of each case to this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    transcript: Option<PathBuf>,
    /// Show the dialogue on stderr as it happens, a case at a time unless -j is given
    #[arg(short, long, help_heading = "Output")]
    verbose: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let hidden = options.sandbox.then(|| options.transcript.iter().cloned().collect());
    let venue = options.plan.venue(options.plan.seed.unwrap_or(DEFAULT_SEED), hidden, |cases| cases)?;
    options.output.check()?;
    let contestant = if options.reference { venue.reference() } else { venue.contestant(&options.program) }?;
    if let Some(folder) = &options.transcript {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", shown_path(folder)))?;
    }
    let has_failed = |case: &CaseResult| {
        if options.min_score.is_some() { !case.verdict.is_scored() } else { case.verdict != Verdict::Ac }
    };
    let is_serial = venue.plan.cases.len() == 1 || (options.verbose && options.plan.jobs.is_none());
    let run_options = RunOptions {
        jobs: if is_serial { 1 } else { options.plan.jobs() },
        stops_run: options.fail_fast.then_some(&has_failed),
        transcripts: options.transcript.as_deref(),
        is_live: options.verbose,
    };
    let run = crate::run::run(&venue.plan, &contestant, &run_options)?;
    let status = output::status_of(&run, options.min_score);
    options.output.write(&Document::Run(run))?;
    Ok(status)
}
