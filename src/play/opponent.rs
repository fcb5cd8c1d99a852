//! The referee's side of a case: one of our games, or someone else's interactor.

use super::Dialogue;
use crate::base::error::Result;
use crate::process::StopReason;

pub trait Opponent {
    /// Takes what the contestant has written, which may be nothing, and appends what is to be sent to it.
    fn exchange(&mut self, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State>;

    /// Like [`Self::exchange`], but it is never [`State::Behind`] afterwards.
    fn exchange_fully(&mut self, received: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) -> Result<State> {
        let mut state = self.exchange(received, reply, dialogue)?;
        while state == State::Behind {
            state = self.exchange(&[], reply, dialogue)?;
        }
        Ok(state)
    }

    /// The contestant will write no more.
    fn end_of_output(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue);

    /// Whether it will certainly send nothing until it receives more.
    fn needs_input(&self) -> bool;

    /// The contestant is gone. Its leaving may be judged only if `is_clean`: it exited with 0, within its limits.
    fn conclude(&mut self, is_clean: bool, stop: Option<StopReason>, dialogue: &mut Dialogue) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Playing,
    /// It has yet to judge some of what it has received.
    Behind,
    /// It has no more to send, so the contestant's stdin is closed.
    Finished,
    /// It has rejected the contestant's output, or failed itself.
    Rejected,
}
