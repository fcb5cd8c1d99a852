//! Someone else's interactor as the opponent.
//!
//! All bytes pass through the referee, which so decides who failed first. The interactor sees the end of its input only
//! if the contestant left in good order. Otherwise it gets what was written and no more, and its complaint counts only
//! if that was enough for it.

use std::time::Duration;

use super::{Dialogue, Opponent, State};
use crate::error::Result;
use crate::process::{Activity, Child, Exit, ProcessOutcome, StopReason, Waiter};
use crate::transcript::Speaker;

/// How long an interactor that has already sat out the contestant's wall limit gets to show a sign of life.
const LAST_CHANCE: Duration = Duration::from_millis(200);

/// Whether an exit status and the lines on stderr say that it found no fault.
pub type Accepts = fn(i32, &[String]) -> bool;

pub struct Interactor<'keeper> {
    child: Child<'keeper>,
    accepts: Accepts,
    patience: Duration,
    said: Vec<u8>,
    /// Whether its last line has no newline yet.
    is_mid_line: bool,
    end: Option<InteractorEnd>,
}

#[derive(Clone, Copy)]
pub enum InteractorEnd {
    /// By itself, or at a limit of its own.
    Ended(ProcessOutcome),
    /// It was still at work for a contestant that had failed.
    Dismissed,
    Hung,
}

impl<'keeper> Interactor<'keeper> {
    /// It has `patience` to come to an end once the contestant is gone.
    pub fn new(child: Child<'keeper>, accepts: Accepts, patience: Duration) -> Self {
        Self { child, accepts, patience, said: Vec::new(), is_mid_line: false, end: None }
    }

    /// How it ended, and its stderr.
    pub fn finish(self) -> (InteractorEnd, Vec<String>) {
        (self.end.unwrap_or(InteractorEnd::Dismissed), self.child.stderr())
    }

    fn listen(&mut self, dialogue: &mut Dialogue) -> Result<()> {
        let excess =
            self.child.check().filter(|stop| matches!(stop, StopReason::Cpu | StopReason::Memory | StopReason::Output));
        if self.end.is_none() && (excess.is_some() || self.child.has_ended()) {
            self.end = Some(InteractorEnd::Ended(self.child.end(excess)?));
        }
        self.child.take_output(&mut self.said);
        dialogue.note_all(Speaker::Referee, &self.said);
        self.is_mid_line = self.said.last().map_or(self.is_mid_line, |&last| last != b'\n');
        Ok(())
    }
}

impl<'keeper> Opponent<'keeper> for Interactor<'keeper> {
    fn exchange(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        self.child.send(heard);
        dialogue.note_all(Speaker::Contestant, heard);
        self.listen(dialogue)?;
        reply.extend_from_slice(&self.said);
        Ok(match self.end {
            Some(InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }))
                if (self.accepts)(code, &self.child.stderr()) =>
            {
                State::Finished
            }
            Some(_) => State::Rejected,
            None if self.child.has_closed_output() => State::Finished,
            None => State::Playing,
        })
    }

    fn hear_end_of_output(&mut self, _reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line().is_empty() {
            dialogue.note_all(Speaker::Contestant, b"\n");
        }
        self.child.close_input();
    }

    fn is_stuck(&self) -> bool {
        self.child.activity() == Activity::Stuck
    }

    fn child(&mut self) -> Option<&mut Child<'keeper>> {
        Some(&mut self.child)
    }

    fn conclude(&mut self, is_clean: bool, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()> {
        let kept_waiting = stop == Some(StopReason::WallWaitingForInput);
        let deadline = self.child.clock() + if kept_waiting { LAST_CHANCE } else { self.patience };
        let mut waiter = Waiter::new();
        let mut was_listening = false;
        while self.end.is_none() {
            let activity = if is_clean { Activity::Running } else { self.child.activity() };
            let wants_more = activity == Activity::Stuck || (activity == Activity::Listening && was_listening);
            was_listening = activity == Activity::Listening;
            if wants_more || self.child.clock() > deadline {
                self.child.end(Some(StopReason::Rejected))?;
                let is_to_blame = !wants_more && (is_clean || kept_waiting);
                self.end = Some(if is_to_blame { InteractorEnd::Hung } else { InteractorEnd::Dismissed });
            } else {
                waiter.wait(&mut self.child, None)?;
                self.listen(dialogue)?;
            }
        }
        // A contestant that floods it with moves also drives it over its own limits.
        let was_flooded = matches!(stop, Some(StopReason::Output | StopReason::Cpu | StopReason::WallComputing));
        if was_flooded && matches!(self.end, Some(InteractorEnd::Ended(ProcessOutcome { stop: Some(_), .. }))) {
            self.end = Some(InteractorEnd::Dismissed);
        }
        if self.is_mid_line {
            dialogue.note_all(Speaker::Referee, b"\n");
        }
        Ok(())
    }
}
