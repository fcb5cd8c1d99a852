//! The back end for Linux and macOS.
//!
//! Every contestant and every build is started by a *keeper*: a small, single-threaded copy of this program, for the
//! reasons that `docs/architecture.md` gives. A worker thread holds its keeper as a [`Launcher`], and the contestant's
//! pipes as a [`NativeTree`].

mod fifo;
pub mod files;
mod inherited;
mod joined;
mod keeper;
mod launcher;
mod link;
mod pipes;
pub mod programs;
mod removal;
pub(super) mod rlimits;
mod signals;
mod spawn;
mod stand_in;
mod stderr;
mod suspension;
mod tree;
mod waiter;

use std::process::ExitCode;

pub use fifo::STANDARD_STREAM_PATHS;
pub use inherited::hard_limits;
pub use launcher::{EarlyKeeper, Launcher};
pub use pipes::PipePair;
pub use shell_words as shell;
pub use signals::{
    INTERRUPTED_STATUS, catch_interrupts, check_interrupt, crash_kind, interrupted, is_kill_from_outside, signal_name,
};
pub use stand_in::{StandIn, StandInListener};
pub use tree::NativeTree;

#[cfg(target_os = "linux")]
use super::linux as os;
#[cfg(target_os = "macos")]
use super::macos as os;
pub(super) use os::Sampler;
pub use os::{abilities, own_program};

/// Runs `main`, unless this process is a keeper or a stand-in. Call it before any thread starts.
pub fn run_main(main: fn() -> ExitCode) -> ExitCode {
    // An empty `TMPDIR` is taken as unset, for us and for every child.
    if std::env::var_os("TMPDIR").is_some_and(|folder| folder.is_empty()) {
        // SAFETY: there is one thread, so nothing else reads the environment.
        unsafe { std::env::remove_var("TMPDIR") };
    }
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    os::look_up_accounts_in_files_only();
    if let Some(status) = stand_in::serve_if_stand_in() {
        return status;
    }
    if keeper::serve_if_keeper() {
        return ExitCode::SUCCESS;
    }
    signals::survive_file_size_limit();
    main()
}
