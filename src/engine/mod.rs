//! Schedules the builds and the cases of some contestants. A [`Config`] goes in, and [`Event`]s come out.
//!
//! A run, `grade`, `compare`, `check` and `verify` all use it. `scheduler` decides which case is played when, and starts
//! no process. `player` carries out its decisions in an [`Environment`], which hands the work to `build` and `play`.

mod config;
mod environment;
mod event;
mod examples;
mod folder_changes;
mod player;
pub mod pool;
mod scheduler;
mod second_play;
mod shared_folder;
pub mod timing;

use std::ops::ControlFlow::Continue;
use std::sync::atomic::AtomicBool;

pub use config::{Config, OnError, StopRule};
pub use environment::{BuildMode, Builds, Contestant, Environment, Owner, PlayOptions, Sandbox};
pub use event::{Event, OnEvent};
pub use examples::{Examples, supply_time_limit};
use player::RealPlayer;
pub use player::{Explain, PlayedCase};
pub use scheduler::{OVERRUN, is_narrow_miss};
use scheduler::{Results, Scheduler, Scored};
use shared_folder::SharedFolder;

use crate::base::error::{Error, Result};
use crate::process::check_interrupt;
use crate::results::{CaseResult, SubmissionResult};
use crate::scoring::Layout;

/// Results that are known already, so that their cases need not be played.
pub trait EarlierResults {
    /// `contestant` is a position in the list that the engine was given.
    fn find(&self, contestant: usize, case: &str) -> Option<CaseResult>;
}

#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub environment: &'a Environment,
    pub config: Config<'a>,
    pub earlier: Option<&'a dyn EarlierResults>,
    pub on_event: OnEvent<'a>,
}

/// What became of one contestant.
pub struct Judged {
    pub submission: SubmissionResult,
    /// The contestant's programs, with which cases can be played again. This is `None` if all its results were known,
    /// because nothing was built then.
    pub builds: Option<Builds>,
}

impl<'a> Engine<'a> {
    /// An engine that knows no earlier results, and whose events nobody receives.
    pub fn new(environment: &'a Environment, config: Config<'a>) -> Self {
        Self { environment, config, earlier: None, on_event: &|_| Ok(()) }
    }

    /// Plays the plan's cases with each contestant, and gives their results in the same order. After an interrupt,
    /// these hold the cases that were finished.
    pub fn judge(&self, contestants: &[Contestant], explain: Explain) -> Result<Vec<Judged>> {
        let cases = &self.environment.plan.cases;
        let known = |contestant| cases.iter().map(|case| self.earlier?.find(contestant, case)).collect();
        let results: Vec<Results> = (0..contestants.len()).map(known).collect();
        let builds = self.build(contestants, &results)?;
        self.play(contestants, builds, results, explain)
    }

    /// Builds each contestant that has a case left to play.
    fn build(&self, contestants: &[Contestant], results: &[Results]) -> Result<Vec<Option<Builds>>> {
        let Self { environment, config, on_event, .. } = *self;
        // A single build needs no bar, because it prints "building ..." if it is slow.
        let label = (contestants.len() > 1).then_some("builds");
        let builds = pool::map(config.jobs, contestants.len(), label, |(): &mut (), contestant| {
            if results[contestant].iter().all(Option::is_some) {
                return Ok(Continue(None));
            }
            let builds = environment.build(&contestants[contestant]);
            if let Some(entry) = builds.entry() {
                on_event(Event::Built { contestant, entry })?;
            }
            match (builds.first_error(), config.on_error) {
                (Some(error), OnError::Stop) => Err(error.clone()),
                _ => Ok(Continue(Some(builds))),
            }
        })?;
        check_interrupt().map(|()| builds)
    }

    /// Plays the cases that have no result yet, and scores each contestant.
    fn play(
        &self,
        contestants: &[Contestant],
        builds: Vec<Option<Builds>>,
        results: Vec<Results>,
        explain: Explain,
    ) -> Result<Vec<Judged>> {
        let Self { environment, config, on_event, .. } = *self;
        let (plan, package) = (&environment.plan, environment.plan.problem.package());
        let layout =
            Layout::new(&environment.scoring, &plan.cases).sharing_tests(|case| package?.test_id(&plan.cases[case]));
        let must_relay = Vec::from_iter(contestants.iter().map(|_| AtomicBool::new(false)));
        let folder = SharedFolder::new(plan, contestants.len(), config);
        let player =
            RealPlayer { environment, config, contestants, builds: &builds, explain, on_event, must_relay, folder };
        let names = contestants.iter().map(|contestant| contestant.name.clone());
        let scored = Scheduler::new(&player, config, &layout, &results).run(names, results)?;

        let mut judged = Vec::new();
        for (contestant, (Scored { submission, grader }, builds)) in scored.into_iter().zip(builds).enumerate() {
            if let Some(failure) = grader.first_failure().or_else(|| submission.grader_failure.clone()) {
                check_interrupt()?;
                if config.on_error == OnError::Stop {
                    return Err(Error::Interactor(failure));
                }
            }
            let answers = grader.answers().clone();
            if !answers.is_empty() {
                on_event(Event::GraderAnswered { contestant, answers })?;
            }
            judged.push(Judged {
                submission: submission.with_entry_point(builds.as_ref().and_then(Builds::entry)),
                builds,
            });
        }
        Ok(judged)
    }
}
