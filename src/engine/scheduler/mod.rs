//! Decides which case is played when. It starts no process itself, so it is tested with a scripted [`Player`].
//!
//! There are two passes. The first plays cases side by side. The second plays, one at a time, those that the first put
//! off: cases that missed their time limit narrowly, since a busy machine may be to blame, and cases that were waiting
//! for the result of the same test in another group.

mod queue;
mod scoreboard;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{Break, Continue};

use queue::Queue;
pub(super) use scoreboard::Scored;
use scoreboard::{Need, Scoreboard};

use super::{Config, pool};
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::results::CaseResult;
use crate::scoring::{Layout, Outcome};

/// Beside other cases, a contestant may run past its CPU limit by this share of it, to show whether it misses narrowly.
pub const OVERRUN: f64 = 0.5;

/// One contestant's results, with a place for each case of the plan.
pub(super) type Results = Vec<Option<CaseResult>>;

/// A contestant and a case, both by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Task {
    pub contestant: usize,
    pub case: usize,
}

/// Does what the scheduler decides.
pub(super) trait Player: Sync {
    /// What each thread keeps from one case to the next.
    type Worker: Default;
    /// What the player needs from a play in order to finish the case.
    type Record;

    /// The contestant is stopped when it is past its CPU limit by the share `overrun`.
    fn play(&self, worker: &mut Self::Worker, task: Task, overrun: f64) -> Result<Attempt<Self::Record>>;

    /// Makes a result from that of the same test in another group. `None` means that the case must be played.
    fn reuse(&self, task: Task, played: &CaseResult) -> Option<Attempt<Self::Record>>;

    /// Is called for the one attempt at a case that counts.
    fn finish(&self, task: Task, attempt: Attempt<Self::Record>) -> Result<CaseResult>;

    fn ask_grader(&self, arguments: &[String], members: &[Outcome]) -> Result<Outcome>;
}

/// A result that may yet be replaced by playing the case again.
pub(super) struct Attempt<Record> {
    pub result: CaseResult,
    pub record: Record,
}

/// What became of a task in one pass.
enum Handled {
    Finished(Box<CaseResult>),
    /// It cannot count, because of an earlier failure.
    Skipped,
    /// It is left for the second pass.
    PutOff,
}

/// Whether other cases may be running at the same time.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    Alone,
    BesideOthers,
}

pub(super) struct Scheduler<'a, P> {
    player: &'a P,
    config: Config<'a>,
    scoreboard: Scoreboard<'a>,
}

impl<'a, P: Player> Scheduler<'a, P> {
    /// `known` holds each contestant's results from before.
    pub fn new(player: &'a P, config: Config<'a>, layout: &'a Layout<'a>, known: &[Results]) -> Self {
        let ask_grader = move |arguments: &[String], members: &[Outcome]| player.ask_grader(arguments, members);
        Self { player, config, scoreboard: Scoreboard::new(layout, Box::new(ask_grader), known) }
    }

    /// Plays the cases that `results` lacks, and scores each contestant under its name.
    pub fn run(self, names: impl Iterator<Item = String>, mut results: Vec<Results>) -> Result<Vec<Scored>> {
        let mut tasks = Vec::new();
        for (contestant, cases) in results.iter().enumerate() {
            tasks.extend((0..cases.len()).filter(|&case| cases[case].is_none()).map(|case| Task { contestant, case }));
        }
        let put_off = self.pass(&tasks, self.config.jobs, "cases", &mut results)?;
        self.pass(&put_off, 1, "cases that were only just too slow, again alone", &mut results)?;

        // Later cases may have been under way when the run was stopped. They must not make the result depend on `-j`.
        let stops = |case: &Option<CaseResult>| case.as_ref().is_some_and(|case| self.config.stop_rule.stops_at(case));
        for cases in &mut results {
            if let Some(last) = cases.iter().position(stops) {
                cases[last + 1..].fill(None);
            }
        }
        Ok(self.scoreboard.into_scores(names.zip(results)))
    }

    /// Fills in the results of these tasks, and gives the tasks that were put off, in order.
    fn pass(&self, tasks: &[Task], jobs: usize, label: &'static str, results: &mut [Results]) -> Result<Vec<Task>> {
        let company = if jobs.min(tasks.len()) == 1 { Company::Alone } else { Company::BesideOthers };
        // If a failure makes later cases needless, each worker takes a contestant of its own. Otherwise all share one list.
        let is_by_contestant = self.scoreboard.may_skip_or_reuse_cases();
        let queue = Queue::new(tasks.chunk_by(|one, next| !is_by_contestant || one.contestant == next.contestant));
        let label = self.config.shows_progress.then_some(label);
        let handled = pool::map(jobs, tasks.len(), label, |(worker, sequence), _| {
            let task = queue.take(sequence).expect("the pool asks once for each task");
            let handled = self.handle(worker, task, company)?;
            let stops = matches!(&handled, Handled::Finished(result) if self.config.stop_rule.stops_at(result));
            Ok(if stops { Break((task, handled)) } else { Continue((task, handled)) })
        })?;

        let mut put_off = Vec::new();
        for (task, handled) in handled {
            match handled {
                Handled::Finished(result) => results[task.contestant][task.case] = Some(*result),
                Handled::PutOff => put_off.push(task),
                Handled::Skipped => {}
            }
        }
        put_off.sort_unstable();
        Ok(put_off)
    }

    fn handle(&self, worker: &mut P::Worker, task: Task, company: Company) -> Result<Handled> {
        let reused = match (self.scoreboard.begin(task), company) {
            (Need::Skip, _) => return Ok(Handled::Skipped),
            (Need::Wait, Company::BesideOthers) => return Ok(Handled::PutOff),
            // Nothing else is running, so the result that it waits for would never come.
            (Need::Wait, Company::Alone) | (Need::Play, _) => None,
            (Need::Reuse(played), _) => self.player.reuse(task, &played),
        };
        let attempt = reused.map_or_else(|| self.play(worker, task, company), Ok)?;
        if company == Company::BesideOthers && is_narrow_miss(&attempt.result) {
            return Ok(Handled::PutOff);
        }
        let result = self.player.finish(task, attempt)?;
        self.scoreboard.record(task, &result);
        Ok(Handled::Finished(result.into()))
    }

    /// A case that was disturbed from outside gets one more try. If that happens again, the contestant most likely
    /// does it to itself, and the second result stands.
    fn play(&self, worker: &mut P::Worker, task: Task, company: Company) -> Result<Attempt<P::Record>> {
        let overrun = if company == Company::Alone { 0.0 } else { OVERRUN };
        let first = self.player.play(worker, task, overrun)?;
        if was_disturbed(&first.result) { self.player.play(worker, task, overrun) } else { Ok(first) }
    }
}

pub(super) fn was_disturbed(result: &CaseResult) -> bool {
    result.explanation.as_ref().is_some_and(|explanation| explanation.was_disturbed)
}

/// Whether a case went over a time limit, but used less CPU time than [`OVERRUN`] allows.
pub fn is_narrow_miss(result: &CaseResult) -> bool {
    let limit = result.limits.cpu_ms as f64;
    (result.verdict == Verdict::Tle || result.cpu_ms > limit) && result.cpu_ms <= limit * (1.0 + OVERRUN)
}
