//! What can be measured of a running process tree.

use std::time::Duration;

use serde::Serialize;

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
    /// Reads nothing, and waits only for one of its own processes to exit. This is detected only for a judge that
    /// starts the solver itself.
    BlockedOnChild,
}

/// One measurement of a running tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// The CPU time so far. It may be too low, but is never too high.
    pub cpu: Duration,
    /// The highest peak memory of any one process.
    pub single_peak_kib: u64,
    /// The present memory of all processes, with shared pages counted once.
    pub together_kib: u64,
    /// The longest that a living thread has been ready to run without a core.
    pub starved: Duration,
    /// How long the referee's thread has waited for a core since it started.
    pub referee_starved: Option<Duration>,
    /// Whether it runs or waits for a core, or waits for the keeper to start or reap it.
    pub is_runnable: bool,
    /// The living processes. One that has exited still counts among `threads` until it is reaped.
    pub processes: usize,
    pub threads: usize,
}

/// What a sandboxed tree holds that neither a [`Sample`] nor its scratch folder shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holdings {
    /// Resident memory, shared memory and buffers together; 0 if all of it is resident.
    pub total_memory_kib: u64,
    /// The size of the files that have been removed, but are still open or mapped.
    pub unlinked_bytes: u64,
    /// Whether a process has mapped a file of the scratch folder as code.
    pub runs_own_code: bool,
}

/// Something that the referee measures where the system lets it.
#[derive(Serialize)]
pub struct Ability {
    pub name: &'static str,
    #[serde(rename = "available")]
    pub is_available: bool,
    /// What the user loses if the system cannot measure it.
    pub otherwise: &'static str,
}
