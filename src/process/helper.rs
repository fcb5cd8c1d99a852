//! Runs a short command of the machine's own, such as `gcc --version`, for a limited time and without a keeper.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::{backend, check_interrupt};
use crate::base::error::{OrMachine, Result, ensure};

const TIME_LIMIT: Duration = Duration::from_secs(20);
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);
const KEPT_OUTPUT: u64 = 64 << 10;

/// Killed when dropped, with what it has started.
pub struct Running {
    child: Child,
    /// Its output goes to a file, so that nothing has to be read while it runs.
    log: File,
}

pub struct HelperOutput {
    pub status: ExitStatus,
    /// The beginning of its stdout and stderr.
    pub output: Vec<u8>,
}

/// Call `catch_interrupts` first: wait-timeout crashes if SIGCHLD was inherited as ignored.
pub fn start(command: &mut Command) -> io::Result<Running> {
    let log = tempfile::tempfile()?;
    backend::in_own_group(command).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    Ok(Running { child: command.spawn()?, log })
}

impl Running {
    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn finish(mut self) -> Result<HelperOutput> {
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
        Ok(HelperOutput { status, output })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // After it has been reaped, its id may belong to another process, which must not be killed.
        if matches!(self.child.try_wait(), Ok(None)) {
            backend::kill_group(&self.child);
            let _ = self.child.wait();
        }
    }
}
