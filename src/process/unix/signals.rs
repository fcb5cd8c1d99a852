//! The referee's own signals, and the meaning of those that end a child.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;
pub use signal_hook::low_level::signal_name;

use crate::base::error::{Error, Result};
use crate::process::{CrashKind, Exit};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The exit status after Ctrl-C, TERM or HUP.
pub const INTERRUPTED_STATUS: u8 = 130;

pub fn check_interrupt() -> Result<()> {
    if interrupted() { Err(Error::Interrupted) } else { Ok(()) }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Turns Ctrl-C, TERM and HUP into [`interrupted`]; a second Ctrl-C exits at once. Call it before any thread starts.
pub fn catch_interrupts() -> std::io::Result<()> {
    // The handlers are installed only once. Two sets would count one Ctrl-C twice, and exit at once.
    static IS_CATCHING: AtomicBool = AtomicBool::new(false);
    if IS_CATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    // SAFETY: these calls install no handler of ours, and the set is initialised before it is used.
    let under_nohup = unsafe {
        // An inherited mask or an ignored SIGCHLD would hide our children's exits.
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        libc::signal(SIGCHLD, libc::SIG_DFL);
        libc::signal(SIGHUP, libc::SIG_IGN) == libc::SIG_IGN
    };
    flag::register_conditional_shutdown(SIGINT, INTERRUPTED_STATUS.into(), INTERRUPTED.clone())?;
    for signal in [SIGINT, SIGTERM].into_iter().chain((!under_nohup).then_some(SIGHUP)) {
        flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}

/// Makes a limit on the size of files a write error, like a full disk, so that no half-written file is left.
pub(super) fn survive_file_size_limit() {
    let _ = flag::register(SIGXFSZ, Arc::default());
}

pub fn crash_kind(exit: Exit) -> Option<CrashKind> {
    match exit {
        Exit::Signal(libc::SIGSEGV | libc::SIGBUS) => Some(CrashKind::BadMemoryAccess),
        Exit::Signal(libc::SIGABRT) => Some(CrashKind::Abort),
        Exit::Signal(libc::SIGFPE) => Some(CrashKind::Arithmetic),
        Exit::Signal(SIGXFSZ) => Some(CrashKind::FileTooLarge),
        _ => None,
    }
}

/// Whether a process ends in this way when a user, a scheduler or the kernel's out-of-memory killer kills it.
pub fn is_kill_from_outside(exit: Exit) -> bool {
    let signal = match exit {
        Exit::Signal(signal) => signal,
        // Shells and Java report a signal in this way.
        Exit::Code(code) => code - 128,
        Exit::Killed => return false,
    };
    matches!(signal, SIGHUP | SIGINT | SIGTERM | libc::SIGQUIT | libc::SIGKILL)
}
