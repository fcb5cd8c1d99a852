//! Everything that touches the operating system's processes, and all `unsafe` code.
//!
//! Every contestant and every build is started by a *keeper*: a small, single-threaded copy of this program, for the
//! reasons that `docs/architecture.md` gives. A worker thread holds its keeper as a [`Launcher`].
//!
//! The worker holds the contestant's pipes itself, as a [`Child`], and samples the tree between polls.
#![allow(unsafe_code)]

pub mod bounded;
mod child;
pub mod files;
mod keeper;
mod launcher;
mod limits;
mod link;
mod meter;
mod rlimits;
pub mod sandbox;
mod scratch;
mod signals;
mod spawn;
mod stderr;
mod waiter;

#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod os;
#[cfg(target_os = "macos")]
#[path = "macos.rs"]
mod os;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("referee runs on Linux and macOS; on Windows, use WSL2");

pub use child::Child;
pub use keeper::serve_if_keeper;
pub use launcher::{EarlyKeeper, Launcher};
pub use limits::{
    Activity, Exit, Limits, MAX_FILE_SIZE, MAX_OUTPUT, MAX_PROCESSES, MAX_SCRATCH, MAX_SCRATCH_FILES, MAX_THREADS,
    ProcessOutcome, StopReason, Usage,
};
pub use link::{Launch, Role};
pub use scratch::Scratch;
pub use signals::{INTERRUPTED_STATUS, catch_interrupts, check_interrupt, interrupted};
pub use waiter::Waiter;
