//! Property testing for a contestant: edge cases, then the plan's cases, and the first failure made small.

mod repeat;
mod shrink;

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::environment::Builds;
use super::{Contestant, Engine, Environment, Listener, Recording, pool};
use crate::base::error::Result;
use crate::base::text::counted;
use crate::base::verdict::Verdict;
use crate::games::{Deal, Example, Game};
use crate::play::Worker;
use crate::problem::{Case, CaseOpponent, LimitSpec};
use crate::process::{check_interrupt, interrupted};
use crate::results::{CaseResult, Group, Submission};

/// Systems take only so long a command. A case that needs more is left as the plan deals it.
const MAX_COMMAND: usize = 30_000;

pub struct Check<'a> {
    pub environment: &'a Environment,
    pub contestant: &'a Contestant,
    pub jobs: usize,
    pub has_edge_cases: bool,
    /// Is told of each stage.
    pub note: fn(&str),
}

/// All of a game's case that stays the same while it shrinks.
#[derive(Clone)]
struct CaseTemplate {
    name: String,
    game: &'static Game,
    limits: LimitSpec,
    /// Without it, each case has its default.
    max_misses: Option<u64>,
}

/// A game's case that was not AC.
struct FailedCase {
    template: CaseTemplate,
    example: Box<dyn Example>,
    result: CaseResult,
}

struct UntilFailure;

impl Listener for UntilFailure {
    fn stops_at(&self, case: &CaseResult) -> bool {
        case.verdict != Verdict::Ac
    }
}

impl CaseTemplate {
    /// Nothing for someone else's problem.
    fn split(case: &Case) -> Result<Option<(Self, Box<dyn Example>)>> {
        let Some(deal) = case.deal() else { return Ok(None) };
        let max_misses = Some(deal.max_misses).filter(|&given| given != deal.case.default_max_misses());
        let template = Self { name: case.name.clone(), game: deal.game, limits: case.limits, max_misses };
        Ok(Some((template, (deal.game.example)(&deal.case.setup())?)))
    }

    fn case(&self, example: &dyn Example) -> Case<'static> {
        let case = example.case();
        let max_misses = self.max_misses.unwrap_or_else(|| case.default_max_misses());
        let opponent = CaseOpponent::Game(Deal { game: self.game, case, max_misses });
        Case { name: self.name.clone(), seed: None, limits: self.limits, opponent }
    }
}

