//! How a process tree ended, and what it used.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

/// How the first process of a tree ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    /// The referee killed it.
    Killed,
}

impl std::fmt::Display for Exit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Code(code) => write!(formatter, "exited with status {code}"),
            Self::Signal(signal) => match super::backend::signal_name(signal) {
                Some(name) => write!(formatter, "killed by {name}"),
                None => write!(formatter, "killed by signal {signal}"),
            },
            Self::Killed => formatter.write_str("killed"),
        }
    }
}

/// The usual ways in which the system ends a faulty program.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no system has all of them")]
pub enum CrashKind {
    BadMemoryAccess,
    StackOverflow,
    Abort,
    Arithmetic,
    FileTooLarge,
    /// A shared library could not be loaded.
    Library,
}

/// Why the referee ended a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopReason {
    /// The judge has rejected the output or has failed. If the tree is itself a judge, this means that the case is
    /// over.
    Rejected,
    Cpu,
    Memory,
    Output,
    Tasks,
    Scratch,
    /// It has put native code in its scratch folder, although it was built from sources.
    OwnProgram,
    /// It is certainly waiting for input that will never come.
    Deadlock,
    /// It reached the wall limit while computing.
    WallComputing,
    /// It reached the wall limit while waiting for input.
    WallWaitingForInput,
    /// It reached the wall limit while waiting for something else.
    WallSleeping,
}

impl StopReason {
    /// Whether this could be the result of a contestant that writes moves without end.
    pub fn may_be_flood(self) -> bool {
        matches!(self, Self::Output | Self::Cpu | Self::WallComputing)
    }
}

/// All that is known of a tree once it is gone.
#[derive(Clone, Copy, Debug)]
pub struct ProcessOutcome {
    pub stop: Option<StopReason>,
    pub exit: Exit,
    pub usage: Usage,
    /// The peak up to the last sample. `usage` also has what it took between that sample and its end.
    pub sampled_memory_kib: u64,
}

/// What the system says of a tree once it is gone.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ExitReport {
    pub exit: Exit,
    pub usage: Usage,
    /// How many processes there were at the end.
    pub processes: usize,
    /// Whether it was stopped for a while because the referee was suspended.
    pub was_suspended: bool,
}
