//! Undoes what a keeper has inherited from the user's shell and would pass on to a solver.

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};

use crate::process::{HardLimits, MAX_DESCRIPTORS};

/// No system has a higher signal.
const LAST_SIGNAL: i32 = 64;

/// Call it in a new keeper.
pub fn reset() {
    raise_soft_limits();
    stop_ignoring_signals();
    // A solver must be able to use the files that it makes. What other users may do with them stays the user's choice.
    umask(umask(Mode::empty()) & !Mode::RWXU);
}

/// The limits on stack and CPU time are set for each process, so they are not among these.
fn raise_soft_limits() {
    let unlimited = [Resource::As, Resource::Data, Resource::Fsize, Resource::Nproc].map(|kind| (kind, u64::MAX));
    for (resource, wanted) in unlimited.into_iter().chain([(Resource::Nofile, MAX_DESCRIPTORS)]) {
        let Rlimit { current, maximum } = getrlimit(resource);
        let wanted = wanted.min(maximum.unwrap_or(u64::MAX));
        if current.is_some_and(|current| current < wanted) {
            // macOS refuses some values that are below the hard limit. The old limit then stays.
            let _ = setrlimit(resource, Rlimit { current: (wanted != u64::MAX).then_some(wanted), maximum });
        }
    }
}

/// An ignored signal stays ignored after `exec`, and a handled one does not.
fn stop_ignoring_signals() {
    extern "C" fn do_nothing(_: libc::c_int) {}
    // The standard library restores SIGPIPE for each child.
    for signal in (1..=LAST_SIGNAL).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: all zeros is a valid sigaction, the pointer is to a live local, and the handler does nothing.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            if libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN {
                // Under `nohup`, the keeper itself must still survive a hang-up.
                let handler = do_nothing as extern "C" fn(libc::c_int) as libc::sighandler_t;
                libc::signal(signal, if signal == libc::SIGHUP { handler } else { libc::SIG_DFL });
            }
        }
    }
}

/// The limits that cannot be undone.
pub fn hard_limits() -> HardLimits {
    let hard = |resource| getrlimit(resource).maximum;
    HardLimits {
        address_space: hard(Resource::As).into_iter().chain(hard(Resource::Data)).min(),
        // Every Mac has the same limit, so nobody could lift it.
        stack: hard(Resource::Stack)
            .filter(|&bytes| !cfg!(target_os = "macos") || bytes < super::os::stack_limit(u64::MAX)),
        cpu_seconds: hard(Resource::Cpu),
        file_size: hard(Resource::Fsize),
        descriptors: hard(Resource::Nofile),
        tasks: hard(Resource::Nproc),
    }
}
