//! The verdict, message and hint for each thing that a process can do wrong.

use super::blame::Violation;
use super::waiting::Waiting;
use crate::base::text::MIB;
use crate::base::verdict::{Fault, Verdict};
use crate::process::{self, CrashKind, Exit, Limits, StopReason};

pub fn describe(violation: Violation, limits: &Limits, waiting: &Waiting) -> Fault {
    match violation {
        Violation::Limit(stop) => over_limit(stop, limits, waiting),
        Violation::Exit(exit) => bad_exit(exit),
    }
}

fn over_limit(stop: StopReason, limits: &Limits, waiting: &Waiting) -> Fault {
    let wall = format!("the wall limit of {:?}", limits.wall);
    let faster = "look for an endless loop, or a loop that misses the end of the input; build with optimisation";
    let (verdict, message, hint) = match stop {
        StopReason::Rejected => unreachable!("a rejection is no violation"),
        StopReason::Memory => (
            Verdict::Mle,
            format!("over the memory limit of {} MiB", limits.memory_kib as f64 / 1024.0),
            "look for endless recursion or a growing table; all of its processes count".into(),
        ),
        StopReason::Cpu => (Verdict::Tle, format!("over the CPU limit of {:?}", limits.cpu), faster.into()),
        StopReason::WallComputing => (Verdict::Tle, format!("still computing at {wall}"), faster.into()),
        StopReason::Deadlock => (
            Verdict::Ile,
            format!("deadlock: expected a move, but it is waiting for input{}", waiting.finding()),
            waiting.hint(),
        ),
        StopReason::WallWaitingForInput => (Verdict::Ile, format!("waiting for input at {wall}"), waiting.hint()),
        StopReason::WallSleeping => (
            Verdict::Ile,
            format!("idle at {wall}"),
            format!("look for a sleep, or a thread that keeps it from exiting; {}", waiting.hint()),
        ),
        StopReason::Output => return too_much_output(),
        StopReason::Scratch => (
            Verdict::Ole,
            format!(
                "over {} MiB or {} files in its scratch folder",
                process::MAX_SCRATCH / MIB,
                process::MAX_SCRATCH_FILES
            ),
            "keep data in memory; a removed file that is mapped must stay open, or it counts as too large".into(),
        ),
        StopReason::OwnProgram => (
            Verdict::Rte,
            "it put a native program or library in its scratch folder".into(),
            "only the sources are judged, so a program that comes with them may not be run".into(),
        ),
        StopReason::Tasks => (
            Verdict::Rte,
            format!("over {} processes or {} threads", process::MAX_PROCESSES, process::MAX_THREADS),
            "start fewer of them".into(),
        ),
    };
    Fault::new(verdict, message, hint)
}

pub fn too_much_output() -> Fault {
    let message = format!("over {} MiB of output", process::MAX_OUTPUT / MIB);
    Fault::new(Verdict::Ole, message, "look for a loop that prints; send debugging to stderr")
}

fn bad_exit(exit: Exit) -> Fault {
    let hint = match (process::crash_kind(exit), exit) {
        (Some(CrashKind::BadMemoryAccess), _) => {
            "look for an index out of range or a bad pointer; try -fsanitize=address"
        }
        (Some(CrashKind::StackOverflow), _) => {
            "look for endless recursion; give the referee the source, and it builds with a large stack"
        }
        (Some(CrashKind::Library), _) => "link it with -static, or put the folder of its DLLs first on PATH",
        (Some(CrashKind::Abort), _) => "look for a failed assertion or an uncaught exception",
        (Some(CrashKind::Arithmetic), _) => "look for a division by zero",
        (Some(CrashKind::FileTooLarge), _) => "it wrote a file past the size limit",
        (None, Exit::Signal(_) | Exit::Killed) => "the referee did not send this signal",
        (None, Exit::Code(_)) => "its stderr may say why; a solver must exit with 0",
    };
    Fault::new(Verdict::Rte, exit.to_string(), hint)
}

/// Adds what the program itself reported to the fault of a bad exit.
pub fn with_cause(fault: Fault, cause: &str) -> Fault {
    let hint = "--save DIR keeps its input, with which a debugger repeats this";
    Fault::new(fault.verdict, format!("{}: {cause}", fault.message), hint)
}
