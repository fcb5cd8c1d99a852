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

/// In a class, images are kept only for this many of each student's first cases, and for cases that failed, because all
/// results of a class are held in memory together.
const CASES_WITH_IMAGES: usize = 10;
/// The games list the moves of at least this many rounds, so a shorter AC case needs no command that shows them.
const ALWAYS_LISTED_ROUNDS: usize = 20;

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
        let is_early = environment.plan.cases.iter().take(CASES_WITH_IMAGES).any(|name| *name == case.name);
        if !is_early && result.verdict.is_scored() {
            result.record.images.iter_mut().for_each(|image| image.base64 = None);
        }
    }
    let lists_every_round = (1..=ALWAYS_LISTED_ROUNDS).contains(&result.rounds.len());
    let (again, again_anywhere) = match &mut result.explanation {
        Some(explanation) => (&mut explanation.again, &mut explanation.again_anywhere),
        None if lists_every_round => return,
        None => (&mut result.record.again, &mut result.record.again_anywhere),
    };
    let repeat = Repeat { environment, contestant };
    *again = repeat.planned(case).to_string();
    *again_anywhere = repeat.anywhere(case, result.limits, builds).map(|it| it.to_string()).unwrap_or_default();
}
