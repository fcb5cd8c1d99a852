//! The transcript of a case: a text file with all that is needed to judge it again.
//!
//! A head of `key value` lines that states the deal, then `play` and the dialogue, then `end` and the result.

mod escape;
mod reader;
mod writer;

pub use reader::{Footer, Header, Reader};
pub use writer::{Writer, head};

const SIGNATURE: &str = "referee transcript";
const VERSION: u32 = 1;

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
