//! Runs a tool to its end within limits: a compiler, a checker, a package's grader or generator, or `gcc --version`.
//!
//! [`run_tool`] is the only way to do that. A program that is talked to while it runs is a [`super::Child`] instead.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::backend::Sampler;
use super::meter::Meter;
use super::sandbox::Policy;
use super::{Exit, Launch, Launcher, Limits, MAX_FILE_SIZE, Role, StopReason, check_interrupt, scratch};
use crate::base::error::Result;
use crate::base::text::MIB;

/// The memory limit of a [`Job`], which is 2 GiB.
pub const MAX_MEMORY_KIB: u64 = 2 << 20;
const MAX_THREADS: usize = 2048;
// These two limits hold for the folders that a sandboxed tool may write to, and for the folder of `run_writing_in`.
const MAX_WRITTEN: u64 = 2048 * MIB;
const MAX_FILES: u64 = 50_000;
const KEPT_OUTPUT: u64 = 64 << 10;
const KEPT_STDERR: u64 = 256 << 10;
const CHECK_EVERY: Duration = Duration::from_millis(75);
/// A compiler may keep this many cores busy until its time limit.
const CORES: u32 = 4;

/// A command of a build.
#[derive(Default)]
pub struct Job {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub directory: Option<PathBuf>,
    pub time_limit: Duration,
    pub sandbox: Option<Policy>,
}

pub struct Finished {
    pub exit: Exit,
    /// The limit that it went over, worded to follow "it", as in "took more than 30s".
    pub excess: Option<String>,
    /// The beginning of its stdout, or of the whole log with [`Streams::Log`].
    pub output: Vec<u8>,
    /// The end of its stderr. Empty with [`Streams::Log`].
    pub stderr: Vec<u8>,
}

/// What a tool reads, and how its output is kept.
#[derive(Clone, Copy)]
pub enum Streams<'a> {
    /// It gets no input. Its stdout and stderr are kept together, in the order in which it wrote them.
    Log,
    /// Its stdout and stderr are kept apart.
    Separate { input: &'a [u8] },
    /// It gets no input, and all of its stdout goes to this file, which must be open for reading too.
    ToFile(&'a File),
}

impl Job {
    pub fn into_launch(self) -> Launch {
        let Self { argv, env, directory, time_limit, sandbox } = self;
        let limits = Limits { cpu: CORES * time_limit, wall: time_limit, memory_kib: MAX_MEMORY_KIB };
        Launch { role: Role::Tool, argv, env, directory: directory.map(Into::into), limits, sandbox }
    }
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.excess.is_none()
    }
}

/// Calls [`run_tool`] for a command of a build.
pub fn run(launcher: &mut Launcher, job: Job) -> Result<Finished> {
    run_tool(launcher, job.into_launch(), Streams::Log)
}

/// Like [`run_tool`], for a job that writes many files, such as a generator of tests. The job is ended if
/// `folder` grows too large.
pub fn run_writing_in(launcher: &mut Launcher, job: Job, folder: &Path) -> Result<Finished> {
    run_watching(launcher, job.into_launch(), Streams::Separate { input: b"" }, &[folder.into()])
}

/// Runs a tool until it ends or goes over a limit. No process of it is left when this returns `Ok`. After an error,
/// its processes end when the launcher is dropped.
pub fn run_tool(launcher: &mut Launcher, launch: Launch, streams: Streams) -> Result<Finished> {
    let writable = launch.sandbox.as_ref().map(|policy| policy.writable.clone()).unwrap_or_default();
    run_watching(launcher, launch, streams, &writable)
}

fn run_watching(launcher: &mut Launcher, launch: Launch, streams: Streams, writable: &[PathBuf]) -> Result<Finished> {
    // With files in place of pipes, nothing has to be read or written while the tool runs.
    let (input, mut stdout, stderr) = match streams {
        Streams::Log => (None, tempfile::tempfile()?, None),
        Streams::Separate { input } => {
            let input = (!input.is_empty()).then(|| file_with(input)).transpose()?;
            (input, tempfile::tempfile()?, Some(tempfile::tempfile()?))
        }
        Streams::ToFile(file) => (None, file.try_clone()?, Some(tempfile::tempfile()?)),
    };
    let outputs = [&stdout, stderr.as_ref().unwrap_or(&stdout)];
    let limits = launch.limits;
    let sampler = launcher.start_on_files(launch, input, outputs)?;

    let excess = watch(launcher, sampler, limits, writable, outputs)?;
    if excess.is_some() {
        launcher.kill()?;
    }
    let exit = launcher.exit_report()?.exit;
    let mut output = Vec::new();
    stdout.rewind()?;
    stdout.take(KEPT_OUTPUT).read_to_end(&mut output)?;
    Ok(Finished { exit, excess, output, stderr: stderr.map(end_of).transpose()?.unwrap_or_default() })
}

fn file_with(content: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

fn end_of(mut file: File) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(KEPT_STDERR)))?;
    file.take(KEPT_STDERR).read_to_end(&mut end)?;
    Ok(end)
}

/// Waits until the tool ends, or else says which limit it is over.
fn watch(
    launcher: &Launcher,
    mut sampler: Sampler,
    limits: Limits,
    writable: &[PathBuf],
    outputs: [&File; 2],
) -> Result<Option<String>> {
    let mut meter = Meter::new(limits, CHECK_EVERY, Instant::now());
    loop {
        let has_ended = launcher.ends_within(CHECK_EVERY)?;
        check_interrupt()?;
        if has_ended {
            return Ok(None);
        }
        let began = Instant::now();
        let sample = sampler.sample(meter.memory_kib())?;
        let stop = meter.record(sample, began);
        meter.schedule(began, Instant::now());
        return Ok(Some(if stop == Some(StopReason::Memory) {
            format!("used more than {} MiB of memory", limits.memory_kib >> 10)
        } else if stop.is_some() || meter.wall_time() > limits.wall {
            format!("took more than {}", humantime::format_duration(limits.wall))
        } else if sample.threads > MAX_THREADS {
            format!("ran more than {MAX_THREADS} processes and threads")
        } else if writable.iter().any(|folder| scratch::holds_more_than(folder, MAX_WRITTEN, MAX_FILES)) {
            format!("wrote more than {} MiB or {MAX_FILES} files", MAX_WRITTEN / MIB)
        } else if outputs.iter().any(|file| file.metadata().is_ok_and(|found| found.len() > MAX_FILE_SIZE)) {
            format!("printed more than {} MiB", MAX_FILE_SIZE / MIB)
        } else {
            continue;
        }));
    }
}
