//! The shell with which `probing` finds out whether a layer can be put on a process.
//!
//! A keeper cannot start it: a keeper knows only the layer that was chosen, and does not report the system's own error,
//! which tells a missing feature from a passing shortage.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use crate::base::error::{OrMachine, Result, ensure};
use crate::process::check_interrupt;

const TIME_LIMIT: Duration = Duration::from_secs(20);
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);
const KEPT_OUTPUT: u64 = 64 << 10;

/// The shell is killed when this is dropped.
pub struct Running {
    child: Child,
    /// Its output goes to a file, so that nothing has to be read while it runs.
    log: File,
}

pub struct Ended {
    pub status: ExitStatus,
    /// The beginning of its stdout and stderr.
    pub output: Vec<u8>,
}

/// Call `catch_interrupts` first: wait-timeout crashes if SIGCHLD was inherited as ignored.
pub fn start(command: &mut Command) -> io::Result<Running> {
    let log = tempfile::tempfile()?;
    command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    Ok(Running { child: command.spawn()?, log })
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn finish(mut self) -> Result<Ended> {
        let deadline = Instant::now() + TIME_LIMIT;
        let status = loop {
            if let Some(status) = self.child.wait_timeout(INTERRUPT_CHECK).or_machine("cannot wait for a process")? {
                break status;
            }
            check_interrupt()?;
            ensure!(Instant::now() < deadline, "no answer in {}", humantime::format_duration(TIME_LIMIT));
        };
        let mut output = Vec::new();
        self.log.rewind()?;
        (&self.log).take(KEPT_OUTPUT).read_to_end(&mut output)?;
        Ok(Ended { status, output })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // After it has been reaped, its id may belong to another process, which must not be killed.
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
