//! Watches a seat that is *joined* to its judge: the two share their pipes, so the referee sees none of the bytes.
//!
//! The relay does three things that then cannot be done. It counts the output, it lets no write block, and it knows how
//! long each reply took. A [`Watch`] checks from outside that none of them would have mattered. Where one might have,
//! the play is *undecided*, and the engine plays the case again through the relay.

use std::time::Duration;

use crate::process::{Activity, BytesMoved, Child, MAX_OUTPUT, ProcessTree, SAMPLE_INTERVAL};

/// The samples are most of what a joined play costs the referee, so after this many looks they are taken less often.
const QUICK_LOOKS: u32 = 2;
const LATER_INTERVAL: Duration = Duration::from_millis(30);
/// A seat whose output fills its pipe at this many looks is being held back by its judge.
const MAX_LOOKS_AT_FULL_PIPE: u32 = 5;
/// The bytes are counted at one look in this many, and when the seat ends.
const LOOKS_PER_COUNT: u32 = 5;

/// What came of the offer to join a case's seats to its judge.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum JoinOutcome {
    /// The judge or the system does not allow it, so the case was relayed.
    #[default]
    Relayed,
    /// The verdict is what the relay would have given, but the result has no dialogue.
    Decided,
    /// The judge's rejection looks like a crash, which is JE if no byte had crossed yet.
    MayBeJudgesCrash,
    /// The result means nothing.
    Undecided,
}

pub struct Watch {
    /// The most that the seat may write.
    output_limit: u64,
    /// What the judge had read and written when the seat joined.
    judge_at_start: BytesMoved,
    /// What the referee has read from the seat since the judge ended.
    pub bytes_taken: u64,
    looks: u32,
    looks_at_full_pipe: u32,
    /// The seat's elapsed time at the last look.
    last_look: Duration,
    /// All that has been taken off the seat's wall clock because the judge was busy.
    discounted: Duration,
    /// The part of that in which the seat was not waiting for input. The relay takes it off only if a reply follows.
    doubtful: Duration,
}

impl Watch {
    /// Gives `None` if the judge's bytes cannot be counted.
    pub fn new<Tree: ProcessTree>(judge: &Child<Tree>, output_limit: u64) -> Option<Self> {
        Some(Self {
            output_limit,
            judge_at_start: judge.bytes_moved()?,
            bytes_taken: 0,
            looks: 0,
            looks_at_full_pipe: 0,
            last_look: Duration::ZERO,
            discounted: Duration::ZERO,
            doubtful: Duration::ZERO,
        })
    }

    pub fn is_look_due<Tree: ProcessTree>(&self, seat: &mut Child<Tree>) -> bool {
        seat.elapsed() >= self.last_look + if self.looks < QUICK_LOOKS { SAMPLE_INTERVAL } else { LATER_INTERVAL }
    }

    /// Takes the time since the last look off the seat's wall clock, if it was idle while the judge was busy. Over many
    /// looks this adds up to the time that the judge took for its replies.
    pub fn discount_wait<Tree: ProcessTree>(&mut self, seat: &mut Child<Tree>, is_judge_busy: impl FnOnce() -> bool) {
        let mut now = seat.elapsed();
        if seat.last_activity() != Activity::Running && is_judge_busy() {
            let wait = now.saturating_sub(self.last_look);
            seat.discount(wait);
            (now, self.discounted) = (now - wait, self.discounted + wait);
            self.doubtful += if seat.was_waiting_for_input() { Duration::ZERO } else { wait };
        }
        self.last_look = now;
    }

    /// Takes a look during the play, and tells whether the play has become undecided.
    pub fn is_undecided<Tree: ProcessTree>(&mut self, seat: &mut Child<Tree>, judge: &mut Child<Tree>) -> bool {
        self.looks += 1;
        if self.looks == QUICK_LOOKS {
            seat.sample_every(LATER_INTERVAL);
            judge.sample_every(LATER_INTERVAL);
        }
        self.looks_at_full_pipe += u32::from(seat.unread_output().fills_pipe);
        // Only the relay can tell a judge that hangs from one that gives many slow replies.
        self.discounted > judge.limits().wall
            || self.looks_at_full_pipe >= MAX_LOOKS_AT_FULL_PIPE
            || (self.looks.is_multiple_of(LOOKS_PER_COUNT) && self.may_exceed_output(seat, judge))
    }

    /// Whether the play is undecided, now that the seat has ended.
    pub fn is_undecided_at_end<Tree: ProcessTree>(&self, seat: &Child<Tree>, judge: &Child<Tree>) -> bool {
        let (used, limit) = (seat.wall_time(), seat.limits().wall);
        let may_exceed_wall = used <= limit && used + self.doubtful > limit;
        may_exceed_wall || self.may_exceed_output(seat, judge)
    }

    /// The judge's figures include its files, so they can show only that both sides are within their limits. The
    /// seat's own figures are not used, because it could write in a way that the system does not count.
    fn may_exceed_output<Tree: ProcessTree>(&self, seat: &Child<Tree>, judge: &Child<Tree>) -> bool {
        let unread = seat.unread_output().bytes;
        judge.bytes_moved().is_none_or(|now| {
            now.read.saturating_sub(self.judge_at_start.read) + unread + self.bytes_taken > self.output_limit
                || now.written.saturating_sub(self.judge_at_start.written) > MAX_OUTPUT
        })
    }
}
