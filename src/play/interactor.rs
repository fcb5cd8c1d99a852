//! A judge that is a program, as the play loop sees it.
//!
//! All bytes pass through the referee, so it knows who failed first. The interactor sees the end of a seat's output only
//! if that seat exited cleanly. From a seat that failed, it gets what was written and no more, so its rejection counts
//! only if those bytes were enough to earn it.

use std::time::Duration;

use super::blame::JudgeExcess;
use super::judge_side::{JudgeSide, Seating};
use super::wiring::Wiring;
use super::{Dialogue, State};
use crate::base::error::Result;
use crate::play::transcript::Speaker;
use crate::process::{Activity, Child, Exit, ProcessOutcome, ProcessTree, StopReason};

/// How long an interactor gets to end if it has already used up its time, or is far behind a flood of moves.
const GRACE: Duration = Duration::from_millis(200);
/// An interactor is not ended for a flood until it is this old, because the flood may be over before it has started.
const START_UP: Duration = Duration::from_secs(1);

/// Tells from an interactor's exit status and stderr whether it found no fault.
pub type Accepts = fn(i32, &[u8]) -> bool;

pub struct Interactor<Tree: ProcessTree> {
    child: Child<Tree>,
    wiring: Box<dyn Wiring<Tree>>,
    accepts: Accepts,
    /// What it has just written to one seat.
    output: Vec<u8>,
    seats: usize,
    /// The seats that have failed, and how they ended. The interactor does not know of these yet.
    failed_seats: Vec<(usize, Exit)>,
    /// Its wall time when a seat last ended.
    last_seat_end: Duration,
    /// Whether it was waiting for input at the last look.
    was_waiting: bool,
    traffic: Traffic,
    end: Option<InteractorEnd>,
}

/// What has passed between the interactor and the seats.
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
    /// It ended by itself, or at a limit of its own.
    Ended(ProcessOutcome),
    /// It wanted more from a seat that had failed, so it has no verdict.
    WaitingForInput,
    /// It was still running at its deadline.
    TimedOut,
}

impl InteractorEnd {
    pub fn excess(self) -> Option<JudgeExcess> {
        match self {
            Self::Ended(ProcessOutcome { stop: Some(_), .. }) => Some(JudgeExcess::Limit),
            Self::TimedOut => Some(JudgeExcess::Deadline),
            Self::Ended(_) | Self::WaitingForInput => None,
        }
    }
}

