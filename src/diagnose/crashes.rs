//! Finds the line of a crash, by playing the case again on a build with symbols and run-time checks.

use std::ops::ControlFlow::Continue;

use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::engine::{Engine, Event, Judged, pool};
use crate::play::Worker;
use crate::results::{CaseResult, Explanation};

const HINT: &str = "this is from a second play, on a build with run-time checks; --debug uses that build throughout";

/// Adds the line to each contestant's first crash that lacks one. Only the explanation of the case changes.
pub fn locate(&Engine { environment, config, on_event, .. }: &Engine, judged: &mut [Judged]) -> Result<()> {
    let first_crash = |(contestant, one): (usize, &Judged)| {
        let crashes = one.submission.cases.iter().enumerate().filter(|(_, case)| lacks_symbols(case));
        // A public case is preferred, because students do not see the explanation of a hidden one.
        let (case, _) = crashes.min_by_key(|(_, case)| environment.scoring.group_of(&case.name).hidden)?;
        Some((contestant, case))
    };
    let crashes: Vec<(usize, usize)> = judged.iter().enumerate().filter_map(first_crash).collect();
    let label = config.shows_progress.then_some("crashes, with symbols");
    let debug_results = pool::map(config.jobs, crashes.len(), label, |worker: &mut Worker, number| {
        let (contestant, position) = crashes[number];
        let Judged { submission, builds } = &judged[contestant];
        let builds = builds.as_ref().expect("a contestant that has just crashed was built");
        let case = environment.plan.problem.case(&submission.cases[position].name);
        Ok(Continue((contestant, position, environment.play_debug_build(worker, &case, builds))))
    })?;
    for (contestant, position, debug_result) in debug_results {
        let result = &mut judged[contestant].submission.cases[position];
        if let (Some(explanation), Some(debug)) = (&mut result.explanation, debug_result.and_then(|it| it.explanation))
        {
            add_crash_line(explanation, debug);
            on_event(Event::CrashLocated { contestant, result })?;
        }
    }
    Ok(())
}

/// Whether it is a crash that only a debug build can locate.
pub fn lacks_symbols(case: &CaseResult) -> bool {
    case.verdict == Verdict::Rte && case.explanation.as_ref().is_some_and(|it| it.lacks_symbols)
}

/// Adds to an explanation what the debug build showed on the same case.
pub fn add_crash_line(explanation: &mut Explanation, debug: Explanation) {
    let Some(found) = debug.crash else { return };
    match &mut explanation.crash {
        None => (explanation.crash, explanation.stderr, explanation.hint) = (Some(found), debug.stderr, HINT.into()),
        Some(known) if (&known.file, known.line) == (&found.file, found.line) => known.function = found.function,
        // A run-time check stopped the debug build somewhere else, which says nothing about this crash.
        Some(_) => {}
    }
}
