//! What a process tree may use, and what it did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text::MIB;

pub const MAX_OUTPUT: u64 = 64 * MIB;
/// Of a file that a build or a sandboxed contestant writes.
pub const MAX_FILE_SIZE: u64 = 256 * MIB;

// These four hold in the sandbox only.
pub const MAX_PROCESSES: usize = 64;
pub const MAX_THREADS: usize = 512;
pub const MAX_SCRATCH: u64 = 64 * MIB;
pub const MAX_SCRATCH_FILES: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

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
    /// By the referee.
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
    /// Its opponent rejected its output or failed, or has no more use for it.
    Rejected,
    Cpu,
    Memory,
    Output,
    Tasks,
    Scratch,
    /// Certainly waiting for input that will never come.
    Deadlock,
    /// At the wall limit, and computing.
    WallComputing,
    /// At the wall limit, and waiting for input.
    WallWaitingForInput,
    /// At the wall limit, and waiting for something else.
    WallSleeping,
}

impl StopReason {
    /// Whether a contestant that writes moves without end is stopped in this way.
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
}

/// What a tree is doing at this moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Running,
    /// No thread runs, and none waits for input.
    Sleeping,
    /// Waits for input, but a timer or the like may wake it.
    WaitingForInput,
    /// Waits for input, and nothing else can wake it.
    BlockedOnInput,
}

/// One measurement of a running tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// Never more than the truth.
    pub cpu: Duration,
    /// The highest that any one process has been.
    pub single_peak_kib: u64,
    /// All processes now, with shared pages counted once.
    pub together_kib: u64,
    /// The longest that a living thread has been ready to run without a core.
    pub starved: Duration,
    /// The same for the referee's thread, since that thread started.
    pub referee_starved: Option<Duration>,
    /// Whether it runs or waits for a core, or waits for the keeper to start or reap it.
    pub is_runnable: bool,
    /// Without those that have exited. These still count as threads until they are reaped.
    pub processes: usize,
    pub threads: usize,
}

/// What a sandboxed tree holds that neither a [`Sample`] nor its scratch folder shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holdings {
    /// Resident memory, shared memory and buffers together; 0 if all of it is resident.
    pub total_memory_kib: u64,
    /// In files that are open or mapped, and have no name.
    pub unlinked_bytes: u64,
}

/// Something that the referee measures where the system lets it.
#[derive(Serialize)]
pub struct Ability {
    pub name: &'static str,
    #[serde(rename = "available")]
    pub is_available: bool,
    /// What happens without it.
    pub otherwise: &'static str,
}
