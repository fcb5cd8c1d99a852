//! Helps the author of a solver with a failure: the command that repeats it, the line of a crash, the smallest case
//! that fails in the same way, a transcript judged again, and a case played by hand.

mod by_hand;
mod check;
mod crashes;
pub mod relay;
mod repeat;
mod replay;
mod student_paths;

pub use by_hand::{Shown, play_by_hand};
pub use check::Check;
use repeat::Repeat;
pub use replay::{Replay, replay};

use crate::base::error::Result;
use crate::engine::{Contestant, Engine, PlayedCase};
use crate::results::{CaseResult, SubmissionResult};

/// Runs the engine. Each failure gets the command that repeats it, and each contestant's first crash gets its line.
pub fn judge(engine: &Engine, contestants: &[Contestant]) -> Result<Vec<SubmissionResult>> {
    let mut judged = engine.judge(contestants, explain)?;
    crashes::locate(engine, &mut judged)?;
    Ok(judged.into_iter().map(|one| one.submission).collect())
}

/// As [`judge`], but without the second build and play that it takes to find the line of a crash.
pub fn judge_without_crash_lines(engine: &Engine, contestants: &[Contestant]) -> Result<Vec<SubmissionResult>> {
    Ok(engine.judge(contestants, explain)?.into_iter().map(|one| one.submission).collect())
}

fn explain(&PlayedCase { environment, contestant, builds, case }: &PlayedCase, result: &mut CaseResult) {
    if contestant.is_student() {
        student_paths::shorten(result, contestant, builds);
    }
    if let Some(explanation) = &mut result.explanation {
        let repeat = Repeat { environment, contestant };
        explanation.again = repeat.planned(case).to_string();
        let anywhere = repeat.anywhere(case, result.limits, builds);
        explanation.again_anywhere = anywhere.map(|command| command.to_string()).unwrap_or_default();
    }
}
