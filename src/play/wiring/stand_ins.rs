//! The wiring of a judge that starts the solver itself. Each stand-in that it starts becomes a seat.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Seating, Wiring, activity_on};
use crate::base::error::Result;
use crate::process::{
    Activity, Arrival, Child, Exit, JoinedEnds, NativeTree, PipePair, StandIn, StandInCommand, StandInListener,
};

/// The longest that a seat's end is kept from a judge that is busy and does not read.
const MAX_DELAY: Duration = Duration::from_secs(1);

pub struct StandIns {
    /// `None` once no more seats may start.
    listener: Option<StandInListener>,
    /// The listener's pipes, and then those of each seat.
    pipes: Vec<PipePair>,
    /// One for each seat, until it is told to exit.
    stand_ins: Vec<Option<StandIn>>,
    endings: Vec<Ending>,
}

/// The end of a seat's output, which the judge has not been shown yet.
///
/// Many judges check that the solver is still running before each read. If they saw its exit before they had read its
/// last line, a right solver would fail by chance. So the end waits until the judge has read all, or has stopped
/// running.
struct Ending {
    seat: usize,
    /// `None` if the seat has only closed its stdout.
    exit: Option<Exit>,
    since: Instant,
}

impl StandIns {
    /// `folder` must be empty.
    pub fn new(folder: &Path) -> Result<(Self, StandInCommand)> {
        let (listener, command, pipes) = StandInListener::new(folder)?;
        Ok((Self { listener: Some(listener), pipes: vec![pipes], stand_ins: Vec::new(), endings: Vec::new() }, command))
    }

    fn seat_pipes(&mut self, seat: usize) -> &mut PipePair {
        &mut self.pipes[seat + 1]
    }

    /// Shows the judge the endings that it is ready for.
    fn show_endings(&mut self, judge: &Child<NativeTree>) {
        self.endings.retain(|ending| {
            let pipes = &mut self.pipes[ending.seat + 1];
            let must_wait = pipes.has_unread_input()
                && ending.since.elapsed() < MAX_DELAY
                && judge.activity_on_other_pipes() == Activity::Running;
            if !must_wait {
                pipes.close_input();
                if let Some(exit) = ending.exit
                    && let Some(stand_in) = self.stand_ins[ending.seat].take()
                {
                    stand_in.end(exit);
                }
            }
            must_wait
        });
    }
}

impl<'a> Wiring<NativeTree<'a>> for StandIns {
    fn next_seat(&mut self, judge: &mut Child<NativeTree<'a>>, _started: usize) -> Result<Seating> {
        self.show_endings(judge);
        let Some(listener) = &mut self.listener else { return Ok(Seating::Complete) };
        let Some(Arrival { arguments, pipes, stand_in }) = listener.accept(&mut self.pipes[0])? else {
            return Ok(Seating::NotYet);
        };
        self.pipes.push(pipes);
        self.stand_ins.push(Some(stand_in));
        Ok(Seating::Start(arguments))
    }

    fn refuse_more_seats(&mut self) {
        self.listener = None;
        self.pipes[0].close();
        self.pipes[0].output.take_stdout(&mut Vec::new());
    }

    fn join(&mut self, judge: &mut Child<NativeTree<'a>>, seat: usize) -> Option<JoinedEnds> {
        // The stand-in may share the judge's stdin. Waiting for the rest of the test would then look like a deadlock.
        if judge.is_input_full() { None } else { self.seat_pipes(seat).join() }
    }

    fn unjoin(&mut self, _judge: &mut Child<NativeTree<'a>>, seat: usize) {
        self.seat_pipes(seat).unjoin();
    }

    fn send(&mut self, _judge: &mut Child<NativeTree<'a>>, seat: usize, bytes: &[u8]) {
        self.seat_pipes(seat).send(bytes);
    }

    fn receive(&mut self, judge: &mut Child<NativeTree<'a>>, seat: usize, bytes: &mut Vec<u8>) {
        self.show_endings(judge);
        if judge.has_ended() {
            self.seat_pipes(seat).drain();
        }
        self.seat_pipes(seat).output.take_stdout(bytes);
    }

    fn close(&mut self, _judge: &mut Child<NativeTree<'a>>, seat: usize) {
        self.endings.push(Ending { seat, exit: None, since: Instant::now() });
    }

    fn has_judge_closed(&self, _judge: &Child<NativeTree<'a>>, seat: usize) -> bool {
        self.pipes[seat + 1].has_closed_output()
    }

    fn has_judge_hung_up(&self, seat: usize) -> bool {
        self.pipes[seat + 1].has_hung_up()
    }

    fn activity(&self, judge: &Child<NativeTree<'a>>) -> Activity {
        if self.endings.is_empty() { activity_on(&self.pipes, judge) } else { Activity::Running }
    }

    fn report_exit(&mut self, judge: &mut Child<NativeTree<'a>>, seat: usize, exit: Exit) -> bool {
        self.endings.retain(|ending| ending.seat != seat);
        self.endings.push(Ending { seat, exit: Some(exit), since: Instant::now() });
        self.show_endings(judge);
        true
    }

    fn uses_stdout(&self) -> bool {
        false
    }

    fn pipes(&mut self) -> &mut [PipePair] {
        &mut self.pipes
    }
}
