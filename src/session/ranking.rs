//! The one place that ranks faults: from what the opponent and the process layer saw, to a case's result.

use crate::games::{Match, Scorecard};
use crate::process::{self, Exit, Limits, ProcessOutcome, StopReason, Usage};
use crate::results::{CaseLimits, CaseResult, CaseUsage, Explanation};
use crate::text::{self, MIB};
use crate::verdict::{Fault, Verdict};

const FLUSH: &str = "flush stdout after each move: fflush(stdout) in C, std::endl in C++, print(..., flush=True) in Python, \
                     stdout().flush() in Rust; and read only the lines that are due";

/// What the opponent made of the play.
#[derive(Default)]
pub struct Assessment {
    /// Its first objection to what the contestant wrote, or its own failure.
    pub objection: Option<Fault>,
    pub scorecard: Scorecard,
    /// Where the play stood at the end; may be empty.
    pub position: String,
    /// What an interactor said of an accepted case.
    pub remark: String,
}

impl Assessment {
    pub fn of_match(game: Match) -> Self {
        let position = game.position();
        let (objection, scorecard) = game.conclude();
        Self { objection, scorecard, position, remark: String::new() }
    }
}

/// What the contestant did as a process.
#[derive(Default)]
pub struct ProcessReport {
    pub fault: Option<Fault>,
    pub usage: CaseUsage,
    pub limits: CaseLimits,
    pub stderr: Vec<String>,
}

/// A written line came before the exit or the kill, so an objection to it decides. Only memory comes first: its peak
/// is measured as the objection is made, so it was reached before that line.
fn first_fault(objection: Option<Fault>, process: Option<Fault>) -> Option<Fault> {
    match (objection, process) {
        (Some(objection), Some(memory)) if memory.verdict == Verdict::Mle && objection.verdict != Verdict::Je => {
            Some(memory)
        }
        (objection, process) => objection.or(process),
    }
}

pub fn case_result(
    name: String,
    assessment: Assessment,
    process: &ProcessReport,
    exchanges: Vec<String>,
) -> CaseResult {
    let Assessment { objection, scorecard, position, remark } = assessment;
    let explained = |hint, details| {
        Some(Explanation { exchanges: Vec::new(), details, stderr: process.stderr.clone(), hint, again: String::new() })
    };
    let fault = first_fault(objection, process.fault.clone().map(|fault| fault.at(&position)));
    let (verdict, score, message, explanation) = match (fault, scorecard.shortfall) {
        (Some(fault), _) => (
            fault.verdict,
            0.0,
            fault.message,
            explained(fault.hint, Vec::new()).map(|rest| Explanation { exchanges, ..rest }),
        ),
        (None, Some(shortfall)) => {
            (Verdict::Pa, scorecard.score, shortfall.message, explained(shortfall.hint, shortfall.details))
        }
        (None, None) => (Verdict::Ac, scorecard.score, remark, None),
    };
    let CaseUsage { cpu_ms, wall_ms, memory_kib } = process.usage;
    let (limits, figures, rounds) = (process.limits, scorecard.figures, scorecard.rounds);
    CaseResult { name, verdict, score, message, cpu_ms, wall_ms, memory_kib, limits, figures, explanation, rounds }
}

