//! What the engine reports while it judges.

use std::io::Read;

use crate::base::error::Result;
use crate::results::{CaseResult, EntryPoint, GraderAnswer};

/// Receives each event, on any of the engine's threads. An error ends all judging, except after [`Event::Line`].
pub type OnEvent<'a> = &'a (dyn Fn(Event) -> Result<()> + Sync);

/// `contestant` is always a position in the list that the engine was given.
pub enum Event<'a> {
    /// A contestant's program was chosen, or it is held for review. This comes before its first case.
    Built { contestant: usize, entry: EntryPoint },
    /// A line of a dialogue, or of the contestant's stderr. The text is safe to show.
    Line { case: &'a str, text: &'a str },
    /// A case has its final result. This comes once for each case that is played or reused.
    CaseFinished { contestant: usize, result: &'a CaseResult, transcript: Option<&'a mut dyn Read> },
    /// A package's grader took part in scoring the contestant. This comes after all cases.
    GraderAnswered { contestant: usize, answers: Vec<GraderAnswer> },
    /// The explanation of a finished case has gained the line of its crash. `diagnose` sends this last.
    CrashLocated { contestant: usize, result: &'a CaseResult },
}
