//! One of our games as the opponent.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Assessment, Dialogue, Opponent, State};
use crate::error::Result;
use crate::games::{Deal, Match, Words};
use crate::process::{Child, StopReason, check_interrupt};
use crate::transcript::Speaker;

/// After judging for this long it takes a break, so that the contestant is still held to its limits.
const SHIFT: Duration = Duration::from_millis(10);

pub struct BuiltIn<'a> {
    game: Match<'a>,
    opening: Vec<u8>,
    /// What it has heard and not yet judged.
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

    fn hear(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if self.game.has_objected() {
            return;
        }
        dialogue.note(Speaker::Contestant, heard, |dialogue, line| {
            let answer = reply.len();
            self.game.hear(line, reply);
            dialogue.note_all(Speaker::Referee, &reply[answer..]);
            if self.game.has_objected() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    pub fn assessment(self) -> Assessment {
        Assessment::of_match(self.game)
    }
}

impl<'keeper> Opponent<'keeper> for BuiltIn<'_> {
    fn exchange(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        reply.extend(std::mem::take(&mut self.opening));
        check_interrupt()?;
        let (began, mut backlog) = (Instant::now(), std::mem::take(&mut self.backlog));
        backlog.extend_from_slice(heard);
        let mut judged = 0;
        while judged < backlog.len() && (judged == 0 || began.elapsed() < SHIFT) {
            let rest = &backlog[judged..];
            let line = memchr::memchr(b'\n', rest).map_or(rest, |newline| &rest[..=newline]);
            self.hear(line, reply, dialogue);
            judged += line.len();
        }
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

    fn hear_end_of_output(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line().is_empty() {
            self.hear(b"\n", reply, dialogue);
        }
    }

    fn is_stuck(&self) -> bool {
        self.backlog.is_empty()
    }

    fn child(&mut self) -> Option<&mut Child<'keeper>> {
        None
    }

    fn conclude(&mut self, is_clean: bool, _stop: Option<StopReason>, _dialogue: &mut Dialogue) -> Result<()> {
        if is_clean {
            self.game.hear_exit();
        }
        Ok(())
    }
}
