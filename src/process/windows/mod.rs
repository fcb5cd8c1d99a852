//! The back end for Windows.
//!
//! Each process tree is in a job object of its own, which counts what the tree uses and kills it when the last handle
//! closes. So there is no keeper.

pub mod files;
mod job;
mod launcher;
mod pipe;
mod pipes;
pub mod programs;
mod sampler;
pub mod shell;
mod signals;
mod snapshot;
mod spawn;
mod stand_in;
mod tree;

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::process::ExitCode;
use std::time::Duration;

pub use launcher::{EarlyKeeper, Launcher};
pub use pipes::{PipePair, STANDARD_STREAM_PATHS};
pub(super) use sampler::Sampler;
pub use sampler::abilities;
pub use signals::{INTERRUPTED_STATUS, catch_interrupts, check_interrupt, crash_kind, interrupted, signal_name};
pub use stand_in::{StandIn, StandInListener};
pub use tree::NativeTree;
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_FAILED, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::WaitForMultipleObjects;
use windows_sys::core::BOOL;

/// Windows has nothing like `ulimit`.
pub fn hard_limits() -> super::HardLimits {
    super::HardLimits::default()
}

/// Whoever ends a process here chooses its exit code, so such an end cannot be told from the process's own.
pub fn is_kill_from_outside(_exit: super::Exit) -> bool {
    false
}

pub fn own_program() -> io::Result<std::path::PathBuf> {
    std::env::current_exe()
}

/// Runs `main` with the stack that it has on Unix, where Windows would give it 1 or 2 MiB. A stand-in does its
/// own job instead.
pub fn run_main(main: fn() -> ExitCode) -> ExitCode {
    if let Some(status) = stand_in::serve_if_stand_in() {
        return status;
    }
    let thread = std::thread::Builder::new().name("main".into()).stack_size(8 << 20).spawn(main);
    thread.map_or_else(|_| main(), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// The result of a call that gives zero for a failure.
fn checked(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The result of a call that makes a handle.
///
/// # Safety
///
/// Nothing else may own the handle.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Whether one of the processes ends, or one of the events is set, within this time.
fn wait_for_any(handles: &[HANDLE], time: Duration) -> io::Result<bool> {
    let milliseconds = time.as_micros().div_ceil(1000) as u32;
    // SAFETY: the list is as long as we say, and the system checks each handle.
    match unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, milliseconds) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        result => Ok(result != WAIT_TIMEOUT),
    }
}

/// Windows counts time in units of 100 ns.
const TICK_NANOS: u64 = 100;

fn from_ticks(ticks: i64) -> Duration {
    Duration::from_nanos(ticks as u64 * TICK_NANOS)
}
