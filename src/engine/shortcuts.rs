//! Each contestant's results so far, which workers share. The scoring tree says from them what each case still needs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Task;
use crate::base::text::escaped;
use crate::problem::Plan;
use crate::results::{CaseResult, GraderLog, Submission};
use crate::scoring::{self, Layout, Outcome, Tally};

pub enum Step {
    Play,
    /// It has the result of the same test in another group.
    Reuse(Box<CaseResult>),
    /// It does not count, or its test is being played for another group.
    Leave,
}

pub struct Shortcuts<'a> {
    plan: &'a Plan,
    layout: &'a Layout<'a>,
    /// One for each contestant, unless no play can be spared.
    progress: Vec<Mutex<Progress<'a>>>,
    graders: Vec<GraderLog>,
}

struct Progress<'a> {
    results: Vec<Option<CaseResult>>,
    tally: Tally<'a>,
}

impl<'a> Shortcuts<'a> {
    /// `stored` holds each contestant's results from before.
    pub fn new(plan: &'a Plan, layout: &'a Layout<'a>, stored: &[Vec<Option<CaseResult>>]) -> Self {
        let blank = |_| Mutex::new(Progress { results: vec![None; plan.cases.len()], tally: Tally::new(layout) });
        let progress = stored.iter().filter(|_| layout.can_spare_plays()).map(blank).collect();
        let shortcuts = Self { plan, layout, progress, graders: stored.iter().map(|_| GraderLog::default()).collect() };
        for (contestant, results) in stored.iter().enumerate() {
            for (case, result) in results.iter().enumerate() {
                result.iter().for_each(|result| shortcuts.record(Task { contestant, case }, result));
            }
        }
        shortcuts
    }

    /// Whether the result of one case can spare another.
    pub fn apply(&self) -> bool {
        !self.progress.is_empty()
    }

    /// A case that is played alone has no other to wait for.
    pub(super) fn step(&self, Task { contestant, case }: Task, is_alone: bool) -> Step {
        let Some(mut progress) = self.lock(contestant) else { return Step::Play };
        match progress.tally.begin(case) {
            scoring::Step::Skip => Step::Leave,
            scoring::Step::Wait if !is_alone => Step::Leave,
            scoring::Step::Wait | scoring::Step::Play => Step::Play,
            scoring::Step::Reuse(other) => {
                let played = progress.results[other].as_ref();
                let reused = played.and_then(|played| self.plan.problem.rescored(&self.plan.cases[case], played));
                reused.map_or(Step::Play, |result| Step::Reuse(result.into()))
            }
        }
    }

    pub(super) fn record(&self, Task { contestant, case }: Task, result: &CaseResult) {
        if let Some(mut progress) = self.lock(contestant) {
            progress.tally.record(case, result.outcome(), &self.grader(contestant));
            progress.results[case] = Some(result.clone());
        }
    }

    /// Scores a contestant's results, and gives what the package's grader has said of them.
    pub fn score(&self, contestant: usize, name: String, results: Vec<Option<CaseResult>>) -> (Submission, &GraderLog) {
        let submission = Submission::of_cases(name, self.layout, results, &self.grader(contestant));
        let log = &self.graders[contestant];
        let grader_failure = log.first_failure().filter(|_| submission.is_unjudged()).map(escaped);
        (Submission { grader_failure, ..submission }, log)
    }

    fn grader(&self, contestant: usize) -> impl Fn(&[String], &[Outcome]) -> Outcome {
        move |arguments, members| {
            self.graders[contestant].answer(arguments, members, || self.plan.problem.ask_grader(arguments, members))
        }
    }

    fn lock(&self, contestant: usize) -> Option<MutexGuard<'_, Progress<'a>>> {
        Some(self.progress.get(contestant)?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
