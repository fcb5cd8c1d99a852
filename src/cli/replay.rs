//! `referee replay FILE`.

use std::fs::File;
use std::path::PathBuf;

use super::output::{self, OutputOptions};
use super::{Status, values};
use crate::base::error::{Context, Result};
use crate::base::text::shown_path;
use crate::diagnose::replay;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// A transcript, from --transcript or a grade folder
    file: PathBuf,
    /// Exit with 0 for AC or PA at or over this score, and only then
    #[arg(long, value_name = "X", value_parser = values::score)]
    min_score: Option<f64>,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    let path = shown_path(&options.file);
    let file = File::open(&options.file).with_context(|| format!("cannot read {path}"))?;
    let reporter = options.output.claim(&mut options.output.outputs(false, |outputs| outputs.reads(&options.file)))?;
    let run = replay(file).context(path)?;
    let status = output::status_of(&run.submissions[0], options.min_score);
    reporter.write(&run)?;
    Ok(status)
}
