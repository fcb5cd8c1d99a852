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
    /// The command as the user would type it, quoted for a shell.
    pub typed: String,
    /// The file that the teacher has chosen to start. It overrides the problem's `main`.
    pub main: Option<String>,
    pub owner: Owner,
}

/// Whose program it is. That decides what happens when it is unclear which file to run, and how paths are shown.
#[derive(Clone)]
pub enum Owner {
    /// The person who typed the command, and who can answer an error.
    User,
    /// A member of a class that is being graded.
    Student {
        /// The fingerprint that the student's files must still have when they are built, or an error that says why
        /// there are no files.
        fingerprint: Result<String>,
    },
}

impl Contestant {
    /// It is named after the last word of the command that is a file, or else after the first word.
    pub fn new(command: Vec<OsString>) -> Self {
        let file = command.iter().map(Path::new).rfind(|path| path.is_file()).unwrap_or(Path::new(&command[0]));
        let name = shown_path(file.file_stem().map_or(file, Path::new));
        let separator = command[0].as_encoded_bytes().starts_with(b"-").then_some("--".into());
        let typed = shell::join(separator.into_iter().chain(command.iter().map(|word| word.to_string_lossy())));
        Self { name, command, typed, main: None, owner: Owner::User }
    }

    pub fn is_student(&self) -> bool {
        matches!(self.owner, Owner::Student { .. })
    }

    /// Our own solver, which is this program started as `referee contestant`.
    pub fn reference() -> Result<Self> {
        let program = process::own_program().or_machine("cannot find the referee's own program")?;
        Ok(Self {
            name: "reference".into(),
            command: vec![program.into(), "contestant".into()],
            typed: "--reference".into(),
            main: None,
            owner: Owner::User,
        })
    }
}
