//! Asks a process that waits for input what it has left in its output buffer.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::unflushed;
use crate::base::error::Result;
use crate::process::{Activity, Inspection, ProcessTree, Runtime};

/// How long Python is given to leave after an interrupt.
const EXIT_TIME: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The process of a tree that reads its stdin.
pub struct StdinReader {
    pub pid: i32,
    pub runtime: Option<Runtime>,
}

impl StdinReader {
    /// Only in a deadlock is the buffer certain to stay as it is.
    pub fn inspect(&self, tree: &mut impl ProcessTree, is_deadlocked: bool) -> Result<Inspection> {
        let (unflushed, traceback) = match self.runtime {
            _ if !is_deadlocked => (None, Vec::new()),
            // These do not buffer their output.
            Some(Runtime::Node | Runtime::Shell) => (Some(Vec::new()), Vec::new()),
            Some(Runtime::Python) => self.interrupt(tree)?,
            runtime => (unflushed::find(self.pid, runtime, tree.output().all_stdout()), Vec::new()),
        };
        Ok(Inspection { runtime: self.runtime, unflushed, traceback })
    }

    /// Python keeps what was printed in pieces. On SIGINT it flushes them, and prints where it was waiting.
    /// None of that counts as the contestant's output.
    fn interrupt(&self, tree: &mut impl ProcessTree) -> Result<(Option<Vec<u8>>, Vec<u8>)> {
        // Takes what is still in the pipe of its stderr.
        tree.wait_alone(tree.now())?;
        if Pid::from_raw(self.pid).is_none_or(|pid| kill_process(pid, Signal::INT).is_err()) {
            return Ok((None, Vec::new()));
        }
        let own_output = std::mem::take(tree.output_mut());
        let deadline = tree.now() + EXIT_TIME;
        while tree.exit_report().is_none()
            && tree.now() < deadline
            && tree.thread_activity() != Activity::BlockedOnInput
        {
            tree.wait_alone(tree.now() + POLL_INTERVAL)?;
        }
        let mut output = std::mem::replace(tree.output_mut(), own_output);
        // A program that catches the interrupt may go on to print anything.
        if tree.exit_report().is_none() || !output.stderr().trim_ascii_end().ends_with(b"\nKeyboardInterrupt") {
            return Ok((None, Vec::new()));
        }
        let mut flushed = Vec::new();
        output.take_stdout(&mut flushed);
        Ok((Some(flushed), output.stderr().to_vec()))
    }
}
