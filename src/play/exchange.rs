//! The one play loop: a contestant's process against an [`Opponent`].

use super::blame::{self, Circumstances, Violation};
use super::machine::Evidence;
use super::reply_timer::ReplyTimer;
use super::saved::Stream;
use super::trace::{self, Diagnosis};
use super::waiting::Waiting;
use super::{Assessment, Dialogue, Opponent, Played, ProcessReport, State, faults};
use crate::base::error::Result;
use crate::process::sandbox::denial_hint;
use crate::process::{Child, Exit, Limits, ProcessOutcome, ProcessTree, StopReason, hard_limits, is_kill_from_outside};

/// An opponent in the play loop, which also serves the pipes of its process.
pub trait LiveOpponent<Tree>: Opponent {
    /// Its own process, if it has one.
    fn child(&mut self) -> Option<&mut Child<Tree>> {
        None
    }
}

/// Plays until the contestant is gone. The assessment is left for the caller to take from the opponent.
pub fn play<Tree: ProcessTree>(
    mut contestant: Child<Tree>,
    limits: Limits,
    opponent: &mut impl LiveOpponent<Tree>,
    dialogue: &mut Dialogue,
) -> Result<Played> {
    if dialogue.wants_stderr() {
        contestant.follow_stderr();
    }
    let (stop, is_behind) = exchange_until_end(&mut contestant, opponent, dialogue)?;
    let inspection = contestant.inspect(stop)?;
    let outcome = contestant.end(stop)?;
    dialogue.note_stderr(&contestant.take_stderr())?;

    let (mut last_output, mut unsent) = (Vec::new(), Vec::new());
    let was_bad_line_waiting = is_behind && opponent.exchange_fully(&[], &mut unsent, dialogue)? == State::Rejected;
    contestant.take_output(&mut last_output);
    dialogue.save(Stream::Out, &last_output)?;
    if stop != Some(StopReason::Rejected) {
        opponent.exchange_fully(&last_output, &mut unsent, dialogue)?;
    }
    let waiting = Waiting { inspection, unfinished_line: dialogue.unfinished_line(), is_silent: dialogue.is_empty() };
    let violation = blame::violation(&outcome, &limits);
    let has_crashed = matches!(violation, Some(Violation::Exit(_)));
    let diagnosis = has_crashed.then(|| trace::diagnose(contestant.stderr())).flatten();
    let is_crash_explained = diagnosis.is_some();
    let process = report(&outcome, limits, contestant.stderr(), &waiting, diagnosis);
    let is_clean = process.fault.is_none() && stop.is_none() && !was_bad_line_waiting;
    if is_clean {
        opponent.end_of_output(&mut unsent, dialogue);
    }
    opponent.conclude(is_clean, outcome.stop, dialogue)?;
    dialogue.end_stderr();

    let (stderr, last_lines) = (contestant.stderr(), &dialogue.recent());
    let evidence = Evidence { violation, usage: outcome.usage, limits, is_crash_explained, stderr, last_lines };
    let was_killed = matches!(violation, Some(Violation::Exit(exit)) if is_kill_from_outside(exit));
    Ok(Played {
        shortage: evidence.shortage(contestant.disk_room(!is_clean), hard_limits()),
        was_disturbed: was_killed || contestant.was_suspended(),
        assessment: Assessment::default(),
        process,
        denial: denial_hint(contestant.stderr()),
        circumstances: Circumstances { stop: outcome.stop, was_bad_line_waiting, opponent_excess: None },
    })
}

fn report(
    outcome: &ProcessOutcome,
    limits: Limits,
    stderr: &[u8],
    waiting: &Waiting,
    diagnosis: Option<Diagnosis>,
) -> ProcessReport {
    let violation = blame::violation(outcome, &limits);
    let has_crashed = matches!(violation, Some(Violation::Exit(_)));
    let fault = violation.map(|violation| faults::describe(violation, &limits, waiting));
    ProcessReport {
        fault: match &diagnosis {
            Some(diagnosis) => fault.map(|fault| faults::with_cause(fault, &diagnosis.cause)),
            None => fault,
        },
        usage: blame::charged_usage(outcome).into(),
        limits: limits.into(),
        stderr: trace::excerpt(stderr, has_crashed),
        lacks_symbols: match &diagnosis {
            Some(diagnosis) => diagnosis.place.as_ref().is_none_or(|place| place.function.is_empty()),
            None => matches!(violation, Some(Violation::Exit(Exit::Signal(_)))),
        },
        crash: diagnosis.and_then(Diagnosis::into_crash),
    }
}

/// Gives the reason to stop the contestant, unless it has ended by itself, and whether the opponent was then behind.
fn exchange_until_end<Tree: ProcessTree>(
    contestant: &mut Child<Tree>,
    opponent: &mut impl LiveOpponent<Tree>,
    dialogue: &mut Dialogue,
) -> Result<(Option<StopReason>, bool)> {
    let (mut received, mut reply) = (Vec::new(), Vec::new());
    let mut reply_timer = ReplyTimer::new();
    let (mut is_behind, mut was_output_closed, mut was_finished) = (false, false, false);
    loop {
        contestant.take_output(&mut received);
        let began = contestant.elapsed();
        dialogue.note_stderr(&contestant.take_stderr())?;
        dialogue.save(Stream::Out, &received)?;
        let state = opponent.exchange(&received, &mut reply, dialogue)?;
        let judging = contestant.elapsed() - began;
        contestant.discount(judging);
        if let Some(interactor) = opponent.child() {
            // The end of its output is a reply too, as the contestant may be waiting for that.
            let has_replied = !reply.is_empty() || (state == State::Finished && !was_finished);
            reply_timer.note((contestant, !received.is_empty()), (interactor, has_replied));
        }
        was_finished = state == State::Finished;
        if state == State::Rejected {
            return Ok((Some(StopReason::Rejected), is_behind));
        }
        is_behind = state == State::Behind;
        dialogue.save(Stream::In, &reply)?;
        contestant.send(&reply);
        reply.clear();
        if state == State::Finished {
            contestant.close_input();
        }
        match contestant.check()? {
            None if !contestant.has_ended() => {}
            Some(StopReason::Deadlock) if !opponent.needs_input() => {}
            Some(StopReason::WallWaitingForInput)
                if !opponent.needs_input()
                    && opponent.child().is_some_and(|other| reply_timer.may_still_discount(contestant, other)) => {}
            // Only now is it certain that a crash did not cut its last line short.
            Some(StopReason::Deadlock) if contestant.has_closed_output() && !was_output_closed => {
                was_output_closed = true;
                opponent.end_of_output(&mut reply, dialogue);
                continue;
            }
            stop => return Ok((stop, is_behind)),
        }
        if !is_behind {
            contestant.wait(opponent.child())?;
        }
    }
}
