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
