//! How an interactor is started and wired, as its convention and its placeholders say.

use std::ffi::OsString;
use std::fs;

use super::files::Files;
use super::{Convention, Pattern, Placeholder, UNWRITABLE};
use crate::base::error::{OrMachine, Result};
use crate::play::wiring::{Fifos, StandIns, Stdio, Wiring};
use crate::process::{NativeTree, STANDARD_STREAM_PATHS};

/// How an interactor is started, and how its verdict is read.
#[derive(Clone)]
pub struct JudgeOptions {
    pub convention: Convention,
    /// The words of its command from the first placeholder on. If there are any, the convention adds no arguments.
    pub template: Vec<OsString>,
    pub accept: Option<Pattern>,
    pub score: Option<Pattern>,
    /// The number of seats of a CMS manager.
    pub processes: usize,
    /// Whether each seat of a CMS manager is given the paths to read from and to write to.
    pub has_fifo_arguments: bool,
    /// Whether it runs in a scratch folder, and not in the user's working folder.
    pub has_own_folder: bool,
}

/// What an interactor is started with, beside its own command.
pub(super) struct Connection<'keeper> {
    pub arguments: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// All of its stdin, unless the wiring uses that.
    pub stdin: Option<Vec<u8>>,
    pub wiring: Box<dyn Wiring<NativeTree<'keeper>>>,
}

impl JudgeOptions {
    pub fn new(convention: Convention) -> Self {
        // A CMS manager reads and writes files in its working folder.
        let has_own_folder = convention.traits().uses_fifos();
        Self {
            convention,
            template: Vec::new(),
            accept: None,
            score: None,
            processes: 1,
            has_fifo_arguments: false,
            has_own_folder,
        }
    }

    pub fn has(&self, placeholder: Placeholder) -> bool {
        self.template.iter().any(|word| placeholder.is_in(word))
    }

    /// Whether the judge starts the solver itself.
    pub(super) fn starts_solver(&self) -> bool {
        self.convention.traits().starts_solver() || self.has(Placeholder::Solver)
    }

    /// The arguments of every seat, which come before those that the wiring gives it.
    pub(super) fn seat_arguments(&self) -> Vec<String> {
        STANDARD_STREAM_PATHS.filter(|_| self.has_fifo_arguments).into_iter().flatten().map(Into::into).collect()
    }

    pub(super) fn connect<'keeper>(&self, files: &Files) -> Result<Connection<'keeper>> {
        let test = || fs::read(files.input()).or_machine("cannot read the test");
        if self.convention.traits().uses_fifos() {
            // A manager may read its test from this file, as well as from stdin.
            fs::write(files.working_folder().join("input.txt"), test()?).or_machine(UNWRITABLE)?;
            let folder = files.new_wiring_folder().or_machine(UNWRITABLE)?;
            let (fifos, arguments) = Fifos::new(&folder, self.processes)?;
            return Ok(Connection { arguments, env: Vec::new(), stdin: Some(test()?), wiring: Box::new(fifos) });
        }
        if self.starts_solver() {
            let (stand_ins, command) = StandIns::new(&files.new_wiring_folder().or_machine(UNWRITABLE)?)?;
            let (arguments, wiring) = (self.arguments(files, command.word), Box::new(stand_ins));
            let stdin = if self.has(Placeholder::Input) { Vec::new() } else { test()? };
            return Ok(Connection { arguments, env: command.env, stdin: Some(stdin), wiring });
        }
        let arguments = self.arguments(files, OsString::new());
        Ok(Connection { arguments, env: Vec::new(), stdin: None, wiring: Box::new(Stdio) })
    }

    /// `solver` is the word that starts a stand-in.
    fn arguments(&self, files: &Files, solver: OsString) -> Vec<OsString> {
        if self.template.is_empty() {
            return self.convention.arguments(files, solver);
        }
        let value_of = |placeholder| match placeholder {
            Placeholder::Solver => solver.clone(),
            Placeholder::Input => files.input().into(),
            Placeholder::Answer => files.answer().into(),
            Placeholder::Output => files.output().into(),
        };
        self.template.iter().map(|word| Placeholder::fill_in(word, value_of)).collect()
    }
}
