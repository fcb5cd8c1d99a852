//! Someone else's interactor as the opponent.
//!
//! All bytes pass through the referee, so it knows who failed first. The interactor sees the end of its input only
//! if the contestant exited cleanly. Otherwise it gets what was written and no more, and its complaint counts only
//! if that was enough for it.

use std::time::Duration;

use super::blame::OpponentExcess;
use super::exchange::LiveOpponent;
use super::{Dialogue, Opponent, State};
use crate::base::error::Result;
use crate::play::transcript::Speaker;
use crate::process::{Activity, Child, Exit, ProcessOutcome, ProcessTree, StopReason};

/// What an interactor gets to answer or end if it has already used up its time, or is far behind a flood of moves.
const GRACE: Duration = Duration::from_millis(200);
/// A flood may be over before the interactor has started, so it is not ended younger than this.
const START_UP: Duration = Duration::from_secs(1);

/// Whether an exit status and stderr say that it found no fault.
pub type Accepts = fn(i32, &[u8]) -> bool;

pub struct Interactor<Tree> {
    child: Child<Tree>,
    accepts: Accepts,
    output: Vec<u8>,
    /// Whether its last line has no newline yet.
    is_mid_line: bool,
    traffic: Traffic,
    end: Option<InteractorEnd>,
}

/// What has passed between the two sides.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub contestant_bytes: u64,
    /// Whether the interactor has written anything.
    pub has_spoken: bool,
    /// Whether it was sent a byte, or the end of its input, while it could still answer.
    pub has_heard: bool,
}

#[derive(Clone, Copy)]
pub enum InteractorEnd {
    /// By itself, or at a limit of its own.
    Ended(ProcessOutcome),
    /// It wanted more from a contestant that had failed.
    WaitingForInput,
    /// It was still running at its deadline.
    TimedOut,
}

impl InteractorEnd {
    pub fn excess(self) -> Option<OpponentExcess> {
        match self {
            Self::Ended(ProcessOutcome { stop: Some(_), .. }) => Some(OpponentExcess::Limit),
            Self::TimedOut => Some(OpponentExcess::Deadline),
            Self::Ended(_) | Self::WaitingForInput => None,
        }
    }
}

impl<Tree: ProcessTree> Interactor<Tree> {
    pub fn new(child: Child<Tree>, accepts: Accepts) -> Self {
        Self { child, accepts, output: Vec::new(), is_mid_line: false, traffic: Traffic::default(), end: None }
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Gives it its whole input at once, and waits for its end.
    pub fn send_all(&mut self, input: &[u8], dialogue: &mut Dialogue) -> Result<()> {
        self.exchange(input, &mut Vec::new(), dialogue)?;
        self.end_of_output(&mut Vec::new(), dialogue);
        self.conclude(true, None, dialogue)
    }

    /// How it ended, and its stderr.
    pub fn finish(self) -> (InteractorEnd, Vec<u8>) {
        (self.end.unwrap_or(InteractorEnd::WaitingForInput), self.child.stderr().into())
    }

    /// Its output closes a moment before its exit is known, and the contestant may react to that first.
    fn can_answer(&self) -> bool {
        self.end.is_none() && !self.child.has_closed_output()
    }

    /// By when it must end, on its own clock, now that the contestant is gone.
    fn deadline(&self, stop: Option<StopReason>) -> Duration {
        let now = self.child.wall_time();
        match stop {
            Some(StopReason::WallWaitingForInput) => now + GRACE,
            Some(stop) if stop.may_be_flood() && self.child.is_input_full() => (now + GRACE).max(START_UP),
            _ => now + self.child.limits().wall,
        }
    }

    fn read_output(&mut self, dialogue: &mut Dialogue) -> Result<()> {
        let excess = self.child.check_usage()?;
        if self.end.is_none() && (excess.is_some() || self.child.has_ended()) {
            self.end = Some(InteractorEnd::Ended(self.child.end(excess)?));
        }
        self.child.take_output(&mut self.output);
        self.traffic.has_spoken |= !self.output.is_empty();
        dialogue.note_all(Speaker::Referee, &self.output);
        self.is_mid_line = self.output.last().map_or(self.is_mid_line, |&last| last != b'\n');
        Ok(())
    }
}

impl<Tree: ProcessTree> LiveOpponent<Tree> for Interactor<Tree> {
    fn child(&mut self) -> Option<&mut Child<Tree>> {
        Some(&mut self.child)
    }
}

impl<Tree: ProcessTree> Opponent for Interactor<Tree> {
    fn exchange(&mut self, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        self.child.send(received);
        self.traffic.contestant_bytes += received.len() as u64;
        self.traffic.has_heard |= self.can_answer() && !received.is_empty();
        dialogue.note_all(Speaker::Contestant, received);
        self.read_output(dialogue)?;
        reply.extend_from_slice(&self.output);
        Ok(match self.end {
            Some(InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }))
                if (self.accepts)(code, self.child.stderr()) =>
            {
                State::Finished
            }
            Some(_) => State::Rejected,
            None if self.child.has_closed_output() => State::Finished,
            None => State::Playing,
        })
    }

    fn end_of_output(&mut self, _reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line().is_empty() {
            dialogue.note_all(Speaker::Contestant, b"\n");
        }
        self.traffic.has_heard |= self.can_answer();
        self.child.close_input();
    }

    fn needs_input(&self) -> bool {
        self.child.activity() == Activity::BlockedOnInput
    }

    fn conclude(&mut self, is_clean: bool, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()> {
        let deadline = self.deadline(stop);
        let mut was_waiting = false;
        while self.end.is_none() {
            let activity = if is_clean { Activity::Running } else { self.child.activity() };
            let wants_more =
                activity == Activity::BlockedOnInput || (activity == Activity::WaitingForInput && was_waiting);
            was_waiting = activity == Activity::WaitingForInput;
            if wants_more || self.child.wall_time() > deadline {
                self.child.end(Some(StopReason::Rejected))?;
                self.end = Some(if wants_more { InteractorEnd::WaitingForInput } else { InteractorEnd::TimedOut });
            } else {
                self.child.wait(None)?;
                self.read_output(dialogue)?;
            }
        }
        if self.is_mid_line {
            dialogue.note_all(Speaker::Referee, b"\n");
        }
        Ok(())
    }
}
