//! The options of a command that judges one program.

use std::ffi::OsString;

use crate::base::error::Result;
use crate::base::text::escaped;
use crate::engine::Contestant;
use crate::results::SubmissionResult;

#[derive(clap::Args)]
#[group(skip)]
pub struct ProgramOptions {
    /// An executable, a source file or a folder of sources, and its arguments
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, required_unless_present = "reference")]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments, num_args = 1..)]
    pub command: Vec<OsString>,
    /// Judge the reference contestant in place of PROGRAM
    #[arg(long, conflicts_with = "command")]
    reference: bool,
    /// Keep the program from the user's files, the network and other processes
    #[arg(long)]
    pub sandbox: bool,
}

impl ProgramOptions {
    pub fn contestant(&self) -> Result<Contestant> {
        if self.reference { Contestant::reference() } else { Ok(Contestant::new(self.command.clone())) }
    }

    /// Adds the program's arguments to its result. The reference contestant is the referee itself, so its result names
    /// no file.
    pub fn describe(&self, run: SubmissionResult) -> SubmissionResult {
        if self.reference {
            return SubmissionResult { entry: None, language: None, ..run };
        }
        let arguments = self.command.iter().skip(1).map(|word| escaped(word.as_encoded_bytes())).collect();
        SubmissionResult { arguments, ..run }
    }
}
