//! The verdict, message and hint for each thing that a process can do wrong.

use super::blame::Violation;
use super::waiting::Waiting;
use crate::base::cause::Cause;
use crate::base::fault::Fault;
use crate::base::text::MIB;
use crate::process::{self, CrashKind, Exit, Limits, StopReason};

pub fn describe(violation: Violation, limits: &Limits, waiting: &Waiting) -> Fault {
    match violation {
        Violation::Limit(stop) => over_limit(stop, limits, waiting),
        Violation::Exit(exit) => bad_exit(exit),
    }
}

fn over_limit(stop: StopReason, limits: &Limits, waiting: &Waiting) -> Fault {
    let wall = format!("the wall limit of {:?}", limits.wall);
    match stop {
        StopReason::Rejected => unreachable!("a rejection is no violation"),
        StopReason::Memory => Fault::new(
            Cause::MemoryLimit,
            format!("over the memory limit of {} MiB", limits.memory_kib as f64 / 1024.0),
        ),
        StopReason::Cpu => Fault::new(Cause::TimeLimit, format!("over the CPU limit of {:?}", limits.cpu)),
        StopReason::WallComputing => Fault::new(Cause::TimeLimit, format!("still computing at {wall}")),
        StopReason::Deadlock => {
            let message = format!("deadlock: expected a move, but it is waiting for input{}", waiting.detail());
            Fault::new(waiting.cause(), message).with_hint(waiting.hint())
        }
        StopReason::WallWaitingForInput => {
            Fault::new(waiting.cause(), format!("waiting for input at {wall}")).with_hint(waiting.hint())
        }
        StopReason::WallSleeping => Fault::new(Cause::Idle, format!("idle at {wall}"))
            .with_hint(format!("look for a sleep, or a thread that keeps it from exiting; {}", waiting.hint())),
        StopReason::Output => too_much_output(),
        StopReason::Scratch => {
            let (size, files) = (process::MAX_SCRATCH / MIB, process::MAX_SCRATCH_FILES);
            Fault::new(Cause::ScratchLimit, format!("over {size} MiB or {files} files in its scratch folder"))
        }
        StopReason::OwnProgram => Cause::OwnProgram.into(),
        StopReason::Tasks => {
            let (processes, threads) = (process::MAX_PROCESSES, process::MAX_THREADS);
            Fault::new(Cause::ProcessLimit, format!("over {processes} processes or {threads} threads"))
        }
    }
}

pub fn too_much_output() -> Fault {
    Fault::new(Cause::OutputLimit, format!("over {} MiB of output", process::MAX_OUTPUT / MIB))
}

fn bad_exit(exit: Exit) -> Fault {
    let cause = match (process::crash_kind(exit), exit) {
        (Some(CrashKind::BadMemoryAccess), _) => Cause::BadMemoryAccess,
        (Some(CrashKind::StackOverflow), _) => Cause::StackOverflow,
        (Some(CrashKind::Library), _) => Cause::MissingLibrary,
        (Some(CrashKind::Abort), _) => Cause::Abort,
        (Some(CrashKind::Arithmetic), _) => Cause::ArithmeticError,
        (Some(CrashKind::FileTooLarge), _) => Cause::FileTooLarge,
        (None, Exit::Signal(_) | Exit::Killed) => Cause::Signal,
        (None, Exit::Code(_)) => Cause::ExitStatus,
    };
    Fault::new(cause, exit.to_string())
}

/// Adds what the program itself reported to the fault of a bad exit.
pub fn with_cause(fault: Fault, reported: &str) -> Fault {
    Fault::new(Cause::ReportedError, format!("{}: {reported}", fault.message))
}
