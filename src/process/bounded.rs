//! Runs a compiler or a like command to its end, within limits.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::backend::Sampler;
use super::meter::Meter;
use super::sandbox::Policy;
use super::{Exit, Launch, Launcher, Limits, Role, StopReason, check_interrupt, scratch};
use crate::base::error::Result;
use crate::base::text::MIB;

pub(super) const MAX_MEMORY_KIB: u64 = 2 << 20;
const MAX_THREADS: usize = 2048;
// These two hold in the sandbox only.
const MAX_WRITTEN: u64 = 2048 * MIB;
const MAX_FILES: u64 = 50_000;
const KEPT_OUTPUT: u64 = 64 << 10;
const CHECK_EVERY: Duration = Duration::from_millis(75);
/// A compiler may keep this many cores busy until its time limit.
const CORES: u32 = 4;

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
    /// Why we ended it, as the rest of a sentence that starts with "it".
    pub excess: Option<String>,
    /// The beginning of its stdout and stderr.
    pub output: Vec<u8>,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.excess.is_none()
    }
}

/// No process of the job is left when this returns, or, after an error, when the launcher is dropped.
pub fn run(launcher: &mut Launcher, job: Job) -> Result<Finished> {
    let Job { argv, env, directory, time_limit, sandbox } = job;
    // A file, unlike a pipe, needs no draining and no end.
    let mut log = tempfile::tempfile()?;
    let writable = sandbox.as_ref().map(|policy| policy.writable.clone()).unwrap_or_default();
    let limits = Limits { cpu: CORES * time_limit, wall: time_limit, memory_kib: MAX_MEMORY_KIB };
    let launch = Launch { role: Role::Tool, argv, env, directory: directory.map(Into::into), limits, sandbox };
    let sampler = launcher.start_logged(launch, &log)?;

    let excess = watch(launcher, sampler, limits, &writable)?;
    if excess.is_some() {
        launcher.kill()?;
    }
    let exit = launcher.exit_report()?.exit;
    let mut output = Vec::new();
    log.rewind()?;
    log.take(KEPT_OUTPUT).read_to_end(&mut output)?;
    Ok(Finished { exit, excess, output })
}

/// Waits until the job ends, or is over a limit.
fn watch(launcher: &Launcher, mut sampler: Sampler, limits: Limits, writable: &[PathBuf]) -> Result<Option<String>> {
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
        } else {
            continue;
        }));
    }
}
