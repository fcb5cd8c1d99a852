//! A worker's means of starting process trees.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_NOT_ENOUGH_MEMORY, ERROR_NOT_ENOUGH_QUOTA,
    ERROR_OUTOFMEMORY, HANDLE,
};

use super::spawn::Spawned;
use super::{Sampler, files, wait_for_any};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::text::shown_path;
use crate::process::SCRATCH_PREFIX;
use crate::process::outcome::ExitReport;
use crate::process::{Launch, Scratch};

/// The errors that mean that the machine is short of resources, so that the program is not at fault.
const SHORTAGES: [u32; 5] = [
    ERROR_NOT_ENOUGH_MEMORY,
    ERROR_OUTOFMEMORY,
    ERROR_COMMITMENT_LIMIT,
    ERROR_NO_SYSTEM_RESOURCES,
    ERROR_NOT_ENOUGH_QUOTA,
];

/// Starts one process tree at a time. Drop it after any error: that kills what it started.
pub struct Launcher {
    running: Option<Spawned>,
}

/// This does nothing, because Windows needs no keepers.
pub struct EarlyKeeper(());

impl EarlyKeeper {
    pub fn fork() -> Self {
        Self(())
    }
}

impl Launcher {
    pub fn new() -> Result<Self> {
        Ok(Self { running: None })
    }

    /// There is no keeper here to be saved for the next launcher.
    pub fn leave_for_next(self) {}

    /// A fresh folder, by its real path.
    pub fn scratch(&self) -> Result<Scratch> {
        let made = tempfile::Builder::new().prefix(SCRATCH_PREFIX).rand_bytes(12).tempdir();
        let real = made.and_then(|folder| files::real_path(&folder.keep()));
        real.map(Scratch::adopt).or_machine("cannot make a scratch folder")
    }

    pub fn replace_scratch(&self, used: Scratch) -> Result<Scratch> {
        drop(used);
        self.scratch()
    }

    /// Starts a tree with these files as its stdin, stdout and stderr. Without the first, it has no input.
    pub(in crate::process) fn start_on_files(
        &mut self,
        launch: Launch,
        input: Option<File>,
        outputs: [&File; 2],
    ) -> Result<Sampler> {
        let input = input.map_or_else(Stdio::null, Stdio::from);
        self.start(&launch, [input, outputs[0].try_clone()?.into(), outputs[1].try_clone()?.into()])
    }

    /// Starts a tree on this stdin, stdout and stderr, and gives what measures it.
    pub(super) fn start(&mut self, launch: &Launch, streams: [Stdio; 3]) -> Result<Sampler> {
        assert!(launch.sandbox.is_none(), "the check of the sandbox always fails here");
        let spawned = Spawned::start(launch, streams).map_err(|error| not_started(launch, &error))?;
        Ok(self.running.insert(spawned).sampler())
    }

    /// The first process of the running tree, to wait for.
    pub(super) fn leader(&self) -> Option<HANDLE> {
        self.running.as_ref().map(Spawned::leader)
    }

    pub(in crate::process) fn ends_within(&self, time: Duration) -> Result<bool> {
        wait_for_any(self.leader().as_slice(), time).or_machine("cannot wait")
    }

    pub(in crate::process) fn kill(&self) -> Result<()> {
        self.running.iter().try_for_each(Spawned::kill).or_machine("cannot kill a program")
    }

    /// Kills what is left of the tree.
    pub(in crate::process) fn exit_report(&mut self) -> Result<ExitReport> {
        self.running.take().expect("a report follows a start").end().or_machine("cannot end a program")
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.running.take().map(Spawned::end);
    }
}

fn not_started(launch: &Launch, error: &io::Error) -> Error {
    let message = format!("{} cannot be started: {error}", shown_path(Path::new(&launch.argv[0])));
    match error.raw_os_error() {
        Some(code) if !SHORTAGES.contains(&(code as u32)) => launch.role.error(message),
        _ => Error::Machine(message),
    }
}