impl<Tree: ProcessTree> Interactor<Tree> {
    pub fn new(child: Child<Tree>, wiring: Box<dyn Wiring<Tree>>, accepts: Accepts) -> Self {
        Self {
            child,
            wiring,
            accepts,
            output: Vec::new(),
            seats: 0,
            failed_seats: Vec::new(),
            last_seat_end: Duration::ZERO,
            was_waiting: false,
            traffic: Traffic::default(),
            end: None,
        }
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Plays it without a contestant: each seat that it asks for writes `output` and exits cleanly.
    pub fn play_fixed_output(&mut self, output: &[u8], dialogue: &mut Dialogue) -> Result<()> {
        loop {
            let seat = self.seats;
            match self.next_seat(seat, 0)? {
                Seating::Join(_) => {
                    self.exchange(seat, output, &mut Vec::new(), dialogue)?;
                    self.end_of_output(seat, &mut Vec::new(), dialogue);
                    self.seat_ended(seat, Exit::Code(0), true);
                }
                Seating::NotYet => self.wait(dialogue)?,
                Seating::Complete => return self.conclude(None, dialogue),
            }
        }
    }

    /// How it ended, and its stderr.
    pub fn finish(self) -> (InteractorEnd, Vec<u8>) {
        (self.end.unwrap_or(InteractorEnd::WaitingForInput), self.child.stderr().into())
    }

    /// Its output closes a moment before its exit is known, so both must be checked.
    fn can_answer(&self, seat: usize) -> bool {
        self.end.is_none() && !self.wiring.has_judge_closed(&self.child, seat)
    }

    /// By when it must end, on its own clock, now that all seats are gone.
    fn deadline(&self, stop: Option<StopReason>) -> Duration {
        let now = self.child.wall_time();
        match stop {
            Some(StopReason::WallWaitingForInput) => now + GRACE,
            Some(stop) if stop.may_be_flood() && self.child.is_input_full() => (now + GRACE).max(START_UP),
            _ => now + self.child.limits().wall,
        }
    }

    /// Notices its exit, or ends it if it is over a limit.
    fn check(&mut self) -> Result<()> {
        let excess = self.child.check_usage()?;
        if self.end.is_none() && (excess.is_some() || self.child.has_ended()) {
            self.end = Some(InteractorEnd::Ended(self.child.end(excess)?));
        }
        Ok(())
    }

    fn kill(&mut self, end: InteractorEnd) -> Result<()> {
        self.child.end(Some(StopReason::Rejected))?;
        self.end = Some(end);
        Ok(())
    }

    /// Puts what it has written to a seat in `self.output`.
    fn receive(&mut self, seat: usize, dialogue: &mut Dialogue) {
        self.wiring.receive(&mut self.child, seat, &mut self.output);
        self.traffic.has_spoken |= !self.output.is_empty();
        dialogue.note_all(seat, Speaker::Referee, &self.output);
    }

    /// Waits while no seat is running. What it writes meanwhile is only noted.
    fn wait(&mut self, dialogue: &mut Dialogue) -> Result<()> {
        self.child.wait_with(&mut [] as &mut [Box<Child<Tree>>], self.wiring.pipes())?;
        self.check()?;
        (0..self.seats).for_each(|seat| self.receive(seat, dialogue));
        Ok(())
    }

    /// Whether it waits for input after a seat has failed. A wait that a timer could end must be seen twice in a row.
    fn waits_for_failed_seat(&mut self) -> bool {
        if self.failed_seats.is_empty() {
            return false;
        }
        let activity = self.wiring.activity(&self.child);
        let was_waiting = std::mem::replace(&mut self.was_waiting, activity == Activity::WaitingForInput);
        activity == Activity::BlockedOnInput || (self.was_waiting && was_waiting)
    }

    /// Tells it how the failed seats ended, if the wiring can, and lets it run to its end. It then has no verdict.
    fn end_without_verdict(&mut self, deadline: Duration, dialogue: &mut Dialogue) -> Result<()> {
        let mut was_told = false;
        for (seat, exit) in std::mem::take(&mut self.failed_seats) {
            was_told |= self.wiring.report_exit(&mut self.child, seat, exit);
        }
        while was_told && self.end.is_none() && self.child.wall_time() <= deadline && !self.needs_input() {
            self.wait(dialogue)?;
        }
        self.kill(InteractorEnd::WaitingForInput)
    }
}

impl<Tree: ProcessTree> JudgeSide<Tree> for Interactor<Tree> {
    fn next_seat(&mut self, joined: usize, running: usize) -> Result<Seating> {
        let seating = self.wiring.next_seat(&mut self.child, joined)?;
        match seating {
            Seating::Join(_) => self.seats += 1,
            Seating::NotYet if self.end.is_some() => return Ok(Seating::Complete),
            // While no seat runs, nothing else watches the interactor.
            Seating::NotYet if running == 0 => {
                self.check()?;
                if self.end.is_none() && self.child.wall_time() > self.last_seat_end + self.child.limits().wall {
                    self.kill(InteractorEnd::TimedOut)?;
                } else if self.waits_for_failed_seat() {
                    return Ok(Seating::Complete);
                }
            }
            Seating::NotYet | Seating::Complete => {}
        }
        Ok(seating)
    }

    fn exchange(
        &mut self,
        seat: usize,
        received: &[u8],
        reply: &mut Vec<u8>,
        dialogue: &mut Dialogue,
    ) -> Result<State> {
        self.wiring.send(&mut self.child, seat, received);
        self.traffic.contestant_bytes += received.len() as u64;
        self.traffic.has_heard |= !received.is_empty() && self.can_answer(seat);
        dialogue.note_all(seat, Speaker::Contestant, received);
        self.check()?;
        self.receive(seat, dialogue);
        reply.extend_from_slice(&self.output);
        Ok(match self.end {
            Some(InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }))
                if (self.accepts)(code, self.child.stderr()) =>
            {
                State::Finished
            }
            Some(_) => State::Rejected,
            None if self.wiring.has_judge_closed(&self.child, seat) => State::Finished,
            None => State::Playing,
        })
    }

    fn end_of_output(&mut self, seat: usize, _reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        dialogue.end_line(seat, Speaker::Contestant);
        self.traffic.has_heard |= self.can_answer(seat);
        self.wiring.close(&mut self.child, seat);
    }

    fn seat_ended(&mut self, seat: usize, exit: Exit, is_clean: bool) {
        self.last_seat_end = self.child.wall_time();
        if is_clean {
            self.wiring.report_exit(&mut self.child, seat, exit);
        } else {
            self.failed_seats.push((seat, exit));
        }
    }

    fn conclude(&mut self, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()> {
        let deadline = self.deadline(stop);
        while self.end.is_none() {
            if self.waits_for_failed_seat() {
                self.end_without_verdict(deadline, dialogue)?;
            } else if self.child.wall_time() > deadline {
                self.kill(InteractorEnd::TimedOut)?;
            } else {
                self.wait(dialogue)?;
            }
        }
        (0..self.seats).for_each(|seat| dialogue.end_line(seat, Speaker::Referee));
        Ok(())
    }

    fn needs_input(&self) -> bool {
        self.wiring.activity(&self.child) == Activity::BlockedOnInput
    }

    fn shares_time_limit(&self) -> bool {
        self.wiring.shares_time_limit()
    }

    fn process(&mut self) -> Option<(&mut Child<Tree>, &mut [Tree::Pipes])> {
        Some((&mut self.child, self.wiring.pipes()))
    }
}
