//! A contestant, as the user names it.

use std::ffi::OsString;
use std::path::Path;

use crate::base::error::{OrMachine, Result};
use crate::base::text::shown_path;
use crate::process::{self, shell};

/// A program to be judged.
#[derive(Clone)]
pub struct Contestant {
    pub name: String,
    /// PROGRAM and its arguments.
    pub command: Vec<OsString>,
    /// How the user names it, quoted for a shell.
    pub typed: String,
    /// The file that the teacher has chosen to start. It comes before the problem's `main`.
    pub main: Option<String>,
    /// In a class: what its files must match, or why they could not be unpacked.
    pub fingerprint: Option<Result<String>>,
}

impl Contestant {
    /// It is named after its last word that is a file, or else its first.
    pub fn new(command: Vec<OsString>) -> Self {
        let file = command.iter().map(Path::new).rfind(|path| path.is_file()).unwrap_or(Path::new(&command[0]));
        let name = shown_path(file.file_stem().map_or(file, Path::new));
        let separator = command[0].as_encoded_bytes().starts_with(b"-").then_some("--".into());
        let typed = shell::join(separator.into_iter().chain(command.iter().map(|word| word.to_string_lossy())));
        Self { name, command, typed, main: None, fingerprint: None }
    }

    pub fn reference() -> Result<Self> {
        let program = process::own_program().or_machine("cannot find the referee's own program")?;
        Ok(Self {
            name: "reference".into(),
            command: vec![program.into(), "contestant".into()],
            typed: "--reference".into(),
            main: None,
            fingerprint: None,
        })
    }
}
