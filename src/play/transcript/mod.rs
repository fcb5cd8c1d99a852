//! The transcript of a case: a text file with all that is needed to judge it again.
//!
//! A head of `key value` lines that states the deal, then `play` and the dialogue, then `end` and the result.

mod escape;
mod reader;
mod writer;

pub use reader::{AnyHeader, Footer, Header, InteractorHeader, Reader};
pub use writer::{Writer, head};

const SIGNATURE: &str = "referee transcript";
/// A game's transcript needs nothing of later versions, so earlier releases can still replay it.
const GAME_VERSION: u32 = 1;
/// Version 2 adds the numbers of seats, and a line for the end of each process. Only an interactor's case needs those.
const INTERACTOR_VERSION: u32 = 2;

const EXITED: &str = "exited";
const STOPPED: &str = "stopped";

/// One line of the dialogue of a transcript, without its seat.
pub enum Entry {
    Line(Speaker, Vec<u8>),
    /// The seat's process exited with 0 and within its limits.
    Exited,
    /// It failed, or the referee ended it.
    Stopped,
}

/// Splits the number of a seat off a line such as `1> 42`. A line without a number is of seat 0.
pub fn split_seat(line: &str) -> (usize, &str) {
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    line[..line.len() - rest.len()].parse().map_or((0, line), |seat| (seat, rest))
}

/// The lines to and from the first seat, each with its mark, in a transcript that was just written.
pub fn dialogue(transcript: &[u8]) -> impl Iterator<Item = &[u8]> {
    let marks = [Speaker::Referee, Speaker::Contestant].map(|speaker| speaker.mark().as_bytes());
    transcript.split(|&byte| byte == b'\n').filter(move |line| marks.iter().any(|mark| line.starts_with(mark)))
}

/// The direction of a line between the judge and one seat.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Referee,
    Contestant,
}

impl Speaker {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Referee => "< ",
            Self::Contestant => "> ",
        }
    }
}
