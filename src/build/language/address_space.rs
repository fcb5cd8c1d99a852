//! Runtimes under `ulimit -v`, which is common on clusters.
//!
//! That limit counts what a program only reserves, and a JVM reserves gigabytes at its start. If it is refused them,
//! that is the machine's failure and must not become the program's RTE.

use crate::process::hard_limits;

/// The largest heap that leaves the JVM room for its classes, its code and its threads' stacks, in KiB.
pub fn max_heap_kib() -> Option<u64> {
    hard_limits().address_space.map(|bytes| bytes / 1024 / 4)
}
