//! `referee compare`: two programs, or earlier runs, on the same cases.

use std::ffi::OsString;
use std::path::Path;

use super::earlier_run::{EarlierRun, paired};
use super::problem_options::ProblemOptions;
use super::{Status, output};
use crate::base::error::{Context, Result, bad_input, ensure};
use crate::base::text::{counted, escaped};
use crate::diagnose;
use crate::engine::{Config, Contestant, Engine, Environment, Sandbox};
use crate::problem::DEFAULT_SEED;
use crate::process::{check_interrupt, shell};
use crate::report;
use crate::results::comparison;
use crate::results::{Conditions, Submission};

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("cases", |cases| cases.help("The number of cases [default: 10 times a run's, and at least 30]")))]
pub struct Options {
    /// A program, source file or folder with its arguments, in one pair of quotes; the word "reference"; the
    /// number of a run in `referee history`; or a .json file that a run saved
    #[arg(value_name = "CMD A", value_hint = clap::ValueHint::CommandString)]
    a: String,
    /// The one to compare it with
    #[arg(value_name = "CMD B", value_hint = clap::ValueHint::CommandString)]
    b: String,
    #[command(flatten)]
    problem: ProblemOptions,
    /// Keep the programs from the user's files, the network and other processes
    #[arg(long)]
    sandbox: bool,
    /// Print one JSON document in place of the text
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let sides =
        [EarlierRun::named(&options.a).context("solver A")?, EarlierRun::named(&options.b).context("solver B")?];
    let (conditions, runs) = match sides {
        [None, None] => play_both(options)?,
        [Some(a), None] => play_after(&a, &options.b, options).and_then(|b| paired(a, b, &[]))?,
        [None, Some(b)] => play_after(&b, &options.a, options).and_then(|a| paired(a, b, &[]))?,
        [Some(a), Some(b)] => {
            if options.problem.changes_problem() {
                log::warn!("both sides are earlier runs, so of the problem's options only --case counts");
            }
            paired(a, b, &options.problem.case)?
        }
    };
    let comparison = comparison::compare(&conditions, &runs[0], &runs[1]);
    output::print_with(!options.json, |stdout| match options.json {
        true => Ok(report::write_json(&comparison, stdout)?),
        false => Ok(report::comparison::write(&comparison, stdout)?),
    })?;
    Ok(if runs.iter().any(Submission::is_unjudged) { Status::RefereeFailed } else { Status::Passed })
}

fn play_both(options: &Options) -> Result<(Conditions, Vec<Submission>)> {
    let plan = options.problem.plan(DEFAULT_SEED, comparison::default_cases)?;
    let environment = options.problem.environment_of(plan, Sandbox::from_flag(options.sandbox))?;
    let contestants = [contestant(&options.a).context("solver A")?, contestant(&options.b).context("solver B")?];
    Ok((environment.conditions(None), play(&environment, &contestants, options)?))
}

/// Plays a program on the cases of an earlier run.
fn play_after(earlier: &EarlierRun, command: &str, options: &Options) -> Result<EarlierRun> {
    let seed = earlier.conditions.seed.parse().unwrap_or(DEFAULT_SEED);
    let mut environment = options.problem.environment(seed, Sandbox::from_flag(options.sandbox))?;
    let contestant = contestant(command)?;
    let mut unrelated = environment.plan.unrelated_to_run(&contestant.command, output::is_our_output)?;
    earlier.conditions.settings.iter().for_each(|settings| unrelated.add_earlier(settings));
    let survey = environment.plan.survey(unrelated)?;
    let conditions = environment.conditions(Some(survey.finish(environment.plan.settings()?)));
    earlier.ensure_like(&conditions, "this command")?;
    // Only the earlier run's cases are played, except in a package, where that run may have skipped some.
    if options.problem.case.is_empty() && conditions.scoring.scores_any_selection() {
        let names = earlier.run.cases.iter().map(|case| case.name.clone());
        let names: Vec<String> = names.filter(|name| environment.plan.problem.has_case(name)).collect();
        let planned = environment.plan.cases.len();
        if (1..planned).contains(&names.len()) {
            let stored = counted(names.len(), "case");
            log::warn!("the earlier run has only {stored}, so not all {planned} are played");
        }
        environment.plan.select(&names)?;
    }
    let run = play(&environment, &[contestant], options)?.remove(0);
    Ok(EarlierRun { conditions, run })
}

fn play(environment: &Environment, contestants: &[Contestant], options: &Options) -> Result<Vec<Submission>> {
    let engine = Engine::new(environment, Config::with_jobs(options.problem.jobs()));
    let runs = diagnose::judge(&engine, contestants)?;
    check_interrupt().map(|()| runs)
}

/// A side is named by its whole command, because the two often differ only in their arguments.
fn contestant(command: &str) -> Result<Contestant> {
    let contestant = if Path::new(command).exists() {
        Contestant::new(vec![command.into()])
    } else if command == "reference" {
        Contestant::reference()?
    } else {
        let words = shell::split(command).map_err(|error| bad_input!("{error}"))?;
        ensure!(!words.is_empty(), "the command is empty");
        Contestant::new(words.into_iter().map(OsString::from).collect())
    };
    Ok(Contestant { name: escaped(command), ..contestant })
}
