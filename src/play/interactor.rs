//! A judge that is a program, as the play loop sees it.
//!
//! The referee holds a write end of the interactor's input, whether it relays the bytes or not. The interactor therefore
//! sees the end of a seat's output only if that seat exited cleanly. From a seat that failed, it gets what was written and
//! no more, so its rejection counts only if those bytes were enough to earn it.

use std::time::Duration;

use super::blame::JudgeExcess;
use super::joined::{JoinOutcome, Watch};
use super::judge_side::{JudgeSide, Seating};
use super::wiring::Wiring;
use super::{Dialogue, State};
use crate::base::error::Result;
use crate::play::transcript::Speaker;
use crate::process::{Activity, Child, Exit, JoinedEnds, ProcessOutcome, ProcessTree, StopReason};

/// How long an interactor gets to end if it has already used up its time, or is far behind a flood of moves.
const GRACE: Duration = Duration::from_millis(200);
/// An interactor that is behind a flood of moves may run at least until this long after its start. The contestant can
/// reach its output limit before a slow interactor has even begun to read.
const START_UP: Duration = Duration::from_secs(1);

/// How much of the end of a judge's own stdout is searched for its last lines.
const END_OF_STDOUT: usize = 16 << 10;

/// Tells from an interactor's exit status and its own output whether it found no fault.
type Accepts = Box<dyn Fn(i32, &Printed) -> bool>;

/// A judge's own output, as opposed to what it has sent to the seats.
#[derive(Default)]
pub struct Printed {
    /// Empty if the wiring uses its stdout.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Printed {
    pub fn end_of_stdout(&self) -> &[u8] {
        &self.stdout[self.stdout.len().saturating_sub(END_OF_STDOUT)..]
    }
}

pub struct Interactor<Tree: ProcessTree> {
    child: Child<Tree>,
    wiring: Box<dyn Wiring<Tree>>,
    accepts: Accepts,
    /// Present if its seats may be joined to it. It is the most that a seat may write.
    joined_output_limit: Option<u64>,
    /// What it has just written to one seat.
    output: Vec<u8>,
    /// The seats that have failed, and how they ended. The interactor does not know of these yet.
    failed_seats: Vec<(usize, Exit)>,
    /// Its wall time when a seat last ended.
    last_seat_end: Duration,
    /// Whether it was waiting for input at the last look.
    was_waiting: bool,
    traffic: Traffic,
    end: Option<InteractorEnd>,
    /// These two are known once it has ended.
    printed: Printed,
    has_accepted: bool,
}

/// What has passed between the interactor and the seats.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    /// How many seats have started.
    pub seats: usize,
    pub contestant_bytes: u64,
    /// Whether the interactor has written anything.
    pub has_spoken: bool,
    /// Whether it was sent a byte, or the end of its input, while it could still answer.
    pub has_heard: bool,
    /// Once a seat has been joined to it, the bytes are unknown, and the interactor is taken to have spoken.
    pub joining: JoinOutcome,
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
    /// Its exit status, if it has exited by itself.
    pub fn status(self) -> Option<i32> {
        match self {
            Self::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => Some(code),
            _ => None,
        }
    }

    pub fn excess(self) -> Option<JudgeExcess> {
        match self {
            Self::Ended(ProcessOutcome { stop: Some(_), .. }) => Some(JudgeExcess::Limit),
            Self::TimedOut => Some(JudgeExcess::Deadline),
            Self::Ended(_) | Self::WaitingForInput => None,
        }
    }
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

    /// The time on the interactor's wall clock by which it must end, now that all seats are gone. It normally gets a
    /// whole wall limit more. It gets only `GRACE` if a seat has already waited for it up to the wall limit, or if it
    /// is far behind a flood of moves.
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
        self.has_accepted = end.status().is_some_and(|code| (self.accepts)(code, &self.printed));
        self.end = Some(end);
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
        (0..self.traffic.seats).for_each(|seat| self.receive(seat, dialogue));
        Ok(())
    }

    /// Whether the interactor waits for input after a seat has failed. If a timer could end the wait, it counts only
    /// when two calls in a row see it.
    fn waits_for_failed_seat(&mut self) -> bool {
        if self.failed_seats.is_empty() {
            return false;
        }
        let activity = self.wiring.activity(&self.child);
        let was_waiting = std::mem::replace(&mut self.was_waiting, activity == Activity::WaitingForInput);
        is_blocked(activity) || (self.was_waiting && was_waiting)
    }

    /// Tells it how the failed seats ended, if the wiring can, and lets it run to its end. It then has no verdict.
    fn end_without_verdict(&mut self, deadline: Duration, dialogue: &mut Dialogue) -> Result<()> {
        self.wiring.refuse_more_seats();
        let mut was_told = false;
        for (seat, exit) in std::mem::take(&mut self.failed_seats) {
            was_told |= self.wiring.report_exit(&mut self.child, seat, exit);
        }
        while was_told && self.end.is_none() && self.child.wall_time() <= deadline && !self.needs_input() {
            self.wait(dialogue)?;
        }
        self.kill(InteractorEnd::WaitingForInput)
    }

    /// Ends a deadlock in which it had stopped reading, and only waited for the solver to exit. It may have rejected a
    /// line, so it is let go on as if the seats had exited cleanly, and its verdict counts.
    fn release_if_done_reading(&mut self) {
        if self.end.is_none() && self.wiring.activity(&self.child) == Activity::BlockedOnChild {
            for &(seat, _) in &self.failed_seats {
                self.wiring.report_exit(&mut self.child, seat, Exit::Code(0));
            }
        }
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
        (self.traffic.joining, self.traffic.has_spoken) = (JoinOutcome::Decided, true);
        Some((ends, watch))
    }

    fn abandon(&mut self) -> Result<()> {
        (self.traffic.joining, self.joined_output_limit) = (JoinOutcome::Undecided, None);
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
        self.traffic.has_heard |= !received.is_empty() && self.can_answer(seat);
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
        self.traffic.has_heard |= self.can_answer(seat);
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
        let deadline = self.deadline(stop);
        if stop == Some(StopReason::Deadlock) {
            self.release_if_done_reading();
        }
        while self.end.is_none() {
            if self.waits_for_failed_seat() {
                self.end_without_verdict(deadline, dialogue)?;
            } else if self.child.wall_time() > deadline {
                self.kill(InteractorEnd::TimedOut)?;
            } else {
                self.wait(dialogue)?;
            }
        }
        (0..self.traffic.seats).for_each(|seat| dialogue.end_line(seat, Speaker::Referee));
        Ok(())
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
