//! Runs a compiler or a like command to its end, within limits.

use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::{Pid, Resource, Rlimit, Signal, getpid, getrlimit, kill_process_group, setrlimit};
use wait_timeout::ChildExt;

use super::sandbox::{self, Policy};
use super::{Interrupted, os, scratch};
use crate::text::MIB;

pub const MAX_FILE_SIZE: u64 = 256 * MIB;
const MAX_MEMORY: u64 = 2048 * MIB;
const MAX_THREADS: u64 = 2048;
// These two hold in the sandbox only.
const MAX_WRITTEN: u64 = 2048 * MIB;
const MAX_FILES: u64 = 50_000;
const KEPT_OUTPUT: u64 = 64 * 1024;
const CHECK_EVERY: Duration = Duration::from_millis(100);

pub enum Ending {
    Exited(ExitStatus),
    /// We ended it; the text completes "it ...".
    Stopped(String),
}

pub struct Finished {
    pub ending: Ending,
    /// The beginning of its stdout and stderr.
    pub output: Vec<u8>,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }
}

/// Runs `command`, then ends every process of its group.
pub fn run(mut command: Command, time_limit: Duration, policy: Option<&Policy>) -> Result<Finished> {
    // A file, unlike a pipe, needs no draining and no end.
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).process_group(0);
    let referee = getpid();
    let limit = move || {
        // These two also end a compiler whose referee was killed.
        os::die_with(referee)?;
        lower_limit(Resource::Cpu, 4 * time_limit.as_secs() + 1)?;
        // Unlike the address space, this leaves out what Java and Go only reserve.
        #[cfg(target_os = "linux")]
        lower_limit(Resource::Data, MAX_MEMORY)?;
        lower_limit(Resource::Fsize, MAX_FILE_SIZE)?;
        lower_limit(Resource::Core, 0)
    };
    // SAFETY: `limit` only makes system calls.
    unsafe { command.pre_exec(limit) };
    if let Some(policy) = policy {
        sandbox::confine(policy, &mut command)?;
    }
    let mut child = command.spawn()?;
    let ending = watch(&mut child, time_limit, policy.map_or(&[], |policy| &policy.writable));
    // This fails when the group is empty already.
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    child.wait()?;
    let mut output = Vec::new();
    log.rewind()?;
    log.take(KEPT_OUTPUT).read_to_end(&mut output)?;
    Ok(Finished { ending: ending?, output })
}

fn watch(child: &mut Child, time_limit: Duration, writable: &[PathBuf]) -> Result<Ending> {
    let started = Instant::now();
    loop {
        let status = child.wait_timeout(CHECK_EVERY)?;
        Interrupted::check()?;
        if let Some(status) = status {
            return Ok(Ending::Exited(status));
        }
        let (threads, memory) = os::group_size(Pid::from_child(child));
        let excess = if started.elapsed() >= time_limit {
            format!("took more than {}", humantime::format_duration(time_limit))
        } else if memory > MAX_MEMORY {
            format!("used more than {} MiB of memory", MAX_MEMORY / MIB)
        } else if threads > MAX_THREADS {
            format!("ran more than {MAX_THREADS} processes and threads")
        } else if writable.iter().any(|folder| scratch::holds_more_than(folder, MAX_WRITTEN, MAX_FILES)) {
            format!("wrote more than {} MiB or {MAX_FILES} files", MAX_WRITTEN / MIB)
        } else {
            continue;
        };
        return Ok(Ending::Stopped(excess));
    }
}

/// Lowers a limit of the calling process for good, unless it is lower already.
pub(super) fn lower_limit(resource: Resource, most: u64) -> io::Result<()> {
    let Rlimit { current, maximum } = getrlimit(resource);
    let lowered = |limit: Option<u64>| Some(limit.map_or(most, |limit| limit.min(most)));
    Ok(setrlimit(resource, Rlimit { current: lowered(current), maximum: lowered(maximum) })?)
}
