//! Decides whose fault a failed case is. Everything here is pure; `docs/architecture.md` states the rules.

use crate::base::verdict::Verdict;
use crate::process::{Exit, Limits, ProcessOutcome, StopReason, Usage};

/// Whose fault gives the case its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blame {
    Nobody,
    /// The contestant is at fault, because the judge rejected what it wrote.
    Output,
    /// The contestant is at fault, because the seat with this number went over a limit or exited badly.
    Seat(usize),
    /// The fault of the game's judge, the interactor or the checker.
    Judge,
}

/// How one seat came to its end.
#[derive(Clone, Copy, Debug, Default)]
pub struct SeatEnd {
    /// The verdict for its [`violation`], if it has one.
    pub verdict: Option<Verdict>,
    /// Whether its only fault is that it waited for input, which another seat may have caused.
    pub was_only_waiting: bool,
    /// Why the referee ended it.
    pub stop: Option<StopReason>,
    /// Whether the rejected line had been read, but not yet judged, when the seat ended.
    pub was_bad_line_waiting: bool,
}

/// A failure of an interactor that the contestant may have caused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JudgeExcess {
    /// It went over its own limit of CPU time, memory or output.
    Limit,
    /// It was still running at its deadline, after the contestant had gone.
    Deadline,
}

/// Decides whose fault gives the case its verdict. `objection` is the verdict of the judge's rejection, or JE if the
/// judge itself failed. It is `None` if the judge found no fault.
pub fn decide(objection: Option<Verdict>, judge_excess: Option<JudgeExcess>, seats: &[SeatEnd]) -> Blame {
    let failed = failed_seat(seats);
    let is_caused_by_contestant = match judge_excess {
        // A contestant that floods an interactor with moves also drives it over its limits.
        Some(JudgeExcess::Limit) => seats.iter().any(|seat| seat.stop.is_some_and(StopReason::may_be_flood)),
        // An interactor need not end once the contestant has failed, unless the contestant failed by waiting for it.
        Some(JudgeExcess::Deadline) => {
            failed.is_some_and(|seat| seats[seat].stop != Some(StopReason::WallWaitingForInput))
        }
        None => false,
    };
    match (objection.filter(|_| !is_caused_by_contestant), seats) {
        (Some(Verdict::Je), _) => Blame::Judge,
        // Memory is sampled when a line is rejected, so the seat was over its limit first and gets MLE. That does not
        // follow if the line had been waiting for a busy judge. The rule is for a single seat only, because chance
        // would decide whether one seat's excess or another seat's line came first.
        (Some(_), [SeatEnd { verdict: Some(Verdict::Mle), was_bad_line_waiting: false, .. }]) => Blame::Seat(0),
        // The rejected line was written before any exit or kill, so it came first.
        (Some(_), _) => Blame::Output,
        (None, _) => failed.map_or(Blame::Nobody, Blame::Seat),
    }
}

/// The seat whose failure counts: the one with the lowest number, whichever failed sooner. A seat that was only waiting
/// counts only if no other has failed.
pub fn failed_seat(seats: &[SeatEnd]) -> Option<usize> {
    (0..seats.len()).filter(|&seat| seats[seat].verdict.is_some()).min_by_key(|&seat| seats[seat].was_only_waiting)
}

/// What a process did wrong, whatever it wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Violation {
    /// The process was over a limit. The reason is never [`StopReason::Rejected`], which is not a limit.
    Limit(StopReason),
    Exit(Exit),
}

/// A limit outranks the exit status. A process that has exited by itself is still held to its limits.
pub fn violation(outcome: &ProcessOutcome, limits: &Limits) -> Option<Violation> {
    let usage = charged_usage(outcome);
    match outcome.stop {
        _ if usage.memory_kib > limits.memory_kib => Some(Violation::Limit(StopReason::Memory)),
        None | Some(StopReason::Rejected) if usage.cpu > limits.cpu => Some(Violation::Limit(StopReason::Cpu)),
        Some(StopReason::Rejected) => None,
        Some(stop) => Some(Violation::Limit(stop)),
        None => (outcome.exit != Exit::Code(0)).then_some(Violation::Exit(outcome.exit)),
    }
}

