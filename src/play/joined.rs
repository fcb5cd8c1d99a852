//! Watches a seat that is *joined* to its judge: the two share their pipes, so the referee sees none of the bytes.
//!
//! The relay does three things that then cannot be done. It counts the output, it lets no write block, and it knows how
//! long each reply took. A [`Watch`] checks from outside that none of them would have mattered. Where one might have,
//! the play is *undecided*, and the engine plays the case again through the relay. That gives the solver a second
//! try, so a play goes on for as long as it can, and a rejection always stands.

use std::time::Duration;

use super::blame::{self, Violation};
use super::reply_timer::MAX_DISCOUNTED_LIMITS;
use crate::process::{
    Activity, BytesMoved, Child, MAX_OUTPUT, ProcessOutcome, ProcessTree, SAMPLE_INTERVAL, StopReason,
};

/// Sampling the processes is most of what a joined play costs the referee. So only this many checks come at the usual
/// rate, and later checks and samples are [`LATER_INTERVAL`] apart.
const QUICK_CHECKS: u32 = 2;
const LATER_INTERVAL: Duration = Duration::from_millis(30);
/// A pipe may be full for a moment in any play. It counts only if it is full at this many checks.
const LASTING_CHECKS: u32 = 5;
/// A *count* asks the system how many bytes each side has read and written. It is made at one check in this many, and
/// when the seat ends.
const CHECKS_PER_COUNT: u32 = 5;

/// Whether the seats of a play were joined to its judge, and if so, how far the result can be trusted.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum JoinOutcome {
    /// No seat was joined.
    #[default]
    Relayed,
    /// The verdict is what the relay would have given, but the result has no dialogue.
    Decided,
    /// The judge's rejection looks like a crash. That is JE if nothing had been exchanged yet, which only the relay sees.
    MayBeJudgesCrash,
    /// The relay might have given another verdict, so the result must be dropped.
    Undecided,
}

pub struct Watch {
    /// The most that the seat may write.
    output_limit: u64,
    /// The bytes that the judge had read when the seat joined. None of them came from the seat.
    read_before_joining: u64,
    /// The bytes of the seat's output that the referee has read, which it does only once the judge has ended.
    pub bytes_taken: u64,
    checks: u32,
    checks_at_full_pipe: u32,
    /// At how many checks in a row both sides were stuck.
    checks_while_stuck: u32,
    /// The context switches of the judge's threads at the last check, if it looked stuck then. They change when it runs.
    judge_switches: Option<Vec<(i32, u64)>>,
    /// The seat's bytes at the first count. They include the loading of its program, which is not output or input.
    seat_at_first_count: Option<BytesMoved>,
    /// What the seat had read, and the judge had written, at the last count.
    last_count: Option<BytesMoved>,
    /// What `discounted` was when the judge last seemed to reply.
    discounted_at_reply: Duration,
    /// The seat's elapsed time at the last check.
    last_check: Duration,
    /// All that has been taken off the seat's wall clock because the judge was busy.
    discounted: Duration,
    /// The part of that in which the seat was not blocked on its input. The relay would take it off only if the judge
    /// was the next to write, which cannot be seen from outside.
    doubtful: Duration,
}

impl Watch {
    /// Gives `None` if the judge's bytes cannot be counted.
    pub fn new<Tree: ProcessTree>(judge: &Child<Tree>, output_limit: u64) -> Option<Self> {
        Some(Self {
            output_limit,
            read_before_joining: judge.bytes_moved()?.read,
            bytes_taken: 0,
            checks: 0,
            checks_at_full_pipe: 0,
            checks_while_stuck: 0,
            judge_switches: None,
            seat_at_first_count: None,
            last_count: None,
            discounted_at_reply: Duration::ZERO,
            last_check: Duration::ZERO,
            discounted: Duration::ZERO,
            doubtful: Duration::ZERO,
        })
    }

    pub fn is_check_due<Tree: ProcessTree>(&self, seat: &mut Child<Tree>) -> bool {
        seat.elapsed() >= self.last_check + if self.checks < QUICK_CHECKS { SAMPLE_INTERVAL } else { LATER_INTERVAL }
    }

    /// Takes the time since the last check off the seat's wall clock if the judge is busy, whatever the seat is doing.
    ///
    /// Over many checks this adds up to all that the relay could have taken off. A seat that still reaches its wall
    /// limit would therefore reach it through the relay too.
    pub fn discount_wait<Tree: ProcessTree>(&mut self, seat: &mut Child<Tree>, is_judge_busy: bool) {
        let mut now = seat.elapsed();
        if is_judge_busy {
            let wait = now.saturating_sub(self.last_check);
            seat.discount(wait);
            now -= wait;
            self.discounted += wait;
            if seat.last_activity() != Activity::BlockedOnInput {
                self.doubtful += wait;
            }
        }
        self.last_check = now;
    }

