//! Everything that touches the operating system, and all `unsafe` code.
//!
//! The files beside this one are the same on every system. A [`Child`] holds a [`ProcessTree`] to its limits, and a
//! back end supplies that tree and the rest of what is imported from `backend` below. `unix` is the back end for Linux
//! and macOS, which differ in `linux` and `macos`, and `windows` is the other. Tests use the tree in `fake`.
#![allow(unsafe_code)]

pub mod bounded;
mod child;
mod disk;
mod environment;
#[cfg(test)]
pub mod fake;
mod inspection;
mod joined;
mod launch;
mod limits;
mod meter;
#[cfg_attr(windows, allow(dead_code, reason = "parts serve only the sandbox"))]
mod outcome;
mod output;
#[cfg_attr(windows, allow(dead_code, reason = "parts serve only the sandbox"))]
mod sample;
pub mod sandbox;
mod scratch;
mod stand_in;
mod tree;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
use unix as backend;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
use windows as backend;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("referee runs on Linux, macOS and Windows");

pub use backend::{
    EarlyKeeper, INTERRUPTED_STATUS, Launcher, NativeTree, PipePair, STANDARD_STREAM_PATHS, StandIn, StandInListener,
    abilities, catch_interrupts, check_interrupt, crash_kind, files, hard_limits, interrupted, is_kill_from_outside,
    own_program, programs, run_main, shell,
};
pub use child::Child;
pub use disk::DiskRoom;
pub use environment::arguments;
pub use inspection::{Inspection, Runtime};
pub use joined::{BytesMoved, JoinedEnds, Unread};
pub use launch::{Launch, OwnPrograms, Role};
pub use limits::{
    HardLimits, Limits, MAX_DESCRIPTORS, MAX_FILE_SIZE, MAX_OUTPUT, MAX_PROCESSES, MAX_SCRATCH, MAX_SCRATCH_FILES,
    MAX_THREADS, memory_kills,
};
pub use meter::SAMPLE_INTERVAL;
pub use outcome::{CrashKind, Exit, ProcessOutcome, StopReason, Usage};
pub use sample::{Ability, Activity};
pub use scratch::{SCRATCH_PREFIX, Scratch, remove_programs};
pub use stand_in::{Arrival, StandInCommand};
pub use tree::ProcessTree;

/// Whether a copy of this program runs on any x86-64 Linux, whatever C library that has.
pub const RUNS_ON_ANY_LINUX: bool =
    cfg!(all(target_os = "linux", target_arch = "x86_64", target_feature = "crt-static"));
