//! Decides whose fault a failed case is. Everything here is pure; `docs/architecture.md` states the rules.

use crate::base::verdict::Verdict;
use crate::process::{Exit, Limits, ProcessOutcome, StopReason, Usage};

/// Whose fault gives the case its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blame {
    Nobody,
    /// The contestant's, for what it wrote.
    Output,
    /// The contestant's, for a limit or its exit.
    Process,
    /// The judge's, the interactor's or the checker's.
    Opponent,
}

/// How a case came to its end. A replay knows none of it, and needs none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    /// Why the referee ended the contestant.
    pub stop: Option<StopReason>,
    /// Whether the rejected line had been read, but not yet judged, when the contestant's process came to its end.
    pub was_bad_line_waiting: bool,
    pub opponent_excess: Option<OpponentExcess>,
}

/// A failure of an interactor that the contestant may have caused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OpponentExcess {
    /// It went over its own limit of CPU time, memory or output.
    Limit,
    /// It was still running at its deadline, after the contestant had gone.
    Deadline,
}

/// `objection` is the opponent's verdict, which is JE if it failed. `process` is that of the contestant's [`violation`].
pub fn decide(objection: Option<Verdict>, process: Option<Verdict>, circumstances: Circumstances) -> Blame {
    let Circumstances { stop, was_bad_line_waiting, opponent_excess } = circumstances;
    let is_caused_by_contestant = match opponent_excess {
        // A contestant that floods an interactor with moves also drives it over its limits.
        Some(OpponentExcess::Limit) => stop.is_some_and(StopReason::may_be_flood),
        // An interactor owes nothing to a contestant that failed, unless it failed by waiting for that interactor.
        Some(OpponentExcess::Deadline) => process.is_some() && stop != Some(StopReason::WallWaitingForInput),
        None => false,
    };
    match (objection.filter(|_| !is_caused_by_contestant), process) {
        (Some(Verdict::Je), _) => Blame::Opponent,
        // Memory is sampled as a line is rejected, so that peak came before the line, unless the line had been waiting.
        (Some(_), Some(Verdict::Mle)) if !was_bad_line_waiting => Blame::Process,
        // Any line was written before the exit or the kill.
        (Some(_), _) => Blame::Output,
        (None, Some(_)) => Blame::Process,
        (None, None) => Blame::Nobody,
    }
}

/// What a process did wrong, whatever it wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Violation {
    /// Never [`StopReason::Rejected`].
    Limit(StopReason),
    Exit(Exit),
}

/// Limits come before the exit status, and hold after the exit too.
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
        let plain = Circumstances::default();
        let waiting = Circumstances { was_bad_line_waiting: true, ..plain };
        let over_limit = |stop| Circumstances { stop, opponent_excess: Some(OpponentExcess::Limit), ..plain };
        let late = |stop| Circumstances { stop, opponent_excess: Some(OpponentExcess::Deadline), ..plain };
        for (objection, process, circumstances, blame) in [
            (None, None, plain, Blame::Nobody),
            (None, Some(Rte), plain, Blame::Process),
            (Some(Wa), None, plain, Blame::Output),
            (Some(Wa), Some(Rte), plain, Blame::Output),
            (Some(Pe), Some(Tle), plain, Blame::Output),
            (Some(Pe), Some(Ile), plain, Blame::Output),
            (Some(Pe), Some(Ole), plain, Blame::Output),
            (Some(Pe), Some(Mle), plain, Blame::Process),
            (Some(Pe), Some(Mle), waiting, Blame::Output),
            (Some(Je), None, plain, Blame::Opponent),
            (Some(Je), Some(Mle), plain, Blame::Opponent),
            (Some(Je), Some(Rte), plain, Blame::Opponent),
            (Some(Je), Some(Mle), waiting, Blame::Opponent),
            (Some(Je), None, over_limit(Some(Rejected)), Blame::Opponent),
            (Some(Je), Some(Rte), over_limit(None), Blame::Opponent),
            (Some(Je), Some(Ile), over_limit(Some(WallSleeping)), Blame::Opponent),
            (Some(Je), Some(Ole), over_limit(Some(Output)), Blame::Process),
            (Some(Je), Some(Tle), over_limit(Some(Cpu)), Blame::Process),
            (Some(Je), Some(Tle), over_limit(Some(WallComputing)), Blame::Process),
            (Some(Je), None, late(None), Blame::Opponent),
            (Some(Je), Some(Ile), late(Some(WallWaitingForInput)), Blame::Opponent),
            (Some(Je), Some(Ile), late(Some(WallSleeping)), Blame::Process),
            (Some(Je), Some(Rte), late(None), Blame::Process),
            (Some(Je), Some(Tle), late(Some(Cpu)), Blame::Process),
        ] {
            assert_eq!(decide(objection, process, circumstances), blame, "{objection:?} {process:?} {circumstances:?}");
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
