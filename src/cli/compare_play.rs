//! Gets the results that `compare` compares: it plays the programs, and takes earlier runs as they are or plays them
//! again from their sources.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use super::earlier_run::{EarlierRun, paired};
use super::problem_options::ProblemOptions;
use super::{output, snapshot};
use crate::base::chance::Chance;
use crate::base::error::{Context, OrMachine, Result};
use crate::base::progress;
use crate::base::text::counted;
use crate::diagnose;
use crate::engine::timing::{self, Schedule};
use crate::engine::{Config, Contestant, Engine, Environment, Sandbox};
use crate::problem::DEFAULT_SEED;
use crate::problem::spec::keys::CASES;
use crate::process::{check_interrupt, shell};
use crate::results::{Conditions, SubmissionResult, comparison};

/// Each lap of the timing is one case.
const MIN_LAPS: usize = 12;
const MAX_LAPS: usize = 200;
/// No lap of the timing begins after this time.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Solver {
    Program(Contestant),
    Earlier(Box<EarlierRun>),
}

impl Solver {
    pub fn earlier(&self) -> Option<&EarlierRun> {
        if let Self::Earlier(run) = self { Some(run) } else { None }
    }

    /// Whether it can play more cases than it has so far.
    pub fn is_playable(&self) -> bool {
        self.earlier().is_none_or(|run| run.sources.is_some())
    }
}

/// Gives the result of each solver, in order, on the same cases.
pub fn results(
    solvers: Vec<Solver>,
    problem: &ProblemOptions,
    sandbox: Sandbox,
) -> Result<(Conditions, Vec<SubmissionResult>)> {
    let earlier = Vec::from_iter(solvers.iter().filter_map(Solver::earlier));
    let plays_again =
        !earlier.is_empty() && solvers.iter().all(Solver::is_playable) && problem.typed().given(&CASES).is_some();
    if earlier.len() == solvers.len() && !plays_again {
        if problem.changes_problem() {
            log::warn!("all are earlier runs and none is played, so of the problem's options only --case counts");
        }
        return paired(Vec::from_iter(earlier.into_iter().cloned()), &problem.case);
    }

    let restored = plays_again.then(tempfile::tempdir).transpose().or_machine("cannot make a temporary folder")?;
    let mut contestants = Vec::new();
    for (position, solver) in solvers.iter().enumerate() {
        match (solver, &restored) {
            (Solver::Program(contestant), _) => contestants.push(contestant.clone()),
            (Solver::Earlier(run), Some(folder)) => {
                contestants.push(restore(run, &folder.path().join(position.to_string()))?);
            }
            (Solver::Earlier(_), None) => {}
        }
    }
    let (mut environment, conditions) = prepare(&earlier, &contestants, problem, sandbox, plays_again)?;
    // Only the cases of the earlier runs are played, except in a package, where those may have skipped some.
    if !plays_again
        && problem.case.is_empty()
        && conditions.scoring.scores_any_selection()
        && let Some(shortest) = earlier.iter().min_by_key(|it| it.run.cases.len())
    {
        keep_cases_of(shortest, &mut environment)?;
    }
    let engine = Engine::new(&environment, Config::with_jobs(problem.jobs()));
    let mut played = diagnose::judge(&engine, &contestants)?;
    check_interrupt()?;
    time(&environment, &contestants, &mut played)?;
    if contestants.len() == solvers.len() {
        for (solver, now) in solvers.iter().zip(&played) {
            if let Some(earlier) = solver.earlier() {
                warn_if_changed(earlier, now);
            }
        }
        return Ok((conditions, played));
    }
    // The new results are put among the earlier ones, in the order of the solvers.
    let mut played = played.into_iter().map(|run| EarlierRun { conditions: conditions.clone(), run, sources: None });
    paired(solvers.iter().filter_map(|solver| solver.earlier().cloned().or_else(|| played.next())).collect(), &[])
}

