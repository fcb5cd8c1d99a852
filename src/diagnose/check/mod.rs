//! Tests a contestant on edge cases and then on the plan's cases, and shrinks the first one that it fails.

mod dialogue;
mod made_case;
mod shrink;

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

pub(super) use made_case::{MadeCase, in_same_part};
use shrink::Shrunk;

use super::repeat::Repeat;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::base::verdict::Verdict;
use crate::engine::is_narrow_miss;
use crate::engine::{Builds, Config, Contestant, Engine, Environment, PlayOptions, StopRule, pool};
use crate::play::Worker;
use crate::process::{check_interrupt, interrupted};
use crate::results::{CaseResult, SubmissionResult};
use crate::scoring::Group;

/// The longest command that may repeat a case, since systems limit that length. A case that needs a longer one is
/// repeated by its seed, and is not shrunk.
const MAX_COMMAND: usize = 30_000;
const STOP_RULE: StopRule = StopRule::FirstNotAccepted;

pub struct Check<'a> {
    pub environment: &'a Environment,
    pub contestant: &'a Contestant,
    pub jobs: usize,
    pub plays_edge_cases: bool,
}

/// A game's case that was not AC.
struct Failure {
    case: MadeCase,
    result: CaseResult,
}

impl Check<'_> {
    /// Gives a run whose only case is the smallest failure that was found. If nothing fails, the run has all cases.
    pub fn run(&self) -> Result<SubmissionResult> {
        let builds = self.environment.build(self.contestant);
        Ok(self.play_until_failure(&builds)?.with_entry_point(builds.entry()))
    }

    fn play_until_failure(&self, builds: &Builds) -> Result<SubmissionResult> {
        let Self { environment, jobs, .. } = *self;
        let plan = &environment.plan;
        let mut edge_cases = if self.plays_edge_cases { made_case::edge_cases(environment)? } else { Vec::new() };
        let mut results = pool::map(jobs, edge_cases.len(), Some("edge cases"), |worker: &mut Worker, number| {
            let result = environment.play(worker, &edge_cases[number].to_play(), builds, PlayOptions::default())?;
            // It may have been too slow only because other cases ran at the same time.
            let needs_second_play = is_narrow_miss(&result) && jobs > 1;
            Ok(if STOP_RULE.stops_at(&result) && !needs_second_play { Break(result) } else { Continue(result) })
        })?;
        check_interrupt()?;
        for (case, result) in
            edge_cases.iter().zip(&mut results).filter(|(_, result)| jobs > 1 && is_narrow_miss(result))
        {
            *result = environment.play(&mut Worker::default(), &case.to_play(), builds, PlayOptions::default())?;
            if STOP_RULE.stops_at(result) {
                break;
            }
        }
        if let Some(number) = results.iter().position(|case| STOP_RULE.stops_at(case)) {
            return self.report_failure(results.swap_remove(number), Some(edge_cases.swap_remove(number)), builds);
        }
        if !results.is_empty() {
            let (passed, next) = (counted(results.len(), "edge case"), counted(plan.cases.len(), "case"));
            log::info!("{passed} passed; playing the {next} of a run");
        }

        let engine = Engine::new(environment, Config { stop_rule: STOP_RULE, ..Config::with_jobs(jobs) });
        let mut run = super::judge(&engine, std::slice::from_ref(self.contestant))?.remove(0);
        if let Some(number) = run.cases.iter().position(|case| STOP_RULE.stops_at(case)) {
            let failed = run.cases.swap_remove(number);
            let case = MadeCase::copy_of(&plan.problem.case(&failed.name))?;
            return self.report_failure(failed, case, builds);
        }
        if results.is_empty() {
            return Ok(run);
        }
        let played: HashSet<&str> = run.cases.iter().map(|case| case.name.as_str()).collect();
        let unplayed: Vec<&str> = plan.cases.iter().map(String::as_str).filter(|name| !played.contains(name)).collect();
        results.extend(run.cases);
        Ok(SubmissionResult::new(run.name, &environment.scoring, results, &unplayed))
    }

    /// Gives a run whose only case is the failure, shrunk if possible. `case` is `None` for a problem with an
    /// interactor, whose cases cannot be shrunk.
    fn report_failure(&self, result: CaseResult, case: Option<MadeCase>, builds: &Builds) -> Result<SubmissionResult> {
        let result = match case {
            Some(case) if ![Verdict::Ce, Verdict::Je].contains(&result.verdict) => {
                self.shrink_and_explain(Failure { case, result }, builds)?
            }
            _ => result,
        };
        // One case says nothing about the points of a part, so the run has the case's own score.
        Ok(SubmissionResult::new(self.contestant.name.clone(), &Group::default(), vec![result], &[]))
    }

    fn shrink_and_explain(&self, first: Failure, builds: &Builds) -> Result<CaseResult> {
        let Self { environment, contestant, .. } = *self;
        let (repeat, worker) = (Repeat { environment, contestant }, &mut Worker::default());
        let first_size = first.case.example.size();
        log::info!("case {} is {} with {first_size}; shrinking it", first.result.name, first.result.verdict);

        let Shrunk { smallest, was_cut_short } = shrink::shrink(environment, worker, builds, &first)?;
        let can_be_repeated = |failure: &Failure| repeat.made(&failure.case).to_string().len() <= MAX_COMMAND;
        let (mut failure, mut remark) = match smallest.filter(can_be_repeated) {
            Some(mut smaller) => {
                smaller.case.template.name += "-shrunk";
                smaller.result.name.clone_from(&smaller.case.template.name);
                let remark = format!("shrunk from {first_size} to {}", smaller.case.example.size());
                (smaller, remark)
            }
            None => (first, format!("not shrunk from {first_size}")),
        };
        if was_cut_short {
            remark += "; the search was cut short, so a smaller case may fail too";
        }
        if !interrupted() {
            dialogue::add_to(&mut failure, environment, worker, builds)?;
        }
        let (problem, name) = (&environment.plan.problem, &failure.case.template.name);
        let again = if can_be_repeated(&failure) || !problem.has_case(name) {
            repeat.made(&failure.case)
        } else {
            repeat.planned(&problem.case(name))
        };
        let explanation = failure.result.explanation.get_or_insert_default();
        explanation.details.push(remark);
        explanation.again = again.to_string();
        Ok(failure.result)
    }
}
