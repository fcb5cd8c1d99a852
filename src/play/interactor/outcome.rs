//! What is known of an interactor after a play: how it ended, what it printed, and what it exchanged with the seats.

use crate::play::JoinOutcome;
use crate::play::blame::JudgeExcess;
use crate::process::{Exit, ProcessOutcome};

/// How much of the end of a judge's own stdout is searched for its last lines.
const END_OF_STDOUT: usize = 16 << 10;

/// A judge's own output, as opposed to what it has sent to the seats.
#[derive(Default)]
pub struct Printed {
    /// Empty if the wiring uses its stdout.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Where the end starts in `stderr`, if that was so long that its middle was dropped.
    pub stderr_cut: Option<usize>,
}

impl Printed {
    /// The whole lines of stderr after which nothing was dropped. Only these can be known to hold the last score.
    pub fn end_of_stderr(&self) -> &[u8] {
        let Some(cut) = self.stderr_cut else { return &self.stderr };
        memchr::memchr(b'\n', &self.stderr[cut..]).map_or(&[], |length| &self.stderr[cut + length..])
    }

    pub fn end_of_stdout(&self) -> &[u8] {
        &self.stdout[self.stdout.len().saturating_sub(END_OF_STDOUT)..]
    }
}

/// What has passed between the interactor and the seats.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    /// How many seats have started.
    pub seats: usize,
    pub contestant_bytes: u64,
    /// Whether the interactor has written anything.
    pub judge_has_written: bool,
    /// Whether it was sent a byte, or the end of its input, while it could still answer.
    pub judge_has_received: bool,
    /// The three fields above are exact only if this is [`JoinOutcome::Relayed`].
    pub joining: JoinOutcome,
    /// Whether a joined seat might have ended otherwise through the relay. Only a rejection then decides the play.
    pub is_in_doubt: bool,
}

#[derive(Clone, Copy)]
pub enum InteractorEnd {
    /// It ended by itself, or at a limit of its own.
    Ended(ProcessOutcome),
    /// It wanted more from a seat that had failed, so it has no verdict.
    WaitingForInput,
    /// It was still running at its deadline.
    TimedOut,
}

impl InteractorEnd {
    /// Its exit status, if it has exited by itself.
    pub fn status(self) -> Option<i32> {
        match self {
            Self::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => Some(code),
            _ => None,
        }
    }

    pub fn excess(self) -> Option<JudgeExcess> {
        match self {
            Self::Ended(ProcessOutcome { stop: Some(_), .. }) => Some(JudgeExcess::Limit),
            Self::TimedOut => Some(JudgeExcess::Deadline),
            Self::Ended(_) | Self::WaitingForInput => None,
        }
    }
}
