//! The usual wiring: the judge talks to one seat over its own stdin and stdout.

use super::{Seating, Wiring};
use crate::base::error::Result;
use crate::process::{Activity, Child, JoinedEnds, ProcessTree};

pub struct Stdio;

impl<Tree: ProcessTree> Wiring<Tree> for Stdio {
    fn next_seat(&mut self, _judge: &mut Child<Tree>, started: usize) -> Result<Seating> {
        Ok(Seating::fixed(1, started))
    }

    fn join(&mut self, judge: &mut Child<Tree>, _seat: usize) -> Option<JoinedEnds> {
        judge.join()
    }

    fn unjoin(&mut self, judge: &mut Child<Tree>, _seat: usize) {
        judge.unjoin();
    }

    fn send(&mut self, judge: &mut Child<Tree>, _seat: usize, bytes: &[u8]) {
        judge.send(bytes);
    }

    fn receive(&mut self, judge: &mut Child<Tree>, _seat: usize, bytes: &mut Vec<u8>) {
        judge.take_output(bytes);
    }

    fn close(&mut self, judge: &mut Child<Tree>, _seat: usize) {
        judge.close_input();
    }

    fn has_judge_closed(&self, judge: &Child<Tree>, _seat: usize) -> bool {
        judge.has_closed_output()
    }

    fn activity(&self, judge: &Child<Tree>) -> Activity {
        judge.activity()
    }
}
