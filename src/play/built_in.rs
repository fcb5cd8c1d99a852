//! One of our games as the judge of a case. A game has one seat.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::judge_side::JudgeSide;
use super::{Dialogue, Judgement, State};
use crate::base::error::Result;
use crate::games::{Deal, Match, Words};
use crate::play::transcript::Speaker;
use crate::process::{Exit, ProcessTree, check_interrupt};

/// After judging for this long, the judge returns to the play loop, so that the loop can check the contestant's limits.
const TIME_SLICE: Duration = Duration::from_millis(10);

const SEAT: usize = 0;

pub struct BuiltIn<'a> {
    game: Match<'a>,
    opening: Vec<u8>,
    /// The contestant's output that the judge has received and not yet judged.
    backlog: Vec<u8>,
}

impl<'a> BuiltIn<'a> {
    pub fn new(deal: &'a Deal, dialogue: &mut Dialogue) -> Self {
        dialogue.note_all(SEAT, Speaker::Referee, deal.opening(Words::Folded).as_bytes());
        let mut opening = deal.opening(Words::All).into_bytes();
        let first_round = opening.len();
        let game = Match::start(deal, &mut opening);
        dialogue.note_all(SEAT, Speaker::Referee, &opening[first_round..]);
        Self { game, opening, backlog: Vec::new() }
    }

    /// Judges lines until one is rejected or the time slice is over, and gives back the rest.
    fn judge<'b>(&mut self, bytes: &'b [u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> &'b [u8] {
        if self.game.has_objected() {
            return &[];
        }
        let began = Instant::now();
        dialogue.note(SEAT, Speaker::Contestant, bytes, |dialogue, line| {
            let answer = reply.len();
            self.game.hear(line, reply);
            dialogue.note_all(SEAT, Speaker::Referee, &reply[answer..]);
            let must_stop = self.game.has_objected() || began.elapsed() >= TIME_SLICE;
            if must_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    pub fn judgement(self) -> Judgement {
        Judgement::of_match(self.game)
    }

    /// Judges all that was received, however long that takes, and appends the answers to `reply`.
    pub fn exchange_fully(&mut self, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        let mut state = self.exchange_for_a_slice(received, reply, dialogue)?;
        while state == State::Behind {
            state = self.exchange_for_a_slice(&[], reply, dialogue)?;
        }
        Ok(state)
    }

    /// Tells the judge that the contestant's output has ended and that the contestant has exited cleanly. This is for
    /// callers that do not use the play loop.
    pub fn hear_clean_exit(&mut self, dialogue: &mut Dialogue) {
        self.judge_unfinished_line(&mut Vec::new(), dialogue);
        self.game.hear_exit();
    }

    fn exchange_for_a_slice(&mut self, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        reply.extend(std::mem::take(&mut self.opening));
        check_interrupt()?;
        let mut backlog = std::mem::take(&mut self.backlog);
        backlog.extend_from_slice(received);
        let judged = backlog.len() - self.judge(&backlog, reply, dialogue).len();
        backlog.drain(..judged);
        self.backlog = backlog;
        Ok(if self.game.has_objected() {
            State::Rejected
        } else if !self.backlog.is_empty() {
            State::Behind
        } else if self.game.is_finished() {
            State::Finished
        } else {
            State::Playing
        })
    }

    fn judge_unfinished_line(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line(SEAT).is_empty() {
            self.judge(b"\n", reply, dialogue);
        }
    }
}

impl<Tree: ProcessTree> JudgeSide<Tree> for BuiltIn<'_> {
    fn exchange(
        &mut self,
        _seat: usize,
        received: &[u8],
        reply: &mut Vec<u8>,
        dialogue: &mut Dialogue,
    ) -> Result<State> {
        self.exchange_for_a_slice(received, reply, dialogue)
    }

    fn end_of_output(&mut self, _seat: usize, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        self.judge_unfinished_line(reply, dialogue);
    }

    fn seat_ended(&mut self, _seat: usize, _exit: Exit, is_clean: bool) {
        if is_clean {
            self.game.hear_exit();
        }
    }

    fn needs_input(&self) -> bool {
        self.backlog.is_empty()
    }
}