    /// Makes one check during the play. Returns true if only the relay can decide the case, so this play should end.
    pub fn is_undecided<Tree: ProcessTree>(
        &mut self,
        seat: &mut Child<Tree>,
        judge: &mut Child<Tree>,
        is_judge_busy: bool,
    ) -> bool {
        self.checks += 1;
        if self.checks == QUICK_CHECKS {
            seat.sample_every(LATER_INTERVAL);
            judge.sample_every(LATER_INTERVAL);
        }
        let is_count_due = self.checks.is_multiple_of(CHECKS_PER_COUNT);
        if is_count_due {
            self.look_for_reply(seat, judge);
        }
        // The judge seems to be over a time limit, but only the relay can measure that exactly.
        let is_reply_late = self.discounted - self.discounted_at_reply > judge.limits().wall;
        let is_judge_too_slow = self.discounted > judge.limits().wall * MAX_DISCOUNTED_LIMITS;
        is_reply_late
            || is_judge_too_slow
            || self.are_both_stuck(seat, judge, is_judge_busy)
            || (is_count_due && self.is_flood(seat, judge))
    }

    /// Assumes that the judge has replied if, since the last count, it has written something and the seat has read something.
    fn look_for_reply<Tree: ProcessTree>(&mut self, seat: &Child<Tree>, judge: &Child<Tree>) {
        let (written, read) =
            (judge.bytes_moved().unwrap_or_default().written, seat.bytes_moved().unwrap_or_default().read);
        if self.last_count.is_some_and(|last| written != last.written && read != last.read) {
            self.discounted_at_reply = self.discounted;
        }
        self.last_count = Some(BytesMoved { read, written });
    }

    /// Whether the seat cannot write, while the judge waits for it or cannot write either. A judge that only pauses
    /// will read on, and may then reject.
    fn are_both_stuck<Tree: ProcessTree>(
        &mut self,
        seat: &Child<Tree>,
        judge: &Child<Tree>,
        is_judge_busy: bool,
    ) -> bool {
        let is_full = seat.unread_output().fills_pipe;
        self.checks_at_full_pipe += u32::from(is_full);
        let looks_stuck = is_full && (!is_judge_busy || seat.is_joined_input_full());
        let switches = looks_stuck.then(|| judge.context_switches());
        let has_judge_stood_still = looks_stuck && switches == self.judge_switches;
        self.checks_while_stuck = if has_judge_stood_still { self.checks_while_stuck + 1 } else { 0 };
        self.judge_switches = switches;
        self.checks_while_stuck >= LASTING_CHECKS
    }

    /// Whether the counts of both sides are over an output limit. That is still no proof, because each count includes
    /// files and a program's inner pipes.
    fn is_flood<Tree: ProcessTree>(&mut self, seat: &Child<Tree>, judge: &Child<Tree>) -> bool {
        let now = seat.bytes_moved();
        let first = *self.seat_at_first_count.get_or_insert(now.unwrap_or_default());
        let is_over = |now: BytesMoved| {
            now.written.saturating_sub(first.written) > self.output_limit
                || now.read.saturating_sub(first.read) > MAX_OUTPUT
        };
        now.is_none_or(is_over) && self.may_exceed_output(seat, judge)
    }

    /// Whether the seat, which has just ended, might have ended otherwise through the relay.
    pub fn is_in_doubt_at_end<Tree: ProcessTree>(
        &self,
        outcome: &ProcessOutcome,
        seat: &Child<Tree>,
        judge: &Child<Tree>,
    ) -> bool {
        let was_held_back = self.checks_at_full_pipe >= LASTING_CHECKS;
        let (used, limit) = (seat.wall_time(), seat.limits().wall);
        let may_exceed_wall = used <= limit && used + self.doubtful > limit;
        may_exceed_wall
            || may_have_failed_from_joining(outcome, seat, was_held_back)
            || self.may_exceed_output(seat, judge)
    }

    /// Whether either side may be over its output limit. This goes by all that the judge has read and written. That
    /// includes its files, so it may be too high. The seat's own counts are not used, because it could write in a way
    /// that the system does not count.
    fn may_exceed_output<Tree: ProcessTree>(&self, seat: &Child<Tree>, judge: &Child<Tree>) -> bool {
        let unread = seat.unread_output().bytes;
        judge.bytes_moved().is_none_or(|now| {
            let from_seat = now.read.saturating_sub(self.read_before_joining) + unread + self.bytes_taken;
            // What the judge wrote before the seat joined counts too, since it was waiting in the pipe.
            from_seat > self.output_limit || now.written > MAX_OUTPUT
        })
    }
}

/// Whether the seat failed while the judge had not read its output, in a way that the relay might have prevented.
fn may_have_failed_from_joining<Tree: ProcessTree>(
    outcome: &ProcessOutcome,
    seat: &Child<Tree>,
    was_held_back: bool,
) -> bool {
    match blame::violation(outcome, &seat.limits()) {
        _ if outcome.stop == Some(StopReason::Rejected) => false,
        // It may have spent its time on trying to write, or its memory on what it could not write.
        Some(_) if was_held_back => true,
        // A write that does not block fails on a full pipe. The relay keeps the pipe empty.
        Some(Violation::Exit(_)) => seat.unread_output().fills_pipe,
        // The judge may be stuck in a write of its own. Through the relay, it might have rejected a line before the MLE.
        Some(Violation::Limit(StopReason::Memory)) => seat.unread_output().bytes > 0,
        _ => false,
    }
}
