//! One of our games as the opponent.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{Assessment, Dialogue, Opponent, State};
use crate::games::{Deal, Match, Words};
use crate::process::{Child, Stop, interrupted};
use crate::transcript::Speaker;

pub struct BuiltIn<'a> {
    game: Match<'a>,
    opening: Vec<u8>,
}

impl<'a> BuiltIn<'a> {
    pub fn new(deal: &'a Deal, dialogue: &mut Dialogue) -> Self {
        dialogue.note_all(Speaker::Referee, deal.opening(Words::Folded).as_bytes());
        let mut opening = deal.opening(Words::All).into_bytes();
        let first_round = opening.len();
        let game = Match::start(deal, &mut opening);
        dialogue.note_all(Speaker::Referee, &opening[first_round..]);
        Self { game, opening }
    }

    fn hear(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if self.game.has_objected() {
            return;
        }
        dialogue.note(Speaker::Contestant, heard, |dialogue, line| {
            let answer = reply.len();
            self.game.hear(line, reply);
            dialogue.note_all(Speaker::Referee, &reply[answer..]);
            if self.game.has_objected() || interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    pub fn assessment(self) -> Assessment {
        Assessment::of_match(self.game)
    }
}

impl<'keeper> Opponent<'keeper> for BuiltIn<'_> {
    fn exchange(&mut self, heard: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        reply.extend(std::mem::take(&mut self.opening));
        self.hear(heard, reply, dialogue);
        Ok(match (self.game.has_objected(), self.game.is_finished()) {
            (true, _) => State::Objects,
            (false, true) => State::Finished,
            (false, false) => State::Playing,
        })
    }

    fn hear_end_of_output(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line().is_empty() {
            self.hear(b"\n", reply, dialogue);
        }
    }

    fn is_stuck(&self) -> bool {
        true
    }

    fn child(&mut self) -> Option<&mut Child<'keeper>> {
        None
    }

    fn conclude(&mut self, is_clean: bool, _stop: Option<Stop>, _dialogue: &mut Dialogue) -> Result<()> {
        // After an interrupt, lines may have gone unheard.
        crate::process::Interrupted::check()?;
        if is_clean {
            self.game.hear_exit();
        }
        Ok(())
    }
}
