//! Finds the line of a crash, by playing the case again on a build with symbols and run-time checks.

use std::ops::ControlFlow::Continue;

use super::environment::Builds;
use super::{Engine, Task, pool};
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::play::Worker;
use crate::results::{CaseResult, Explanation};

const HINT: &str = "this is from a second play, on a build with run-time checks; --debug uses that build throughout";

impl Engine<'_> {
    /// Adds to the explanation of each contestant's first such crash. Nothing else of the result changes.
    pub(super) fn locate_crashes(
        &self,
        builds: &[Option<Builds>],
        results: &mut [Vec<Option<CaseResult>>],
    ) -> Result<()> {
        let scoring = &self.environment.scoring;
        let first_crash = |(contestant, cases): (usize, &Vec<Option<CaseResult>>)| {
            let crashes = cases.iter().zip(0..).filter_map(|(case, position)| Some((case.as_ref()?, position)));
            let crashes = crashes.filter(|(case, _)| lacks_symbols(case));
            // Its author will not see the explanation of a hidden case.
            let (_, case) = crashes.min_by_key(|(case, _)| scoring.group_of(&case.name).hidden)?;
            Some(Task { contestant, case })
        };
        let tasks: Vec<Task> = results.iter().enumerate().filter_map(first_crash).collect();
        let label = (!self.is_live).then_some("crashes, with symbols");
        let replayed = pool::map(self.jobs, tasks.len(), label, |worker: &mut Worker, number| {
            let (task, plan) = (tasks[number], &self.environment.plan);
            let builds = builds[task.contestant].as_ref().expect("it has played, so it was built");
            let case = plan.problem.case(&plan.cases[task.case]);
            Ok(Continue((task, self.environment.play_debug_build(worker, &case, builds))))
        })?;
        for (task, second) in replayed {
            let result = results[task.contestant][task.case].as_mut().expect("it has crashed");
            if let (Some(first), Some(second)) = (&mut result.explanation, second.and_then(|case| case.explanation)) {
                add_findings(first, second);
                self.listener.amended(task.contestant, result)?;
            }
        }
        Ok(())
    }
}

pub(super) fn lacks_symbols(case: &CaseResult) -> bool {
    case.verdict == Verdict::Rte && case.explanation.as_ref().is_some_and(|it| it.lacks_symbols)
}

pub(super) fn add_findings(first: &mut Explanation, second: Explanation) {
    let Some(found) = second.crash else { return };
    match &mut first.crash {
        None => (first.crash, first.stderr, first.hint) = (Some(found), second.stderr, HINT.into()),
        Some(known) if (&known.file, known.line) == (&found.file, found.line) => known.function = found.function,
        // A check stopped it somewhere else.
        Some(_) => {}
    }
}
