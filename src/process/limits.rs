//! What a process tree may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::text::MIB;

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
