//! Where contestants play.

use std::ffi::OsString;
use std::path::Path;

use crate::error::{Context, Result};
use crate::process::EarlyKeeper;
use crate::program::Builder;
use crate::run::{Contestant, Plan};
use crate::text::shown_path;

/// A plan, and what builds the programs that play it.
pub struct Venue {
    pub plan: Plan,
    pub builder: Builder,
    pub _keeper: EarlyKeeper,
}

impl Venue {
    /// Builds PROGRAM if it is source. It is named after its last word that is a file, or else its first.
    pub fn contestant(&self, command: &[OsString]) -> Result<Contestant> {
        let file = command.iter().map(Path::new).rfind(|path| path.is_file()).unwrap_or(Path::new(&command[0]));
        let name = shown_path(file.file_stem().map_or(file, Path::new));
        Ok(Contestant::new(name, command, self.builder.prepare(command)?, &self.builder))
    }

    pub fn reference(&self) -> Result<Contestant> {
        let program = std::env::current_exe().context("cannot find the referee's own program")?;
        let contestant = self.contestant(&[program.into(), "contestant".into()])?;
        Ok(Contestant { name: "reference".into(), command: "--reference".into(), ..contestant })
    }
}
