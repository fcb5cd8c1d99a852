//! Writes the command that plays a case again. Every `again:` line is a [`Command`].
//!
//! The commands differ only in the options that say which case it is, and `options` finds those.

mod options;

use std::fmt;
use std::fs;
use std::path::Path;

use crate::base::text::escaped;
use crate::engine::{BuildMode, Builds, Contestant, Environment, Sandbox};
use crate::problem::Case;
use crate::process::shell;
use crate::results::CaseLimits;

use super::check::MadeCase;

/// `referee OPTIONS [--case NAME] PROGRAM`, which is safe to show and to paste into a shell.
pub struct Command {
    options: Vec<String>,
    case: Option<String>,
    /// PROGRAM and its arguments, quoted already.
    program: String,
}

impl fmt::Display for Command {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        let case = self.case.iter().flat_map(|name| ["--case".into(), name.clone()]);
        let options = shell::join(self.options.iter().cloned().chain(case));
        output.write_str(&escaped(format!("referee {options} {}", self.program)))
    }
}

/// Makes the commands for one contestant.
pub struct Repeat<'a> {
    pub environment: &'a Environment,
    pub contestant: &'a Contestant,
}

impl Repeat<'_> {
    /// The command that plays a case of the plan again on this machine.
    pub fn planned(&self, case: &Case) -> Command {
        self.here(options::as_typed(&self.environment.plan, case), Some(case.name.clone()))
    }

    /// The command that plays a case that `check` has made, on this machine. No seed deals that case, so options such
    /// as `--board` give its rounds.
    pub fn made(&self, case: &MadeCase) -> Command {
        let (options, name) = options::of_made_case(&self.environment.plan, case);
        self.here(options, name)
    }

    /// The command that plays a case on a student's machine, which lacks the teacher's `referee.toml`, paths and seed.
    /// `limits` are those that the case was played under. There is no such command for a problem with an interactor,
    /// which students do not have.
    pub fn anywhere(&self, case: &Case, limits: CaseLimits, builds: &Builds) -> Option<Command> {
        let (options, name) = options::standalone(&self.environment.plan, case, limits)?;
        Some(Command { options, case: Some(name), program: self.program_for_student(builds) })
    }

    /// Makes a command for this machine. It adds to `options` the flags that build and play the program in the same
    /// way: `--main`, `--languages`, `--sandbox` and `--debug`.
    fn here(&self, mut options: Vec<String>, case: Option<String>) -> Command {
        let Self { environment, contestant } = self;
        // `--main` holds for all parts, so it cannot stand for the teacher's choice if they start different files.
        if let Some(main) = contestant.main.as_ref().filter(|_| environment.starts_one_program()) {
            if let Some(at) = options.iter().position(|word| word == "--main") {
                options.drain(at..at + 2);
            }
            options.extend(["--main".into(), main.clone()]);
        }
        if let Some(file) = &environment.plan.spec.languages_file {
            options.extend(["--languages".into(), file.to_string_lossy().into()]);
        }
        if let Sandbox::On { .. } = environment.sandbox {
            options.push("--sandbox".into());
        }
        if environment.build_mode == BuildMode::Debug {
            options.push("--debug".into());
        }
        Command { options, case, program: contestant.typed.clone() }
    }

    /// PROGRAM, as seen from the folder that holds the student's files.
    fn program_for_student(&self, builds: &Builds) -> String {
        let path = Path::new(&self.contestant.command[0]);
        if self.contestant.command.len() > 1 || !path.exists() {
            return self.contestant.typed.clone();
        }
        let is_only_file = |file: &String| match fs::read_dir(path) {
            Ok(entries) => path.join(file).is_file() && entries.count() == 1 && !file.contains('/'),
            Err(_) => path.ends_with(file),
        };
        match builds.entry().map(|entry| entry.file).filter(is_only_file) {
            Some(file) if file.starts_with('-') => shell::quote(&format!("./{file}")).into(),
            Some(file) => shell::quote(&file).into(),
            None => ".".into(),
        }
    }
}
