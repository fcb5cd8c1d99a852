//! Takes the time that an interactor needs for its replies off the contestant's wall clock.
//!
//! A wait is taken off only when a reply ends it. Until then, the contestant might just be sleeping.

use std::time::Duration;

use crate::process::{Child, Limits, ProcessTree};

/// The most that is taken off is this many times the interactor's time limit, so that every case ends.
pub const MAX_DISCOUNTED_LIMITS: u32 = 10;

pub struct ReplyTimer {
    /// The contestant's elapsed time when either side last wrote.
    silent_since: Duration,
    /// The interactor's wall time when either side last wrote.
    interactor_silent_since: Duration,
    /// Whether the interactor has not written since the contestant did, or since the start.
    is_reply_due: bool,
    discounted: Duration,
}

impl ReplyTimer {
    pub fn new() -> Self {
        let zero = Duration::ZERO;
        Self { silent_since: zero, interactor_silent_since: zero, is_reply_due: true, discounted: zero }
    }

    /// Notes which sides have just written.
    pub fn note<Tree: ProcessTree>(
        &mut self,
        (contestant, has_written): (&mut Child<Tree>, bool),
        (interactor, has_replied): (&Child<Tree>, bool),
    ) {
        if !has_written && !has_replied {
            return;
        }
        let now = contestant.elapsed();
        self.is_reply_due |= has_written;
        let was_awaited = has_replied && !has_written && (self.is_reply_due || contestant.was_waiting_for_input());
        let wait = if was_awaited { now.saturating_sub(self.silent_since) } else { Duration::ZERO };
        let discount = wait.min(self.allowance(interactor.limits()));
        contestant.discount(discount);
        self.discounted += discount;
        (self.silent_since, self.interactor_silent_since) = (now - discount, interactor.wall_time());
        self.is_reply_due &= !has_replied;
    }

    /// Whether a reply may still come in time, and bring the contestant back under its wall limit.
    pub fn may_still_discount<Tree: ProcessTree>(
        &self,
        contestant: &mut Child<Tree>,
        interactor: &Child<Tree>,
    ) -> bool {
        let wait = contestant.elapsed().saturating_sub(self.silent_since).min(self.allowance(interactor.limits()));
        let silence = interactor.wall_time().saturating_sub(self.interactor_silent_since);
        silence <= interactor.limits().wall && contestant.wall_time().saturating_sub(wait) <= contestant.limits().wall
    }

    /// How much more waiting time may be taken off the contestant's wall clock.
    fn allowance(&self, interactor: Limits) -> Duration {
        interactor.wall * MAX_DISCOUNTED_LIMITS - self.discounted
    }
}
