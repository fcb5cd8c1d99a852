//! `referee report`: stored results, in any format.

use std::path::PathBuf;

use super::{Status, output};
use crate::error::Result;
use crate::report::Format;
use crate::report::saved;
use crate::results::{self, Saved};
use crate::store;
use crate::text::shown_path;

#[derive(clap::Args)]
pub struct Options {
    /// The --json output of runs or of grade, or grade folders; several make one ranking
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What to print on stdout
    #[arg(long, default_value = "text")]
    format: Format,
    /// Report only this member of a class, case by case
    #[arg(long, value_name = "NAME")]
    submission: Option<String>,
}

pub fn run(options: &Options) -> Result<Status> {
    let (folders, files): (Vec<_>, Vec<_>) = options.paths.iter().cloned().partition(|path| path.is_dir());
    let mut all = files.iter().map(|path| saved::read(path)).collect::<Result<Vec<_>>>()?;
    if let Some(first) = folders.first() {
        all.push(Saved { origin: shown_path(first), document: store::read(&folders)? });
    }
    let mut document = results::merge(all)?;
    if let Some(name) = &options.submission {
        document = saved::select(document, name)?;
    }
    output::print(options.format, &document)?;
    Ok(Status::Passed)
}
