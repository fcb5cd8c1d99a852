//! `referee completions` and `referee man`, both made from the definition of the command line.

use std::io::Write;
use std::path::PathBuf;

use clap_complete::Shell;

use super::{NAME, Status, help};
use crate::base::error::{Context, Result};
use crate::base::text::shown_path;

#[derive(clap::Args)]
#[group(skip)]
pub struct CompletionOptions {
    /// The shell that will read the script
    shell: Shell,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ManOptions {
    /// Write a page for each command to this folder, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(options: &CompletionOptions) -> Result<Status> {
    // The generator panics on an error in writing.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut help::for_manuals(), NAME, &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Status::Passed)
}

pub fn man(options: &ManOptions) -> Result<Status> {
    match &options.out {
        None => clap_mangen::Man::new(help::for_manuals()).render(&mut std::io::stdout().lock())?,
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(help::for_manuals(), folder))
            .with_context(|| format!("cannot write to {}", shown_path(folder)))?,
    }
    Ok(Status::Passed)
}
