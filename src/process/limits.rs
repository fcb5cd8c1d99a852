//! What a process tree may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::text::MIB;

pub const MAX_OUTPUT: u64 = 64 * MIB;
/// The largest file that a build or a sandboxed contestant may write.
pub const MAX_FILE_SIZE: u64 = 256 * MIB;

// The next five limits apply only in the sandbox.
/// The most descriptors that each process of a contestant may have. Every sample has to look at all of them.
pub const MAX_DESCRIPTORS: u64 = 1024;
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

/// The hard limits that the referee has inherited, as from `ulimit`, and cannot lift for a solver. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct HardLimits {
    /// The lower of the limits on the address space and on data.
    pub address_space: Option<u64>,
    pub stack: Option<u64>,
    pub cpu_seconds: Option<u64>,
    pub file_size: Option<u64>,
    pub descriptors: Option<u64>,
    pub tasks: Option<u64>,
}

/// How many processes Linux has killed for lack of memory since it started.
pub fn memory_kills() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}
