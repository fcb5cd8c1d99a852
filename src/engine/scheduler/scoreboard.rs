//! Each contestant's results so far, shared between the workers. From them, the scoring tree says what a case needs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Results, Task};
use crate::base::error::Result;
use crate::base::text::escaped;
use crate::results::{CaseResult, GraderLog, SubmissionResult};
use crate::scoring::{Layout, Outcome, Step, Summary, Tally};

/// What a case needs. It is the tree's [`Step`], with the result to reuse in place of its position.
pub enum Need {
    Play,
    Reuse(Box<CaseResult>),
    Wait,
    Skip,
}

/// A contestant's final result, and what a package's grader said on the way to it.
pub struct Scored {
    pub submission: SubmissionResult,
    pub grader: GraderLog,
}

type Grader<'a> = Box<dyn Fn(&[String], &[Outcome]) -> Result<Outcome> + Sync + 'a>;

pub struct Scoreboard<'a> {
    layout: &'a Layout<'a>,
    ask_grader: Grader<'a>,
    /// There is a row for each contestant. The list is empty if no result can cause another case to be skipped or
    /// reused.
    rows: Vec<Mutex<Row<'a>>>,
    grader_logs: Vec<GraderLog>,
}

struct Row<'a> {
    results: Results,
    tally: Tally<'a>,
}

impl<'a> Scoreboard<'a> {
    /// `known` holds each contestant's results from before.
    pub fn new(layout: &'a Layout<'a>, ask_grader: Grader<'a>, known: &[Results]) -> Self {
        let row = |results: &Results| Mutex::new(Row { results: vec![None; results.len()], tally: Tally::new(layout) });
        let rows = if layout.may_skip_or_reuse_cases() { known.iter().map(row).collect() } else { Vec::new() };
        let board =
            Self { layout, ask_grader, rows, grader_logs: known.iter().map(|_| GraderLog::default()).collect() };
        for (contestant, results) in known.iter().enumerate() {
            for (case, result) in results.iter().enumerate() {
                if let Some(result) = result {
                    board.record(Task { contestant, case }, result);
                }
            }
        }
        board
    }

    /// Whether the result of one case can make it needless to play another.
    pub fn may_skip_or_reuse_cases(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn begin(&self, Task { contestant, case }: Task) -> Need {
        let Some(mut row) = self.row(contestant) else { return Need::Play };
        match row.tally.begin(case) {
            Step::Play => Need::Play,
            Step::Reuse(other) => row.results[other].clone().map_or(Need::Play, |played| Need::Reuse(played.into())),
            Step::Wait => Need::Wait,
            Step::Skip => Need::Skip,
        }
    }

    pub fn record(&self, Task { contestant, case }: Task, result: &CaseResult) {
        if let Some(mut row) = self.row(contestant) {
            row.tally.record(case, result.outcome(), &self.grader(&self.grader_logs[contestant]));
            row.results[case] = Some(result.clone());
        }
    }

    /// Scores each contestant, given its name and the results that count.
    pub fn into_scores(mut self, contestants: impl Iterator<Item = (String, Results)>) -> Vec<Scored> {
        let logs = std::mem::take(&mut self.grader_logs);
        let score = |((name, results), log): ((String, Results), GraderLog)| {
            let outcomes = Vec::from_iter(results.iter().map(|result| result.as_ref().map(CaseResult::outcome)));
            let submission = SubmissionResult::of_cases(name, self.layout, results, &self.grader(&log));
            let excess = || Summary::excess(self.layout, outcomes.into_iter(), &self.grader(&log));
            let grader_failure =
                submission.is_unjudged().then(|| log.first_failure().map(escaped).or_else(excess)).flatten();
            Scored { submission: SubmissionResult { grader_failure, ..submission }, grader: log }
        };
        contestants.zip(logs).map(score).collect()
    }

    /// The package's grader, with its answers noted in a contestant's log.
    fn grader(&self, log: &GraderLog) -> impl Fn(&[String], &[Outcome]) -> Outcome {
        move |arguments, members| log.answer(arguments, members, || (self.ask_grader)(arguments, members))
    }

    fn row(&self, contestant: usize) -> Option<MutexGuard<'_, Row<'a>>> {
        Some(self.rows.get(contestant)?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
