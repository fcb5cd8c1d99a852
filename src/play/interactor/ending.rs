//! Brings an interactor to its end once all seats are gone.

use std::time::Duration;

use super::{Interactor, InteractorEnd, is_blocked};
use crate::base::error::Result;
use crate::play::Dialogue;
use crate::play::judge_side::JudgeSide;
use crate::play::transcript::Speaker;
use crate::process::{Activity, Exit, ProcessTree, StopReason};

/// How long an interactor gets to end if it has already used up its time, or is far behind a flood of moves.
const GRACE: Duration = Duration::from_millis(200);
/// An interactor that is behind a flood of moves may run at least until this long after its start. The contestant can
/// reach its output limit before a slow interactor has even begun to read.
const START_UP: Duration = Duration::from_secs(1);

impl<Tree: ProcessTree> Interactor<Tree> {
    /// Waits for its exit. It is killed at its deadline, or as soon as it waits for a seat that has failed. `stop` is why
    /// the referee ended that seat.
    pub(super) fn run_to_end(&mut self, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()> {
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

    /// Whether the interactor waits for input after a seat has failed. If a timer could end the wait, it counts only
    /// when two calls in a row see it.
    pub(super) fn waits_for_failed_seat(&mut self) -> bool {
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

    /// An interactor may stop reading, perhaps because it has rejected a line, and then wait for the solver to exit.
    /// If that was the deadlock, it is told that the seats have exited cleanly, so that it can give its verdict.
    fn release_if_done_reading(&mut self) {
        if self.end.is_none() && self.wiring.activity(&self.child) == Activity::BlockedOnChild {
            for &(seat, _) in &self.failed_seats {
                self.wiring.report_exit(&mut self.child, seat, Exit::Code(0));
            }
        }
    }
}
