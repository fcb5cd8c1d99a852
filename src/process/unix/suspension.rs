//! Stops a keeper's processes while the referee is suspended, as by Ctrl-Z, since nothing measures them meanwhile.
//!
//! The keeper looks at its parent, because the referee cannot act on SIGSTOP.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, getpid, getppid, kill_process};

use super::os;

const WHILE_RUNNING: Duration = Duration::from_millis(40);
/// The referee is checked more often while it is suspended, because the tree's wall clock runs again as soon as the
/// referee does.
const WHILE_SUSPENDED: Duration = Duration::from_millis(10);

pub struct Suspension {
    next_look: Instant,
    is_suspended: bool,
    pub has_happened: bool,
}

impl Suspension {
    pub fn new() -> Self {
        Self { next_look: Instant::now() + WHILE_RUNNING, is_suspended: false, has_happened: false }
    }

    /// If a check is due, stops or continues the processes to match the referee. Returns the time until the next check.
    pub fn follow_referee(&mut self) -> Duration {
        let now = Instant::now();
        if now >= self.next_look {
            let is_suspended = getppid().is_some_and(os::is_stopped);
            if is_suspended != self.is_suspended {
                // The tree is also stopped before it is continued, because that is the safe way to list its processes.
                let stopped = stop_tree();
                if !is_suspended {
                    stopped.into_iter().rev().for_each(|process| _ = kill_process(process, Signal::CONT));
                }
            }
            self.is_suspended = is_suspended;
            self.has_happened |= is_suspended;
            self.next_look = now + if is_suspended { WHILE_SUSPENDED } else { WHILE_RUNNING };
        }
        self.next_look - now
    }
}

/// Sends SIGSTOP to every process below the keeper, and returns those processes, parents first.
///
/// A child is signalled only after its parent has been stopped. The child cannot be reaped then, so its id cannot have
/// passed to an unrelated process.
fn stop_tree() -> Vec<Pid> {
    let mut stopped: Vec<Pid> = Vec::new();
    let mut to_stop = os::children(getpid());
    while let Some(process) = to_stop.pop() {
        if !stopped.contains(&process) && kill_process(process, Signal::STOP).is_ok() {
            stopped.push(process);
            to_stop.extend(os::children(process));
        }
    }
    stopped
}