impl Check<'_> {
    /// Gives a run whose only case is the smallest failure, or else all cases.
    pub fn run(&self) -> Result<Submission> {
        let builds = self.environment.build(self.contestant);
        Ok(self.play_all(&builds)?.started_at(builds.entry()))
    }

    fn play_all(&self, builds: &Builds) -> Result<Submission> {
        let Self { environment, jobs, .. } = *self;
        let plan = &environment.plan;
        let mut edge_cases = if self.has_edge_cases { self.edge_cases()? } else { Vec::new() };
        let mut cases = pool::map(jobs, edge_cases.len(), Some("edge cases"), |worker: &mut Worker, number| {
            let (template, example) = &edge_cases[number];
            let result = environment.play(worker, &template.case(&**example), builds, Recording::default())?;
            Ok(if UntilFailure.stops_at(&result) { Break(result) } else { Continue(result) })
        })?;
        check_interrupt()?;
        if let Some(number) = cases.iter().position(|case| UntilFailure.stops_at(case)) {
            return self.smallest(cases.swap_remove(number), Some(edge_cases.swap_remove(number)), builds);
        }
        if !cases.is_empty() {
            let (passed, next) = (counted(cases.len(), "edge case"), counted(plan.cases.len(), "case"));
            (self.note)(&format!("{passed} passed; playing the {next} of a run"));
        }

        let engine = Engine { environment, listener: &UntilFailure, jobs, is_live: false, keeps_going: false };
        let mut run = engine.judge(std::slice::from_ref(self.contestant))?.remove(0);
        if let Some(number) = run.cases.iter().position(|case| UntilFailure.stops_at(case)) {
            let failed = run.cases.swap_remove(number);
            let case = CaseTemplate::split(&plan.problem.case(&failed.name))?;
            return self.smallest(failed, case, builds);
        }
        if cases.is_empty() {
            return Ok(run);
        }
        let played: HashSet<&str> = run.cases.iter().map(|case| case.name.as_str()).collect();
        let unplayed: Vec<&str> = plan.cases.iter().map(String::as_str).filter(|name| !played.contains(name)).collect();
        cases.extend(run.cases);
        Ok(Submission::new(run.name, &self.environment.scoring, cases, &unplayed))
    }

    /// Those of each game and set of rules that the plan has.
    fn edge_cases(&self) -> Result<Vec<(CaseTemplate, Box<dyn Example>)>> {
        let Environment { plan, scoring, .. } = self.environment;
        let (mut groups, mut kinds) = (HashSet::new(), HashSet::new());
        let mut edge_cases = Vec::new();
        for name in plan.cases.iter().filter(|name| groups.insert(&scoring.group_of(name).name)) {
            let Some((template, example)) = CaseTemplate::split(&plan.problem.case(name))? else { continue };
            if kinds.insert((template.game.name, example.case().rules(), plan.problem.main(name))) {
                edge_cases.extend(example.edge_cases().into_iter().map(|(edge, example)| {
                    // A limit on misses was chosen for the plan's cases, and may be out of reach here.
                    (
                        CaseTemplate {
                            name: sibling(name, &format!("edge-{edge}")),
                            max_misses: None,
                            ..template.clone()
                        },
                        example,
                    )
                }));
            }
        }
        Ok(edge_cases)
    }

    fn smallest(
        &self,
        result: CaseResult,
        case: Option<(CaseTemplate, Box<dyn Example>)>,
        builds: &Builds,
    ) -> Result<Submission> {
        let Some((template, example)) = case.filter(|_| ![Verdict::Ce, Verdict::Je].contains(&result.verdict)) else {
            return Ok(self.run_of(result));
        };
        (self.note)(&format!("case {} is {} with {}; shrinking it", result.name, result.verdict, example.size()));
        let (worker, first) = (&mut Worker::default(), FailedCase { template, example, result });
        let (smaller, is_whole) = self.shrink(worker, builds, &first)?;
        let from = first.example.size();
        let (mut failure, mut remark) = match smaller.filter(|smaller| self.command(smaller).len() <= MAX_COMMAND) {
            Some(mut smaller) => {
                smaller.template.name += "-shrunk";
                smaller.result.name.clone_from(&smaller.template.name);
                let remark = format!("shrunk from {from} to {}", smaller.example.size());
                (smaller, remark)
            }
            None => (first, format!("not shrunk from {from}")),
        };
        if !is_whole {
            remark += "; the search was cut short, so a smaller case may fail too";
        }
        if !interrupted() {
            self.add_dialogue(worker, builds, &mut failure)?;
        }
        let mut again = self.command(&failure);
        let (problem, name) = (&self.environment.plan.problem, &failure.template.name);
        if again.len() > MAX_COMMAND && problem.has_case(name) {
            again = self.environment.again(&problem.case(name), self.contestant);
        }
        let explanation = failure.result.explanation.get_or_insert_default();
        explanation.details.push(remark);
        explanation.again = again;
        Ok(self.run_of(failure.result))
    }

    /// One case says nothing of the points of a part, so the run has the case's own score.
    fn run_of(&self, case: CaseResult) -> Submission {
        Submission::new(self.contestant.name.clone(), &Group::default(), vec![case], &[])
    }
}

/// The name of another case in the same part.
fn sibling(case: &str, name: &str) -> String {
    case.rsplit_once('/').map_or(name.into(), |(part, _)| format!("{part}/{name}"))
}
