//! One of our games as the opponent.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::exchange::LiveOpponent;
use super::{Assessment, Dialogue, Opponent, State};
use crate::base::error::Result;
use crate::games::{Deal, Match, Words};
use crate::play::transcript::Speaker;
use crate::process::{StopReason, check_interrupt};

/// After judging for this long it returns to the play loop, so that the contestant is still held to its limits.
const TIME_SLICE: Duration = Duration::from_millis(10);

pub struct BuiltIn<'a> {
    game: Match<'a>,
    opening: Vec<u8>,
    /// What it has received and not yet judged.
    backlog: Vec<u8>,
}

impl<'a> BuiltIn<'a> {
    pub fn new(deal: &'a Deal, dialogue: &mut Dialogue) -> Self {
        dialogue.note_all(Speaker::Referee, deal.opening(Words::Folded).as_bytes());
        let mut opening = deal.opening(Words::All).into_bytes();
        let first_round = opening.len();
        let game = Match::start(deal, &mut opening);
        dialogue.note_all(Speaker::Referee, &opening[first_round..]);
        Self { game, opening, backlog: Vec::new() }
    }

    /// Judges lines until one is rejected or the time slice is over, and gives back the rest.
    fn judge<'b>(&mut self, bytes: &'b [u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> &'b [u8] {
        if self.game.has_objected() {
            return &[];
        }
        let began = Instant::now();
        dialogue.note(Speaker::Contestant, bytes, |dialogue, line| {
            let answer = reply.len();
            self.game.hear(line, reply);
            dialogue.note_all(Speaker::Referee, &reply[answer..]);
            let must_stop = self.game.has_objected() || began.elapsed() >= TIME_SLICE;
            if must_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    pub fn assessment(self) -> Assessment {
        Assessment::of_match(self.game)
    }
}

impl<Tree> LiveOpponent<Tree> for BuiltIn<'_> {}

impl Opponent for BuiltIn<'_> {
    fn exchange(&mut self, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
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

    fn end_of_output(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line().is_empty() {
            self.judge(b"\n", reply, dialogue);
        }
    }

    fn needs_input(&self) -> bool {
        self.backlog.is_empty()
    }

    fn conclude(&mut self, is_clean: bool, _stop: Option<StopReason>, _dialogue: &mut Dialogue) -> Result<()> {
        if is_clean {
            self.game.hear_exit();
        }
        Ok(())
    }
}
