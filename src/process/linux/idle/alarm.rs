//! Whether a timer's signal may wake a blocked tree. `alarm` leaves no trace in `/proc`, so this goes by what a process
//! is able to do.

use rustix::process::Pid;

use crate::process::Runtime;
use crate::process::linux::executable::{ExecutableTraits, Executables};
use crate::process::linux::procfs::{self, Process};

pub fn may_come(process: &Process, keeper: Pid, executables: &Executables) -> bool {
    let Some(status) = procfs::read(format!("/proc/{}/status", process.pid)) else { return true };
    let executable = executables.of(process.pid);
    let parent = procfs::number(&status, "PPid:") as i32;
    has_posix_timer(process, executable.runtime)
        || handles_alarm(&status, executable)
        || (parent != keeper.as_raw_pid() && may_die_of_alarm(executable, executables.of(parent)))
}

/// Whether the process has a timer of its own, or a handler for one.
pub fn is_expected(process: &Process, executables: &Executables) -> bool {
    let Some(status) = procfs::read(format!("/proc/{}/status", process.pid)) else { return true };
    // The cheap test comes first. It also rules out a stand-in, whose executable holds the marks of every runtime.
    has_posix_timer(process, None) || (catches_alarm(&status) && handles_alarm(&status, executables.of(process.pid)))
}

fn has_posix_timer(process: &Process, runtime: Option<Runtime>) -> bool {
    let timers = procfs::read(format!("/proc/{}/timers", process.pid)).unwrap_or_default();
    // These runtimes switch between their threads by a timer with this signal, which wakes no thread that is blocked.
    let has_scheduler = matches!(runtime, Some(Runtime::Haskell | Runtime::Ruby));
    let of_scheduler = format!("signal: {}/", libc::SIGVTALRM);
    timers.lines().any(|line| line.starts_with("signal:") && !(has_scheduler && line.starts_with(&of_scheduler)))
}

fn handles_alarm(status: &str, executable: ExecutableTraits) -> bool {
    // Go and Ruby catch the signal whether the program wants it or not. Ruby has no function that sets an alarm.
    if matches!(executable.runtime, Some(Runtime::Go | Runtime::Ruby)) {
        return executable.may_use_alarm;
    }
    catches_alarm(status)
}

fn catches_alarm(status: &str) -> bool {
    let caught = procfs::value(status, "SigCgt:").and_then(|mask| u64::from_str_radix(mask, 16).ok());
    caught.is_none_or(|mask| mask & 1 << (libc::SIGALRM - 1) != 0)
}

/// A child's death wakes its parent. The alarm may be the child's own, or set between `fork` and `exec`.
fn may_die_of_alarm(child: ExecutableTraits, parent: ExecutableTraits) -> bool {
    match (parent.runtime, child.runtime) {
        // A script that starts an interpreter is common, and every interpreter has `alarm` in it.
        (Some(Runtime::Shell), Some(Runtime::Shell | Runtime::Python)) => false,
        (Some(Runtime::Shell), _) => child.may_use_alarm,
        _ => child.may_use_alarm || parent.may_use_alarm,
    }
}
