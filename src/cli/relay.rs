//! `referee relay FOLDER`: the solver that `play` and `replay` start. Users do not call it.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::PathBuf;

use super::Status;
use crate::base::error::Result;
use crate::diagnose::relay;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    folder: PathBuf,
    /// What a problem passes to its solver, which a relay does not need
    #[arg(id = "arguments")]
    _arguments: Vec<OsString>,
}

pub fn run(options: &Options) -> Result<Status> {
    let is_clean = relay::serve(&options.folder, BufReader::new(io::stdin()), io::stdout(), io::stderr())?;
    Ok(if is_clean { Status::Passed } else { Status::Failed })
}
