//! The one scheduler: these contestants on these cases. A run, `grade` and `compare` differ in their [`Listener`].

mod builds;
mod check;
mod contestant;
mod crashes;
mod environment;
mod pool;
mod portable;
mod queue;
pub mod replay;
mod shortcuts;
mod trial;

use std::io::{Read, Seek};
use std::ops::ControlFlow::{Break, Continue};

pub use check::Check;
pub use contestant::Contestant;
use environment::Builds;
pub use environment::{Environment, Recording};
use queue::Queue;
use shortcuts::{Shortcuts, Step};
use tempfile::SpooledTempFile;

use crate::base::cause::Cause;
use crate::base::error::{Error, OrMachine, Result};
use crate::base::fault::Fault;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::play::{self, SavedStreams, StreamFiles, Worker};
use crate::process::check_interrupt;
use crate::results::{CaseResult, EntryPoint, GraderAnswer, Submission};
use crate::scoring::Layout;

/// Beside other cases, a contestant may run this share past its CPU limit. If that is enough, its miss was narrow.
const OVERRUN: f64 = 0.5;
const TRANSCRIPT_IN_MEMORY: usize = 4 << 20;

/// Follows the judging, from any of its threads. A contestant is given by its position.
pub trait Listener: Sync {
    /// A result from before, so that the case need not be played.
    fn stored(&self, _contestant: usize, _case: &str) -> Option<CaseResult> {
        None
    }

    fn wants_transcripts(&self) -> bool {
        false
    }

    /// Whether the line of a crash is worth a second build and play.
    fn wants_crashes_located(&self) -> bool {
        true
    }

    fn wants_progress_shown(&self) -> bool {
        true
    }

    /// Where the exact bytes of a case are to be kept.
    fn stream_files(&self, _case: &str) -> Option<&StreamFiles> {
        None
    }

    /// Called before the first case of a contestant that has a program, or is held for review.
    fn built(&self, _contestant: usize, _entry: EntryPoint) {}

    /// Called once for each case that is played, with its final result. An error ends all judging.
    fn finished(&self, _contestant: usize, _case: &CaseResult, _transcript: Option<&mut dyn Read>) -> Result<()> {
        Ok(())
    }

    /// Called at the end, if a package's grader had a say in the contestant's result.
    fn graded(&self, _contestant: usize, _answers: Vec<GraderAnswer>) -> Result<()> {
        Ok(())
    }

    /// Called when the explanation of a finished case has been added to.
    fn amended(&self, _contestant: usize, _case: &CaseResult) -> Result<()> {
        Ok(())
    }

    /// Whether no case is to count after this one.
    fn stops_at(&self, _case: &CaseResult) -> bool {
        false
    }
}

/// Keeps nothing.
impl Listener for () {}

pub struct Engine<'a> {
    pub environment: &'a Environment,
    pub listener: &'a dyn Listener,
    pub jobs: usize,
    /// Whether the dialogue is shown on stderr.
    pub is_live: bool,
    /// Whether a program that cannot be built or started gets CE or JE, as in a class, instead of ending all judging.
    pub keeps_going: bool,
}

/// A contestant and a case, by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    contestant: usize,
    case: usize,
}

