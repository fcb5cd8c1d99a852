//! The limits that the kernel holds each process to. They back up what the referee samples.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Sets a limit of the calling process for good, as far as its hard limit allows. Safe between `fork` and `exec`.
pub fn fix(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}
