//! A judge that is a program, as the play loop sees it.
//!
//! The referee holds a write end of the interactor's input, whether it relays the bytes or not. The interactor therefore
//! sees the end of a seat's output only if that seat exited cleanly. After a crash, it can still reject a line that was
//! written, but it cannot turn the crash into WA by complaining of an early end.

mod ending;
mod outcome;

use std::time::Duration;

pub use self::outcome::{InteractorEnd, Printed, Traffic};
use super::joined::{JoinOutcome, Watch};
use super::judge_side::{JudgeSide, Seating};
use super::wiring::Wiring;
use super::{Dialogue, State};
use crate::base::error::Result;
use crate::play::transcript::Speaker;
use crate::process::{Activity, Child, Exit, JoinedEnds, ProcessTree, StopReason};

/// Tells from an interactor's exit status and its own output whether it found no fault.
type Accepts = Box<dyn Fn(i32, &Printed) -> bool>;

pub struct Interactor<Tree: ProcessTree> {
    child: Child<Tree>,
    wiring: Box<dyn Wiring<Tree>>,
    accepts: Accepts,
    /// The most that a joined seat may write. It is `None` if seats must not be joined.
    joined_output_limit: Option<u64>,
    /// What it has just written to one seat.
    output: Vec<u8>,
    /// The seats that have failed, and how they ended. The interactor does not know of these yet.
    failed_seats: Vec<(usize, Exit)>,
    /// Its wall time when a seat last ended.
    last_seat_end: Duration,
    /// Whether it was waiting for input at the last call of [`Self::waits_for_failed_seat`].
    was_waiting: bool,
    traffic: Traffic,
    end: Option<InteractorEnd>,
    /// These two are known once it has ended.
    printed: Printed,
    has_accepted: bool,
}

impl<Tree: ProcessTree> Interactor<Tree> {
    pub fn new(
        child: Child<Tree>,
        wiring: Box<dyn Wiring<Tree>>,
        accepts: impl Fn(i32, &Printed) -> bool + 'static,
    ) -> Self {
        Self {
            child,
            wiring,
            accepts: Box::new(accepts),
            joined_output_limit: None,
            output: Vec::new(),
            failed_seats: Vec::new(),
            last_seat_end: Duration::ZERO,
            was_waiting: false,
            traffic: Traffic::default(),
            end: None,
            printed: Printed::default(),
            has_accepted: false,
        }
    }

