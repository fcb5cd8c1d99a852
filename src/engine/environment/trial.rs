//! Plays the candidates when a folder holds several programs, so that `build` can choose among them.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Seek};

use indexmap::IndexSet;
use tempfile::SpooledTempFile;

use super::{Builds, Contestant, Environment, PlayOptions};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::verdict::Verdict;
use crate::build::{Chosen, FirstMoves, Program, Trial};
use crate::engine::player::TRANSCRIPT_IN_MEMORY;
use crate::engine::scheduler::was_disturbed;
use crate::engine::{Config, Engine, OVERRUN, OnError};
use crate::play::Worker;
use crate::play::transcript::Speaker;
use crate::problem::Case;

/// The most cases on which a candidate is tried. One is not enough, because a solver may answer PASS or fail on some
/// cases before it makes a move.
const CASES_TRIED: usize = 10;
/// How often an interactor must answer before a candidate counts as having moved. One answer proves nothing, because it
/// may be the rest of the interactor's opening or an error message.
const ANSWERS_OF_AN_INTERACTOR: usize = 2;

pub struct Trials<'a> {
    pub environment: &'a Environment,
    /// The position of the builder whose cases are played.
    pub builder: usize,
    pub contestant: &'a Contestant,
    pub worker: &'a RefCell<Worker>,
}

impl Trial for Trials<'_> {
    /// Plays the problem's first cases and not the plan's, so that `--case` does not change which program is chosen.
    fn first_moves(&self, program: &Program, reads_input: bool) -> Result<FirstMoves> {
        let plan = &self.environment.plan;
        let all: IndexSet<String> = plan.problem.cases().into_iter().chain(plan.cases.iter().cloned()).collect();
        let own = all.iter().filter(|name| self.environment.builder_of(name) == Some(self.builder));
        let mut outcome = FirstMoves::OnlyPassed;
        for name in own.take(if reads_input { CASES_TRIED } else { 1 }) {
            let (moves, verdict) = self.play(&plan.problem.case(name), program, true)?;
            outcome = outcome.min(moves);
            // Outside a class, one TLE is enough. The user is waiting, and a candidate such as a benchmark would use
            // up the time limit of every case.
            if outcome == FirstMoves::Moved || (verdict == Verdict::Tle && !self.contestant.is_student()) {
                break;
            }
        }
        Ok(outcome)
    }

    fn mark(&self, chosen: &Chosen) -> Result<Option<f64>> {
        let Self { environment, builder, contestant, .. } = *self;
        let builds = Builds::of_one(environment, builder, chosen);
        // With its dialogues kept, a candidate is relayed and timed just as it will be in `grade`.
        let (on_error, keeps_dialogues) = (OnError::GiveVerdict, true);
        let config = Config { on_error, keeps_dialogues, shows_progress: false, ..Config::with_jobs(1) };
        let (contestants, unplayed) =
            (std::slice::from_ref(contestant), vec![vec![None; environment.plan.cases.len()]]);
        let mut judged = Engine::new(environment, config).play(contestants, vec![Some(builds)], unplayed, |_, _| {})?;
        let submission = judged.remove(0).submission;
        crate::process::check_interrupt()?;
        submission.first_unjudged().map_or(Ok(submission.score), |case| Err(Error::Machine(case.message.clone())))
    }
}

impl Trials<'_> {
    fn play(&self, case: &Case, program: &Program, is_first_try: bool) -> Result<(FirstMoves, Verdict)> {
        let mut transcript = SpooledTempFile::new(TRANSCRIPT_IN_MEMORY);
        let options = PlayOptions { transcript: Some(&mut transcript), overrun: OVERRUN, ..PlayOptions::default() };
        let played = self.environment.play_program(&mut self.worker.borrow_mut(), case, program, options);
        let result = match played {
            Err(Error::Program(_)) => return Ok((FirstMoves::Failed, Verdict::Ce)),
            Ok(result) if result.verdict == Verdict::Je => return Err(Error::Machine(result.message)),
            Ok(result) if is_first_try && was_disturbed(&result) => return self.play(case, program, false),
            result => result?,
        };
        let (is_game, is_scored) = (case.deal().is_some(), result.verdict.is_scored());
        let has_moved = transcript.rewind().and_then(|()| has_moved(BufReader::new(transcript), is_game));
        let moves = match has_moved.or_machine("cannot read a transcript back")? || (is_scored && !is_game) {
            true => FirstMoves::Moved,
            false if is_scored => FirstMoves::OnlyPassed,
            false => FirstMoves::Failed,
        };
        Ok((moves, result.verdict))
    }
}

/// Whether the judge answered a move. Our games answer each legal guess, and nothing else, with a `RESULT` line.
fn has_moved(transcript: impl BufRead, is_game: bool) -> io::Result<bool> {
    let (mut answers, mut awaits_answer) = (0, false);
    for line in transcript.split(b'\n') {
        let line = line?;
        if line.starts_with(Speaker::Contestant.mark().as_bytes()) {
            awaits_answer = true;
        } else if let Some(answer) = line.strip_prefix(Speaker::Referee.mark().as_bytes()).filter(|_| awaits_answer) {
            (answers, awaits_answer) = (answers + 1, false);
            let is_move = if is_game { answer.starts_with(b"RESULT ") } else { answers == ANSWERS_OF_AN_INTERACTOR };
            if is_move {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