/// What a process used, without the memory that it took between the rejection of its output and the kill.
pub fn charged_usage(outcome: &ProcessOutcome) -> Usage {
    let was_killed_on_rejection = outcome.stop == Some(StopReason::Rejected) && outcome.exit == Exit::Killed;
    if was_killed_on_rejection && outcome.sampled_memory_kib > 0 {
        Usage { memory_kib: outcome.sampled_memory_kib, ..outcome.usage }
    } else {
        outcome.usage
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use StopReason::{Cpu, Deadlock, Memory, Output, Rejected, WallComputing, WallSleeping, WallWaitingForInput};
    use Verdict::{Ile, Je, Mle, Ole, Pe, Rte, Tle, Wa};

    use super::*;

    #[test]
    fn the_table_of_blame() {
        let plain = (SeatEnd::default(), None);
        let waiting = (SeatEnd { was_bad_line_waiting: true, ..plain.0 }, None);
        let over_limit = |stop| (SeatEnd { stop, ..plain.0 }, Some(JudgeExcess::Limit));
        let late = |stop| (SeatEnd { stop, ..plain.0 }, Some(JudgeExcess::Deadline));
        for (objection, verdict, (seat, excess), blame) in [
            (None, None, plain, Blame::Nobody),
            (None, Some(Rte), plain, Blame::Seat(0)),
            (Some(Wa), None, plain, Blame::Output),
            (Some(Wa), Some(Rte), plain, Blame::Output),
            (Some(Pe), Some(Tle), plain, Blame::Output),
            (Some(Pe), Some(Ile), plain, Blame::Output),
            (Some(Pe), Some(Ole), plain, Blame::Output),
            (Some(Pe), Some(Mle), plain, Blame::Seat(0)),
            (Some(Pe), Some(Mle), waiting, Blame::Output),
            (Some(Je), None, plain, Blame::Judge),
            (Some(Je), Some(Mle), plain, Blame::Judge),
            (Some(Je), Some(Rte), plain, Blame::Judge),
            (Some(Je), Some(Mle), waiting, Blame::Judge),
            (Some(Je), None, over_limit(Some(Rejected)), Blame::Judge),
            (Some(Je), Some(Rte), over_limit(None), Blame::Judge),
            (Some(Je), Some(Ile), over_limit(Some(WallSleeping)), Blame::Judge),
            (Some(Je), Some(Ole), over_limit(Some(Output)), Blame::Seat(0)),
            (Some(Je), Some(Tle), over_limit(Some(Cpu)), Blame::Seat(0)),
            (Some(Je), Some(Tle), over_limit(Some(WallComputing)), Blame::Seat(0)),
            (Some(Je), None, late(None), Blame::Judge),
            (Some(Je), Some(Ile), late(Some(WallWaitingForInput)), Blame::Judge),
            (Some(Je), Some(Ile), late(Some(WallSleeping)), Blame::Seat(0)),
            (Some(Je), Some(Rte), late(None), Blame::Seat(0)),
            (Some(Je), Some(Tle), late(Some(Cpu)), Blame::Seat(0)),
        ] {
            let seat = SeatEnd { verdict, ..seat };
            assert_eq!(decide(objection, excess, &[seat]), blame, "{objection:?} {excess:?} {seat:?}");
        }
    }

    #[test]
    fn the_table_of_violations() {
        let limits = Limits { cpu: Duration::from_secs(1), wall: Duration::from_secs(5), memory_kib: 1024 };
        let (success, failure, killed) = (Exit::Code(0), Exit::Code(1), Exit::Killed);
        let limit = |stop| Some(Violation::Limit(stop));
        for (stop, exit, cpu_ms, sampled_memory_kib, memory_kib, expected) in [
            (None, success, 1000, 1024, 1024, None),
            (None, failure, 1000, 1024, 1024, Some(Violation::Exit(failure))),
            (None, failure, 1001, 1024, 1024, limit(Cpu)),
            (None, failure, 1000, 1024, 1025, limit(Memory)),
            (None, success, 1001, 1024, 1025, limit(Memory)),
            (Some(Deadlock), killed, 1001, 1024, 1024, limit(Deadlock)),
            (Some(Cpu), killed, 1001, 1024, 1025, limit(Memory)),
            (Some(Rejected), failure, 1000, 1024, 1024, None),
            (Some(Rejected), killed, 1001, 1024, 1024, limit(Cpu)),
            (Some(Rejected), killed, 1000, 1024, 1025, None),
            (Some(Rejected), killed, 1000, 1025, 1025, limit(Memory)),
            (Some(Rejected), killed, 1000, 0, 1025, limit(Memory)),
            (Some(Rejected), success, 1000, 1024, 1025, limit(Memory)),
        ] {
            let usage = Usage { cpu: Duration::from_millis(cpu_ms), wall: limits.wall, memory_kib };
            let outcome = ProcessOutcome { stop, exit, usage, sampled_memory_kib };
            assert_eq!(violation(&outcome, &limits), expected, "{outcome:?}");
        }
    }
}
