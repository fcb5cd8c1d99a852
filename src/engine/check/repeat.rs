//! What lets an author repeat a failure: its dialogue, and a command that needs no other file.

use super::shrink::Symptom;
use super::{Builds, Check, FailedCase, sibling};
use crate::base::error::Result;
use crate::base::text::{clipped, counted};
use crate::engine::Recording;
use crate::engine::crashes::{add_findings, lacks_symbols};
use crate::games::{Deal, Words};
use crate::play::Worker;
use crate::play::transcript::{self, Speaker};
use crate::problem::Plan;
use crate::problem::spec::keys::{GAME, MAIN, MAX_MISSES};

/// A larger dictionary is shown as one line.
const SHOWN_WORDS: usize = 12;
const FIRST_LINES: usize = 30;
const LAST_LINES: usize = 10;
const WIDTH: usize = 120;

impl Check<'_> {
    /// Plays it once more, for all of its dialogue and for the line of a crash.
    pub(super) fn add_dialogue(&self, worker: &mut Worker, builds: &Builds, failure: &mut FailedCase) -> Result<()> {
        let (case, mut written) = (failure.template.case(&*failure.example), Vec::new());
        let recording = Recording { transcript: Some(&mut written), ..Recording::default() };
        let result = self.environment.play(worker, &case, builds, recording)?;
        if Symptom::of(&result) == Symptom::of(&failure.result) {
            let second = lacks_symbols(&result).then(|| self.environment.play_debug_build(worker, &case, builds));
            failure.result = result;
            let deal = case.deal().expect("an example is a game's case");
            let explanation = failure.result.explanation.get_or_insert_default();
            explanation.exchanges = dialogue(deal, &written);
            if let Some(findings) = second.flatten().and_then(|second| second.explanation) {
                add_findings(explanation, findings);
            }
        } else {
            let remark = format!("played again, it was {}, so the solver does not always do the same", result.verdict);
            failure.result.explanation.get_or_insert_default().details.push(remark);
        }
        Ok(())
    }

    pub(super) fn command(&self, FailedCase { template, example, .. }: &FailedCase) -> String {
        let Plan { spec, problem, .. } = &self.environment.plan;
        // No option can stand for the languages that a file defines.
        let file = spec.file.as_ref().filter(|_| !spec.languages.is_empty());
        let mut options = file.map_or(Vec::new(), |file| vec!["--problem".into(), file.to_string_lossy().into()]);
        if file.is_none() || spec.command_line.given(&GAME).is_some() {
            options.extend(GAME.with(template.game.name));
        }
        options.extend(problem.main(&template.name).into_iter().flat_map(|main| MAIN.with(main)));
        options.extend(example.options());
        options.extend(template.max_misses.into_iter().flat_map(|given| MAX_MISSES.with(given)));
        options.extend(template.limits.options());
        let case = file.map(|_| sibling(&template.name, "1"));
        self.environment.command(options, case.as_deref(), self.contestant)
    }
}

fn dialogue(deal: &Deal, transcript: &[u8]) -> Vec<String> {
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
