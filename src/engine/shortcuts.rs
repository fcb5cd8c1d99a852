//! Spares the cases of a package that need no play: those after an early stop, and tests that groups share.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Environment, Task};
use crate::base::error::Result;
use crate::problem::Plan;
use crate::results::{CaseResult, Group};

pub enum Step {
    Play,
    /// It has the result of the same test in another group.
    Reuse(Box<CaseResult>),
    /// It does not count, or its test is being played for another group.
    Leave,
}

pub struct Shortcuts<'a> {
    plan: &'a Plan,
    scoring: &'a Group,
    /// One for each contestant; none unless the problem is a package.
    progress: Vec<Mutex<Progress>>,
}

struct Progress {
    results: Vec<Option<CaseResult>>,
    is_skipped: Vec<bool>,
    /// For each test, the case that was last started on it.
    started: HashMap<usize, usize>,
}

impl<'a> Shortcuts<'a> {
    /// `stored` holds each contestant's results from before.
    pub fn new(Environment { plan, scoring, .. }: &'a Environment, stored: &[Vec<Option<CaseResult>>]) -> Self {
        let progress = |results: &Vec<Option<CaseResult>>| {
            let played = (0..results.len()).filter(|&case| results[case].is_some());
            let started = played.filter_map(|case| Some((plan.problem.test_of(&plan.cases[case])?, case))).collect();
            Mutex::new(Progress { results: results.clone(), is_skipped: vec![false; results.len()], started })
        };
        let progress = scoring.aggregation().map(|_| stored.iter().map(progress).collect()).unwrap_or_default();
        Self { plan, scoring, progress }
    }

    /// Whether the result of one case can spare another.
    pub fn apply(&self) -> bool {
        !self.progress.is_empty()
    }

    /// A case that is played alone has no other to wait for.
    pub(super) fn step(&self, Task { contestant, case }: Task, is_alone: bool) -> Result<Step> {
        let Some(mut progress) = self.lock(contestant) else { return Ok(Step::Play) };
        let Plan { problem, cases, .. } = self.plan;
        let has_failed = progress.results.iter().flatten().any(|result| !result.verdict.is_scored());
        if has_failed && !progress.is_skipped[case] {
            let grader = |arguments: &[_], members: &[_]| problem.ask_grader(arguments, members);
            progress.is_skipped = self.scoring.skipped(cases, &progress.results, &grader)?;
        }
        if progress.is_skipped[case] {
            return Ok(Step::Leave);
        }
        let Some(test) = problem.test_of(&cases[case]) else { return Ok(Step::Play) };
        let other = progress.started.get(&test).map(|&other| progress.results[other].as_ref());
        if let Some(result) = other.flatten().and_then(|played| problem.rescored(&cases[case], played)) {
            return Ok(Step::Reuse(result.into()));
        }
        if matches!(other, Some(None)) && !is_alone {
            return Ok(Step::Leave);
        }
        progress.started.insert(test, case);
        Ok(Step::Play)
    }

    pub(super) fn record(&self, Task { contestant, case }: Task, result: &CaseResult) {
        if let Some(mut progress) = self.lock(contestant) {
            progress.results[case] = Some(result.clone());
        }
    }

    fn lock(&self, contestant: usize) -> Option<MutexGuard<'_, Progress>> {
        Some(self.progress.get(contestant)?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
