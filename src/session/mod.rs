//! The one play loop: a contestant's process against an [`Opponent`].

mod built_in;
mod dialogue;
mod interactor;
mod outside;
mod ranking;
mod worker;

use std::time::{Duration, Instant};

pub use built_in::BuiltIn;
pub use dialogue::Dialogue;
pub use interactor::{Accepts, Interactor, InteractorEnd};
pub use outside::{Convention, Input, Judges, KATTIS_ACCEPTS, KATTIS_REJECTS, Test};
pub use ranking::{Assessment, ProcessReport, case_result, fault_of, too_much_output};
pub use worker::{LaunchSpec, Worker, unplayed};

use crate::error::Result;
use crate::process::{Child, Limits, StopReason, Waiter};

/// The referee's side of a case: one of our games, or someone else's interactor.
pub trait Opponent<'keeper> {
    /// Takes what the contestant has written, which may be nothing, and appends what is to be sent to it.
    fn exchange(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State>;

    /// Like [`Self::exchange`], but it is never [`State::Behind`] afterwards.
    fn exchange_fully(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        let mut state = self.exchange(heard, reply, dialogue)?;
        while state == State::Behind {
            state = self.exchange(&[], reply, dialogue)?;
        }
        Ok(state)
    }

    /// The contestant will write no more.
    fn hear_end_of_output(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue);

    /// Whether it will certainly say nothing until it hears more.
    fn is_stuck(&self) -> bool;

    /// Its own process, if it has one.
    fn child(&mut self) -> Option<&mut Child<'keeper>>;

    /// The contestant is gone. It left in good order if `is_clean`, and only then may its leaving be judged.
    fn conclude(&mut self, is_clean: bool, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Playing,
    /// It has yet to judge some of what it has heard.
    Behind,
    /// It has no more to say, so the contestant's stdin is closed.
    Finished,
    Rejected,
}

/// Plays until the contestant is gone, and tells how it behaved as a process. The opponent knows the rest.
pub fn play<'keeper>(
    mut contestant: Child<'keeper>,
    limits: Limits,
    opponent: &mut impl Opponent<'keeper>,
    dialogue: &mut Dialogue,
) -> Result<ProcessReport> {
    let (mut heard, mut reply) = (Vec::new(), Vec::new());
    let mut waiter = Waiter::new();
    let mut opponent_cpu = Duration::ZERO;
    let (mut was_output_closed, mut is_behind) = (false, false);
    let stop = loop {
        let judging = Instant::now();
        contestant.take_output(&mut heard);
        let state = opponent.exchange(&heard, &mut reply, dialogue)?;
        let cpu = opponent.child().map_or(Duration::ZERO, |child| child.cpu());
        contestant.discount(judging.elapsed() + cpu - std::mem::replace(&mut opponent_cpu, cpu));
        if state == State::Rejected {
            break Some(StopReason::Rejected);
        }
        is_behind = state == State::Behind;
        contestant.send(&reply);
        reply.clear();
        if state == State::Finished {
            contestant.close_input();
        }
        match contestant.check() {
            None if contestant.has_ended() => break None,
            None => {}
            Some(StopReason::Deadlock) if !opponent.is_stuck() => {}
            // Only now is it certain that a crash did not cut its last line short.
            Some(StopReason::Deadlock) if contestant.has_closed_output() && !was_output_closed => {
                was_output_closed = true;
                opponent.hear_end_of_output(&mut reply, dialogue);
                continue;
            }
            stop => break stop,
        }
        if !is_behind {
            waiter.wait(&mut contestant, opponent.child())?;
        }
    };

    let outcome = contestant.end(stop)?;
    // What the process did while a bad line waited for the judge came after that line.
    let is_preempted = is_behind && opponent.exchange_fully(&[], &mut reply, dialogue)? == State::Rejected;
    if stop != Some(StopReason::Rejected) {
        contestant.take_output(&mut heard);
        opponent.exchange_fully(&heard, &mut reply, dialogue)?;
    }
    let fault = fault_of(&outcome, &limits, dialogue.unfinished_line()).filter(|_| !is_preempted);
    let is_clean = fault.is_none() && stop.is_none() && !is_preempted;
    if is_clean {
        opponent.hear_end_of_output(&mut reply, dialogue);
    }
    opponent.conclude(is_clean, outcome.stop, dialogue)?;
    Ok(ProcessReport { fault, usage: outcome.usage.into(), limits: limits.into(), stderr: contestant.stderr() })
}