/// The fault of a process, whatever it wrote. Limits come before the exit status, and hold after the exit too.
pub fn fault_of(outcome: &ProcessOutcome, limits: &Limits, unfinished_line: &[u8]) -> Option<Fault> {
    let stop = match outcome.stop {
        _ if outcome.usage.memory_kib > limits.memory_kib => StopReason::Memory,
        None | Some(StopReason::Rejected) if outcome.usage.cpu > limits.cpu => StopReason::Cpu,
        None => return fault_of_exit(outcome.exit),
        Some(stop) => stop,
    };
    let wall = format!("the wall limit of {:?}", limits.wall);
    let flush = || match unfinished_line {
        [] => FLUSH.to_owned(),
        line => format!("end the move with a newline, then flush: \"{}\" has none", text::excerpt(line)),
    };
    let faster = "look for an endless loop, or a loop that misses the end of the input; build with optimisation";
    let (verdict, message, hint) = match stop {
        StopReason::Rejected => return None,
        StopReason::Memory => (
            Verdict::Mle,
            format!("over the memory limit of {} MiB", limits.memory_kib as f64 / 1024.0),
            "look for endless recursion or a growing table; all of its processes count".into(),
        ),
        StopReason::Cpu => (Verdict::Tle, format!("over the CPU limit of {:?}", limits.cpu), faster.into()),
        StopReason::WallComputing => (Verdict::Tle, format!("still computing at {wall}"), faster.into()),
        StopReason::Deadlock => {
            (Verdict::Ile, "deadlock: expected a move, but it is waiting for input".into(), flush())
        }
        StopReason::WallWaitingForInput => (Verdict::Ile, format!("waiting for input at {wall}"), flush()),
        StopReason::WallSleeping => (
            Verdict::Ile,
            format!("idle at {wall}"),
            format!("look for a sleep, or a thread that keeps it from exiting; {}", flush()),
        ),
        StopReason::Output => return Some(too_much_output()),
        StopReason::Scratch => (
            Verdict::Ole,
            format!(
                "over {} MiB or {} files in its scratch folder",
                process::MAX_SCRATCH / MIB,
                process::MAX_SCRATCH_FILES
            ),
            "keep data in memory".into(),
        ),
        StopReason::Tasks => (
            Verdict::Rte,
            format!("over {} processes or {} threads", process::MAX_PROCESSES, process::MAX_THREADS),
            "start fewer of them".into(),
        ),
    };
    Some(Fault::new(verdict, message, hint))
}

pub fn too_much_output() -> Fault {
    let message = format!("over {} MiB of output", process::MAX_OUTPUT / MIB);
    Fault::new(Verdict::Ole, message, "look for a loop that prints; send debugging to stderr")
}

fn fault_of_exit(exit: Exit) -> Option<Fault> {
    let hint = match exit {
        Exit::Code(0) => return None,
        Exit::Signal(libc::SIGSEGV | libc::SIGBUS) => {
            "look for an index out of range or a bad pointer; try -fsanitize=address"
        }
        Exit::Signal(libc::SIGABRT) => "look for a failed assertion or an uncaught exception",
        Exit::Signal(libc::SIGFPE) => "look for a division by zero",
        Exit::Signal(libc::SIGXFSZ) => "it wrote a file past the size limit",
        Exit::Signal(_) | Exit::Killed => "the referee did not send this signal",
        Exit::Code(_) => "its stderr may say why; a solver must exit with 0",
    };
    Some(Fault::new(Verdict::Rte, exit.to_string(), hint))
}

impl From<Usage> for CaseUsage {
    fn from(usage: Usage) -> Self {
        let milliseconds = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
        Self { cpu_ms: milliseconds(usage.cpu), wall_ms: milliseconds(usage.wall), memory_kib: usage.memory_kib }
    }
}

impl From<Limits> for CaseLimits {
    fn from(limits: Limits) -> Self {
        Self {
            cpu_ms: limits.cpu.as_millis() as u64,
            wall_ms: limits.wall.as_millis() as u64,
            memory_kib: limits.memory_kib,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_limit_may_be_met_and_going_over_it_outranks_the_exit() {
        let limits = Limits { cpu: Duration::from_secs(1), wall: Duration::from_secs(5), memory_kib: 1024 };
        for (cpu_ms, memory_kib, exit, verdict) in [
            (1000, 1024, Exit::Code(0), None),
            (1000, 1024, Exit::Code(1), Some(Verdict::Rte)),
            (1001, 1024, Exit::Code(1), Some(Verdict::Tle)),
            (1000, 1025, Exit::Code(1), Some(Verdict::Mle)),
            (1001, 1025, Exit::Code(0), Some(Verdict::Mle)),
        ] {
            let usage = Usage { cpu: Duration::from_millis(cpu_ms), wall: limits.wall, memory_kib };
            let fault = fault_of(&ProcessOutcome { stop: None, exit, usage }, &limits, &[]);
            assert_eq!(fault.map(|fault| fault.verdict), verdict, "{usage:?}");
        }
    }
}