impl Engine<'_> {
    /// Gives a result for each contestant, in order. After an interrupt, they hold the cases that were finished.
    pub fn judge(&self, contestants: &[Contestant]) -> Result<Vec<Submission>> {
        let names = &self.environment.plan.cases;
        let stored = |contestant| names.iter().map(|case| self.listener.stored(contestant, case)).collect();
        let results: Vec<Vec<Option<CaseResult>>> = (0..contestants.len()).map(stored).collect();
        let builds = self.build(contestants, &results)?;
        self.play_all(contestants, builds, results)
    }

    /// Plays the cases that have no result yet.
    fn play_all(
        &self,
        contestants: &[Contestant],
        builds: Vec<Option<Builds>>,
        mut results: Vec<Vec<Option<CaseResult>>>,
    ) -> Result<Vec<Submission>> {
        let names = &self.environment.plan.cases;
        let shows_progress = !self.is_live && self.listener.wants_progress_shown();
        let Environment { plan, scoring, .. } = self.environment;
        let layout = Layout::new(scoring, names).sharing_tests(|case| plan.problem.test_of(&names[case]));
        let shortcuts = Shortcuts::new(plan, &layout, &results);

        let all =
            (0..contestants.len()).flat_map(|contestant| (0..names.len()).map(move |case| Task { contestant, case }));
        let mut tasks: Vec<Task> = all.filter(|task| results[task.contestant][task.case].is_none()).collect();
        for (jobs, label) in [(self.jobs, "cases"), (1, "narrow misses, alone")] {
            let is_alone = jobs.min(tasks.len()) == 1;
            let queue = Queue::new(tasks.chunk_by(|one, next| one.contestant == next.contestant || !shortcuts.apply()));
            let played = pool::map(jobs, tasks.len(), shows_progress.then_some(label), |(worker, sequence), _| {
                let task = queue.take(sequence).expect("the pool asks once for each task");
                let builds = builds[task.contestant].as_ref().expect("it has a case to play, so it was built");
                let result = self.play(worker, task, &contestants[task.contestant], builds, &shortcuts, is_alone)?;
                let stops = result.as_ref().is_some_and(|case| self.listener.stops_at(case));
                Ok(if stops { Break((task, result)) } else { Continue((task, result)) })
            })?;
            tasks = played.iter().filter(|(_, result)| result.is_none()).map(|&(task, _)| task).collect();
            tasks.sort_unstable();
            played.into_iter().for_each(|(task, result)| results[task.contestant][task.case] = result);
        }
        if self.listener.wants_crashes_located() {
            self.locate_crashes(&builds, &mut results)?;
        }
        let submissions = self.submissions(contestants, results, &shortcuts)?.into_iter().zip(builds);
        Ok(submissions.map(|(submission, builds)| submission.started_at(builds.and_then(|it| it.entry()))).collect())
    }

    /// Builds those that have a case to play.
    fn build(&self, contestants: &[Contestant], results: &[Vec<Option<CaseResult>>]) -> Result<Vec<Option<Builds>>> {
        // A lone build announces itself.
        let label = (contestants.len() > 1).then_some("builds");
        let builds = pool::map(self.jobs, contestants.len(), label, |(): &mut (), number| {
            let builds =
                results[number].iter().any(Option::is_none).then(|| self.environment.build(&contestants[number]));
            if let Some(entry) = builds.as_ref().and_then(Builds::entry) {
                self.listener.built(number, entry);
            }
            match builds.as_ref().and_then(Builds::first_error) {
                Some(error) if !self.keeps_going => Err(error.clone()),
                _ => Ok(Continue(builds)),
            }
        })?;
        check_interrupt().map(|()| builds)
    }

    /// Gives no result if the case must be played again alone, or does not count.
    fn play(
        &self,
        worker: &mut Worker,
        task: Task,
        contestant: &Contestant,
        builds: &Builds,
        shortcuts: &Shortcuts,
        is_alone: bool,
    ) -> Result<Option<CaseResult>> {
        let stream_files = self.listener.stream_files(&self.environment.plan.cases[task.case]);
        let reused = match shortcuts.step(task, is_alone) {
            // A reused result has no streams for --save, so the case is then played again.
            Step::Reuse(result) if stream_files.is_none() => Some(*result),
            Step::Play | Step::Reuse(_) => None,
            Step::Leave => return Ok(None),
        };
        let plan = &self.environment.plan;
        let case = plan.problem.case(&plan.cases[task.case]);
        let mut transcript = SpooledTempFile::new(TRANSCRIPT_IN_MEMORY);
        let mut play_once = || -> Result<(CaseResult, bool)> {
            transcript = SpooledTempFile::new(TRANSCRIPT_IN_MEMORY);
            let recording = Recording {
                transcript: self.listener.wants_transcripts().then_some(&mut transcript),
                is_live: self.is_live,
                saved: stream_files.map(SavedStreams::create).transpose()?,
                overrun: if is_alone { 0.0 } else { OVERRUN },
            };
            Ok(match self.environment.play(worker, &case, builds, recording) {
                Ok(result) => (result, transcript.stream_position().is_ok_and(|length| length > 0)),
                Err(error) => (play::unplayed(case.name.clone(), self.fault_of(error)?, Vec::new()), false),
            })
        };
        let (mut result, is_recorded) = match reused {
            Some(result) => (result, false),
            None => match play_once()? {
                // If it is killed again, it most likely kills itself, and that result stands.
                (result, _) if was_killed_from_outside(&result) => play_once()?,
                played => played,
            },
        };
        if !is_alone && is_narrow_miss(&result) {
            return Ok(None);
        }
        if contestant.fingerprint.is_some() {
            portable::shorten_paths(&mut result, contestant, builds);
        }
        if let Some(explanation) = &mut result.explanation {
            explanation.again = self.environment.again(&case, contestant);
            explanation.again_anywhere =
                portable::command(plan, &case, result.limits, contestant, builds.entry()).unwrap_or_default();
        }
        transcript.rewind().or_machine("cannot read a transcript back")?;
        self.listener.finished(task.contestant, &result, is_recorded.then_some(&mut transcript))?;
        shortcuts.record(task, &result);
        Ok(Some(result))
    }

    fn fault_of(&self, error: Error) -> Result<Fault> {
        match error {
            Error::Program(message) if self.keeps_going => Ok(Fault::new(Cause::DoesNotBuild, escaped(message))),
            Error::Input(_) | Error::Machine(_) | Error::Interactor(_) if self.keeps_going => {
                Ok(Fault::of_referee(&error))
            }
            _ => Err(error),
        }
    }

    fn submissions(
        &self,
        contestants: &[Contestant],
        results: Vec<Vec<Option<CaseResult>>>,
        shortcuts: &Shortcuts,
    ) -> Result<Vec<Submission>> {
        let submission = |(number, mut cases): (usize, Vec<Option<CaseResult>>)| {
            // Cases that were under way beside the one that stopped the run must not make the result depend on `-j`.
            if let Some(last) = cases.iter().position(|case| case.as_ref().is_some_and(|it| self.listener.stops_at(it)))
            {
                cases[last + 1..].fill(None);
            }
            let (submission, grader) = shortcuts.score(number, contestants[number].name.clone(), cases);
            if let Some(failure) = grader.first_failure() {
                check_interrupt()?;
                if !self.keeps_going {
                    return Err(Error::Interactor(failure));
                }
            }
            if !grader.answers().is_empty() {
                self.listener.graded(number, grader.answers().clone())?;
            }
            Ok(submission)
        };
        results.into_iter().enumerate().map(submission).collect()
    }
}

fn was_killed_from_outside(result: &CaseResult) -> bool {
    result.explanation.as_ref().is_some_and(|explanation| explanation.was_killed_from_outside)
}

/// Over a time limit, but not stopped at the end of its overrun.
fn is_narrow_miss(result: &CaseResult) -> bool {
    let limit = result.limits.cpu_ms as f64;
    (result.verdict == Verdict::Tle || result.cpu_ms > limit) && result.cpu_ms <= limit * (1.0 + OVERRUN)
}