    /// Lets its seats talk to it directly, where that is possible. Each may write this many bytes.
    pub fn allow_joining(&mut self, output_limit: u64) {
        self.joined_output_limit = Some(output_limit);
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    pub fn uses_stdout(&self) -> bool {
        self.wiring.uses_stdout()
    }

    /// Plays it without a contestant: each seat that it asks for writes `output` and exits cleanly.
    pub fn play_fixed_output(&mut self, output: &[u8], dialogue: &mut Dialogue) -> Result<()> {
        loop {
            let seat = self.traffic.seats;
            match self.next_seat(seat, 0)? {
                Seating::Start(_) => {
                    self.exchange(seat, output, &mut Vec::new(), dialogue)?;
                    self.end_of_output(seat, &mut Vec::new(), dialogue);
                    self.seat_ended(seat, Exit::Code(0), true);
                }
                Seating::NotYet => self.wait(dialogue)?,
                Seating::Complete => return self.conclude(None, dialogue),
            }
        }
    }

    pub fn finish(self) -> (InteractorEnd, Printed) {
        (self.end.unwrap_or(InteractorEnd::WaitingForInput), self.printed)
    }

    /// Its stdout closes a moment before its exit is known, so both must be checked.
    fn can_answer(&self, seat: usize) -> bool {
        self.end.is_none() && !(self.uses_stdout() && self.wiring.has_judge_closed(&self.child, seat))
    }

    /// Notices its exit, or ends it if it is over a limit.
    fn check(&mut self) -> Result<()> {
        let excess = self.child.check_usage()?;
        if self.end.is_none() && (excess.is_some() || self.child.has_ended()) {
            let outcome = self.child.end(excess)?;
            self.note_end(InteractorEnd::Ended(outcome));
        }
        Ok(())
    }

    fn kill(&mut self, end: InteractorEnd) -> Result<()> {
        self.child.end(Some(StopReason::Rejected))?;
        self.note_end(end);
        Ok(())
    }

    fn note_end(&mut self, end: InteractorEnd) {
        if !self.uses_stdout() {
            self.child.take_output(&mut self.printed.stdout);
        }
        self.printed.stderr = self.child.stderr().into();
        self.printed.stderr_cut = self.child.stderr_cut();
        self.has_accepted = end.status().is_some_and(|code| (self.accepts)(code, &self.printed));
        self.end = Some(end);
    }

    /// Puts what it has written to a seat in `self.output`.
    fn receive(&mut self, seat: usize, dialogue: &mut Dialogue) {
        self.wiring.receive(&mut self.child, seat, &mut self.output);
        self.traffic.judge_has_written |= !self.output.is_empty();
        dialogue.note_all(seat, Speaker::Referee, &self.output);
    }

    /// Waits while no seat is running. What it writes meanwhile goes to the dialogue, and to no seat.
    fn wait(&mut self, dialogue: &mut Dialogue) -> Result<()> {
        self.child.wait_with(&mut [] as &mut [Box<Child<Tree>>], self.wiring.pipes())?;
        self.check()?;
        (0..self.traffic.seats).for_each(|seat| self.receive(seat, dialogue));
        Ok(())
    }
}

impl<Tree: ProcessTree> JudgeSide<Tree> for Interactor<Tree> {
    fn next_seat(&mut self, started: usize, running: usize) -> Result<Seating> {
        let seating = self.wiring.next_seat(&mut self.child, started)?;
        match seating {
            Seating::Start(_) => self.traffic.seats += 1,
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

    fn join(&mut self, seat: usize) -> Option<(JoinedEnds, Watch)> {
        let watch = Watch::new(&self.child, self.joined_output_limit?)?;
        let ends = self.wiring.join(&mut self.child, seat)?;
        self.traffic.joining = JoinOutcome::Decided;
        // The bytes are unknown from now on, so it must not be blamed for writing none.
        self.traffic.judge_has_written = true;
        Some((ends, watch))
    }

    fn note_doubt(&mut self) {
        self.traffic.is_in_doubt = true;
    }

    fn abandon(&mut self) -> Result<()> {
        self.traffic.joining = JoinOutcome::Undecided;
        self.joined_output_limit = None;
        if self.end.is_none() { self.kill(InteractorEnd::WaitingForInput) } else { Ok(()) }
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
        self.traffic.judge_has_received |= !received.is_empty() && self.can_answer(seat);
        dialogue.note_all(seat, Speaker::Contestant, received);
        self.check()?;
        self.receive(seat, dialogue);
        reply.extend_from_slice(&self.output);
        Ok(match self.end {
            Some(_) if self.has_accepted => State::Finished,
            Some(_) => State::Rejected,
            None if self.wiring.has_judge_closed(&self.child, seat) => State::Finished,
            None => State::Playing,
        })
    }

    fn end_of_output(&mut self, seat: usize, _reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        dialogue.end_line(seat, Speaker::Contestant);
        self.traffic.judge_has_received |= self.can_answer(seat);
        self.wiring.close(&mut self.child, seat);
    }

    fn seat_ended(&mut self, seat: usize, exit: Exit, is_clean: bool) {
        self.last_seat_end = self.child.wall_time();
        self.wiring.unjoin(&mut self.child, seat);
        // A seat may have failed only because the judge hung up on it, and that judge's verdict came first.
        if is_clean || self.wiring.has_judge_hung_up(seat) {
            self.wiring.report_exit(&mut self.child, seat, exit);
        } else {
            self.failed_seats.push((seat, exit));
        }
    }

    fn conclude(&mut self, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()> {
        self.run_to_end(stop, dialogue)
    }

    fn needs_input(&self) -> bool {
        is_blocked(self.wiring.activity(&self.child))
    }

    fn shares_time_limit(&self) -> bool {
        self.wiring.shares_time_limit()
    }

    fn process(&mut self) -> Option<(&mut Child<Tree>, &mut [Tree::Pipes])> {
        Some((&mut self.child, self.wiring.pipes()))
    }
}

/// Whether only a seat can wake a judge that is doing this.
fn is_blocked(activity: Activity) -> bool {
    matches!(activity, Activity::BlockedOnInput | Activity::BlockedOnChild)
}