/// Loads the problem, and refuses earlier runs that had other settings.
fn prepare(
    earlier: &[&EarlierRun],
    contestants: &[Contestant],
    problem: &ProblemOptions,
    sandbox: Sandbox,
    plays_again: bool,
) -> Result<(Environment, Conditions)> {
    let Some(first) = earlier.first() else {
        let environment = problem.environment_of(problem.plan(DEFAULT_SEED, comparison::default_cases)?, sandbox)?;
        let conditions = environment.conditions(Some(environment.plan.settings()?));
        return Ok((environment, conditions));
    };
    let environment = problem.environment(first.conditions.seed.parse().unwrap_or(DEFAULT_SEED), sandbox)?;
    let plan = &environment.plan;
    let mut unrelated = plan.unrelated_to_run(&contestants[0].command, output::is_our_output)?;
    for contestant in &contestants[1..] {
        unrelated.paths.extend(plan.unrelated_to_run(&contestant.command, output::is_our_output)?.paths);
    }
    earlier.iter().flat_map(|run| &run.conditions.settings).for_each(|settings| unrelated.add_earlier(settings));
    let conditions = environment.conditions(Some(plan.survey(unrelated)?.finish(plan.settings()?)));
    for run in earlier {
        let mut compared = conditions.clone();
        // Runs that are played again meet the judge as it is now, so the files that lay near it then are not compared.
        if plays_again && let (Some(now), Some(then)) = (&mut compared.settings, &run.conditions.settings) {
            now.nearby = then.nearby.clone();
        }
        run.ensure_like(&compared, "this command")?;
    }
    Ok((environment, conditions))
}

fn keep_cases_of(earlier: &EarlierRun, environment: &mut Environment) -> Result<()> {
    let names = earlier.run.cases.iter().map(|case| case.name.clone());
    let names: Vec<String> = names.filter(|name| environment.plan.problem.has_case(name)).collect();
    let planned = environment.plan.cases.len();
    if (1..planned).contains(&names.len()) {
        log::warn!("the earlier run has only {}, so not all {planned} are played", counted(names.len(), "case"));
    }
    environment.plan.select(&names)
}

/// Writes a recorded run's sources into a new folder, and gives the contestant that they make.
fn restore(earlier: &EarlierRun, folder: &Path) -> Result<Contestant> {
    let (sources, name) = (earlier.sources.as_ref().expect("it is playable"), earlier.run.name.clone());
    // The reference contestant is recorded without a command.
    if sources.command.is_empty() {
        return Ok(Contestant { name, ..Contestant::reference()? });
    }
    snapshot::restore(&sources.load().context(&name)?, folder)?;
    // The command that repeats a case says DIR in place of the temporary folder, which is gone when the user reads it.
    // They get such a folder from `referee history --restore N DIR`.
    let typed = shell::join(snapshot::command_in(sources, "DIR".as_ref()).iter().map(|word| word.to_string_lossy()));
    Ok(Contestant { name, typed, ..Contestant::new(snapshot::command_in(sources, folder)) })
}

/// Warns if recorded sources no longer give the recorded results.
fn warn_if_changed(earlier: &EarlierRun, now: &SubmissionResult) {
    let mut pairs = earlier.run.cases.iter().zip(&now.cases).filter(|(then, now)| then.name == now.name);
    if let Some((case, _)) = pairs.find(|(then, now)| then.outcome() != now.outcome()) {
        log::warn!(
            "\"{}\" did not repeat its result in case {}; it may play at random, or need a file that was not recorded",
            now.name,
            case.name
        );
    }
}

/// Times the runs on the cases that all played legally. A run that failed every case is left out.
fn time(environment: &Environment, contestants: &[Contestant], runs: &mut [SubmissionResult]) -> Result<()> {
    let legal = |run: &SubmissionResult| -> HashSet<String> {
        run.cases.iter().filter(|case| case.verdict.is_scored()).map(|case| case.name.clone()).collect()
    };
    let (mut timed_contestants, mut timed_runs, mut cases) = (Vec::new(), Vec::new(), environment.plan.cases.clone());
    for (contestant, run) in contestants.iter().zip(runs) {
        let its_cases = legal(run);
        if !its_cases.is_empty() {
            cases.retain(|case| its_cases.contains(case));
            timed_contestants.push(contestant.clone());
            timed_runs.push(run);
        }
    }
    if timed_runs.len() < 2 || cases.is_empty() {
        return Ok(());
    }
    // The timing may end early, so the cases are shuffled. Otherwise it might see only those of the first part.
    Chance::new(environment.plan.seed, "laps", 0).shuffle(&mut cases);
    let schedule =
        Schedule { laps: cases.chunks(1).collect(), min_laps: MIN_LAPS, max_laps: MAX_LAPS, patience: PATIENCE };
    let timings =
        progress::announce("timing the solvers ...", || timing::measure(environment, &timed_contestants, &schedule))?;
    timed_runs.into_iter().zip(timings.into_iter().flatten()).for_each(|(run, timings)| run.timings = Some(timings));
    Ok(())
}
