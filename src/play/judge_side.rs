//! What the play loop needs from the judge of a case, whether that is one of our games or a program.

use super::Dialogue;
use super::joined::Watch;
use crate::base::error::Result;
use crate::process::{Child, Exit, JoinedEnds, ProcessTree, StopReason};

/// Seats are numbered from 0, in the order in which they start.
pub trait JudgeSide<Tree: ProcessTree> {
    /// Says whether another seat starts. The loop asks on every turn, until the answer is [`Seating::Complete`].
    fn next_seat(&mut self, started: usize, _running: usize) -> Result<Seating> {
        Ok(Seating::fixed(1, started))
    }

    /// Gives the ends on which a new seat is to talk to the judge directly. With `None`, the referee relays its bytes.
    fn join(&mut self, _seat: usize) -> Option<(JoinedEnds, Watch)> {
        None
    }

    /// Notes that a joined seat might have ended otherwise through the relay. The judge may still reject what it wrote.
    fn note_doubt(&mut self) {}

    /// Kills the judge, because a [`Watch`] has found that only the relay can decide this case.
    fn abandon(&mut self) -> Result<()> {
        Ok(())
    }

    /// Takes what a seat has written, which may be nothing, and appends to `reply` what is to be sent to that seat.
    fn exchange(&mut self, seat: usize, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue)
    -> Result<State>;

    /// The seat will write no more, and not because it has failed.
    fn end_of_output(&mut self, seat: usize, reply: &mut Vec<u8>, dialogue: &mut Dialogue);

    /// The seat is gone. `is_clean` means that it exited with 0 and within its limits. Only then may its leaving be
    /// judged.
    fn seat_ended(&mut self, seat: usize, exit: Exit, is_clean: bool);

    /// All seats are gone, so the judge must come to its verdict. `stop` is why the referee ended the seat that failed.
    fn conclude(&mut self, _stop: Option<StopReason>, _dialogue: &mut Dialogue) -> Result<()> {
        Ok(())
    }

    /// Whether it will certainly send nothing until it receives more.
    fn needs_input(&self) -> bool;

    /// Whether the time limit is on the sum of the seats' CPU time, as well as on each seat.
    fn shares_time_limit(&self) -> bool {
        false
    }

    /// The judge's own process, if it has one, and the other pipes that must be served while the loop waits.
    fn process(&mut self) -> Option<(&mut Child<Tree>, &mut [Tree::Pipes])> {
        None
    }
}

/// Whether another seat starts.
pub enum Seating {
    /// One more process of the contestant starts now, with these further arguments.
    Start(Vec<String>),
    /// None starts now, but one may later.
    NotYet,
    /// No more seats will start.
    Complete,
}

impl Seating {
    /// For a case with `count` seats that all start at once.
    pub fn fixed(count: usize, started: usize) -> Self {
        if started < count { Self::Start(Vec::new()) } else { Self::Complete }
    }
}

/// Where the judge stands with one seat.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Playing,
    /// It has yet to judge some of what it has received.
    Behind,
    /// It has no more to send, so the seat's stdin is closed.
    Finished,
    /// It has rejected the contestant's output, or has failed itself. This ends every seat.
    Rejected,
}
