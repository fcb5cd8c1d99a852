//! Tells a tree that is stuck on its stdin from one that may go on by itself.
//!
//! `/proc/PID/task/TID/syscall` shows the call that a thread is blocked in; an ancestor may read it without root. A tree
//! is stuck if one thread reads its stdin and every other waits, without a timeout, for something that only a thread
//! of the tree could do. The timeouts of a runtime's own threads do not count. Anything unknown counts as able to wake.

mod alarm;
mod call;
mod housekeeping;
mod reader;
mod unflushed;

use rustix::process::Pid;

use self::call::Call;
pub use self::reader::StdinReader;
use super::executable::Executables;
use super::procfs::{self, Process};
use crate::process::Activity;

/// Which of a tree's reads count as waiting for input.
#[derive(Clone, Copy, PartialEq)]
pub enum Inputs {
    Stdin,
    /// Those of any other pipe or FIFO. This is for a judge whose stdin is only its test.
    OtherPipes,
}

#[derive(Clone, Copy, PartialEq)]
enum Wait {
    NotWaiting,
    ForInput,
    /// On a lock, a pipe or a child of the tree.
    ForTheTree,
    /// On its stdin and on something else, or on something that we may not see.
    PerhapsForInput,
    ForSomethingElse,
}

#[derive(PartialEq)]
struct Thread {
    process: i32,
    id: i32,
    wait: Wait,
    switches: u64,
}

pub struct IdleDetector {
    keeper: Pid,
    /// The inode of the tree's stdin.
    input: u64,
    executables: Executables,
}

impl IdleDetector {
    pub fn new(keeper: Pid, input: u64) -> Self {
        Self { keeper, input, executables: Executables::default() }
    }

    pub fn activity(&self, inputs: Inputs) -> Activity {
        let threads = self.look(inputs);
        let any = |wait| threads.iter().any(|thread| thread.wait == wait);
        if any(Wait::NotWaiting) {
            Activity::Running
        } else if !any(Wait::ForInput) && !any(Wait::PerhapsForInput) {
            let is_stuck = inputs == Inputs::OtherPipes && !threads.is_empty() && !any(Wait::ForSomethingElse);
            if is_stuck && threads == self.look(inputs) { Activity::BlockedOnChild } else { Activity::Sleeping }
        } else if any(Wait::PerhapsForInput) || any(Wait::ForSomethingElse) || self.may_get_alarm(inputs) {
            Activity::WaitingForInput
        } else if threads == self.look(inputs) {
            // If no thread has run between two checks, then there was a moment at which all were blocked.
            Activity::BlockedOnInput
        } else {
            Activity::Running
        }
    }

    /// The process that waits for input, or else the youngest.
    pub fn reader(&self) -> Option<StdinReader> {
        let threads = self.look(Inputs::Stdin);
        let reading = threads.iter().find(|thread| matches!(thread.wait, Wait::ForInput | Wait::PerhapsForInput));
        let pid = reading.or(threads.last())?.process;
        Some(StdinReader { pid, runtime: self.executables.of(pid).runtime })
    }

    fn may_get_alarm(&self, inputs: Inputs) -> bool {
        procfs::descendants(self.keeper).iter().any(|process| match inputs {
            Inputs::Stdin => alarm::may_come(process, self.keeper, &self.executables),
            // Such a judge's children are stand-ins and shells, which set no alarm.
            Inputs::OtherPipes => alarm::is_expected(process, &self.executables),
        })
    }

    /// What each thread waits for. The list ends at the first thread that does not wait.
    fn look(&self, inputs: Inputs) -> Vec<Thread> {
        let mut threads = Vec::new();
        for process in procfs::descendants(self.keeper) {
            for &id in &process.threads {
                let status = process.thread_file(id, "status").unwrap_or_default();
                let switches = procfs::context_switches(&status);
                let wait = match procfs::value(&status, "State:") {
                    // The states are zombie, stopped and sleeping.
                    Some("Z") => Wait::ForTheTree,
                    Some("T" | "t") => Wait::ForSomethingElse,
                    Some("S") => self.wait_of_sleeper(&process, id, inputs),
                    _ => Wait::NotWaiting,
                };
                threads.push(Thread { process: process.pid, id, wait, switches });
                if wait == Wait::NotWaiting {
                    return threads;
                }
            }
        }
        threads
    }

    fn wait_of_sleeper(&self, process: &Process, thread: i32, inputs: Inputs) -> Wait {
        let Some(line) = process.thread_file(thread, "syscall") else { return Wait::PerhapsForInput };
        let Some(call) = Call::parse(&line) else { return Wait::NotWaiting };
        match call.wait(process, thread, self.input, inputs) {
            Wait::ForSomethingElse if housekeeping::is_idle(process, thread, &call, &self.executables) => {
                Wait::ForTheTree
            }
            wait => wait,
        }
    }
}
