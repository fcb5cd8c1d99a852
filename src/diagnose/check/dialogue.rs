//! Adds the whole dialogue to the failure that `check` reports.

use super::Failure;
use super::shrink::Symptom;
use crate::base::error::Result;
use crate::base::text::{clipped, counted};
use crate::diagnose::crashes::{add_crash_line, lacks_symbols};
use crate::engine::{Builds, Environment, PlayOptions};
use crate::games::{Deal, Words};
use crate::play::Worker;
use crate::play::transcript::{self, Speaker};

/// A larger dictionary is shown as one line.
const SHOWN_WORDS: usize = 12;
const FIRST_LINES: usize = 30;
const LAST_LINES: usize = 10;
const WIDTH: usize = 120;

/// Plays the case once more, to get its dialogue and the line of a crash.
pub fn add_to(failure: &mut Failure, environment: &Environment, worker: &mut Worker, builds: &Builds) -> Result<()> {
    let (case, mut transcript) = (failure.case.to_play(), Vec::new());
    let options = PlayOptions { transcript: Some(&mut transcript), ..PlayOptions::default() };
    let result = environment.play(worker, &case, builds, options)?;
    if Symptom::of(&result) != Symptom::of(&failure.result) {
        let remark = format!("played again, it was {}, so the solver does not always do the same", result.verdict);
        failure.result.explanation.get_or_insert_default().details.push(remark);
        return Ok(());
    }
    let debug_result = lacks_symbols(&result).then(|| environment.play_debug_build(worker, &case, builds)).flatten();
    failure.result = result;
    let explanation = failure.result.explanation.get_or_insert_default();
    explanation.exchanges = shown_lines(case.deal().expect("check makes only cases of games"), &transcript);
    if let Some(debug) = debug_result.and_then(|result| result.explanation) {
        add_crash_line(explanation, debug);
    }
    Ok(())
}

/// The dialogue, with its middle left out if it is long.
fn shown_lines(deal: &Deal, transcript: &[u8]) -> Vec<String> {
    let is_short = deal.case.dictionary().is_none_or(|dictionary| dictionary.len() <= SHOWN_WORDS);
    let opening = deal.opening(if is_short { Words::All } else { Words::Folded });
    let mut lines: Vec<String> = opening.lines().map(|line| format!("{}{line}", Speaker::Referee.mark())).collect();
    let play = transcript::dialogue(transcript).skip(deal.opening(Words::Folded).lines().count());
    lines.extend(play.map(|line| clipped(line, WIDTH)));
    let middle = FIRST_LINES..lines.len().saturating_sub(LAST_LINES);
    if middle.len() > 1 {
        let gap = format!("({})", counted(middle.len(), "more line"));
        lines.splice(middle, [gap]);
    }
    lines
}
