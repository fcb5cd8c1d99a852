//! How a judge that is a program is connected to the seats of a case.
//!
//! A wiring says which seats there are, and carries the bytes at the judge's end. At the other end, a seat always uses
//! its stdin and stdout. To add a wiring, implement [`Wiring`] in a new file here, and return it from
//! `JudgeOptions::connect`. The play loop and the rules of blame need no change.

mod fifos;
mod stand_ins;
mod stdio;

pub use fifos::Fifos;
pub use stand_ins::StandIns;
pub use stdio::Stdio;

use super::judge_side::Seating;
use crate::base::error::Result;
use crate::process::{Activity, Child, Exit, JoinedEnds, NativeTree, PipePair, ProcessTree};

/// Each method gets the judge's process. None may block.
pub trait Wiring<Tree: ProcessTree> {
    /// Says whether another seat starts. It is asked on every turn of the loop, until it answers [`Seating::Complete`]
    /// or the judge has ended.
    fn next_seat(&mut self, judge: &mut Child<Tree>, started: usize) -> Result<Seating>;

    /// No more seats will be asked for, so a judge that wants one must not be left waiting.
    fn refuse_more_seats(&mut self) {}

    /// Gives the ends on which a new seat can talk to the judge directly, if this wiring and the system allow that.
    fn join(&mut self, _judge: &mut Child<Tree>, _seat: usize) -> Option<JoinedEnds> {
        None
    }

    /// A seat is gone. If it was joined, the referee now reads what the judge writes to it.
    fn unjoin(&mut self, _judge: &mut Child<Tree>, _seat: usize) {}

    /// Passes on to the judge what a seat has written, which may be nothing.
    fn send(&mut self, judge: &mut Child<Tree>, seat: usize, bytes: &[u8]);

    /// Replaces `bytes` with what the judge has written to a seat since the last call.
    fn receive(&mut self, judge: &mut Child<Tree>, seat: usize, bytes: &mut Vec<u8>);

    /// Lets the judge see the end of a seat's output. It is never called for a seat that has failed.
    fn close(&mut self, judge: &mut Child<Tree>, seat: usize);

    /// Whether the judge has closed its way of writing to a seat.
    fn has_judge_closed(&self, judge: &Child<Tree>, seat: usize) -> bool;

    /// Whether the judge has closed both directions to a seat, and so has made up its mind about that seat's output.
    fn has_judge_hung_up(&self, _seat: usize) -> bool {
        false
    }

    /// What the judge is doing. If it is blocked, only a seat must be able to wake it, and no byte may be on its way in
    /// either direction.
    fn activity(&self, judge: &Child<Tree>) -> Activity;

    /// Tells the judge how a seat ended, and returns false if this wiring has no way to do that.
    ///
    /// A failure is reported only once the judge can get no further without that seat. What the judge does afterwards,
    /// such as dying with a traceback, does not count.
    fn report_exit(&mut self, _judge: &mut Child<Tree>, _seat: usize, _exit: Exit) -> bool {
        false
    }

    /// Whether the time limit is on the sum of the seats' CPU time, as well as on each seat.
    fn shares_time_limit(&self) -> bool {
        false
    }

    /// Whether the judge's stdout leads to a seat. If not, it is kept as the judge's own output.
    fn uses_stdout(&self) -> bool {
        true
    }

    /// Its pipes beside the judge's own three. They are served whenever the loop waits.
    fn pipes(&mut self) -> &mut [Tree::Pipes] {
        &mut []
    }
}

/// What a judge is doing that reaches its seats through these pipes.
fn activity_on(pipes: &[PipePair], judge: &Child<NativeTree>) -> Activity {
    // The order matters: first no thread runs, and then no byte has come that it may have written before.
    let activity = judge.activity_on_other_pipes();
    if pipes.iter().any(PipePair::has_bytes_to_move) { Activity::Running } else { activity }
}
