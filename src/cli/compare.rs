//! `referee compare`: programs, or earlier runs, on the same cases.

use std::ffi::OsString;
use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::compare_play::{self, Solver};
use super::earlier_run::EarlierRun;
use super::problem_options::ProblemOptions;
use super::{Status, output};
use crate::base::error::{Context, Result, bad_input, ensure};
use crate::base::text::escaped;
use crate::engine::{Contestant, Sandbox};
use crate::process::shell;
use crate::report;
use crate::report::comparison::MoreCases;
use crate::results::comparison::{self, Comparison, Standing};
use crate::results::{FORMAT, Settings, SubmissionResult};

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("cases", |cases| cases.help(
    "The number of cases; recorded runs then play again [default: 10 times a run's, and at least 30]"
)))]
pub struct Options {
    /// Two or more of: a program, source file or folder with its arguments, in one pair of quotes; the word
    /// "reference"; the number of a run in `referee history`; or a .json file that a run saved
    #[arg(value_name = "SOLVER", required = true, value_hint = clap::ValueHint::CommandString)]
    solvers: Vec<String>,
    #[command(flatten)]
    problem: ProblemOptions,
    /// Keep the programs from the user's files, the network and other processes
    #[arg(long)]
    sandbox: bool,
    /// Print one JSON document in place of the text
    #[arg(long, help_heading = "Output")]
    json: bool,
}

/// The JSON for exactly two solvers.
#[derive(Serialize)]
struct Pair<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison<'a>,
    standings: &'a [Standing],
}

pub fn run(options: &Options) -> Result<Status> {
    ensure!(options.solvers.len() > 1, "compare takes two or more solvers, such as `solver.cpp reference`");
    let named = |(position, word): (usize, &String)| solver(word).with_context(|| label(position));
    let solvers = options.solvers.iter().enumerate().map(named).collect::<Result<Vec<_>>>()?;
    let are_playable = solvers.iter().all(Solver::is_playable);
    let (conditions, runs) = compare_play::results(solvers, &options.problem, Sandbox::from_flag(options.sandbox))?;
    let more_cases = match conditions.settings.as_ref().is_none_or(Settings::deals_cases) {
        false => MoreCases::AreNotDealt,
        true if are_playable => MoreCases::CanBePlayed,
        true => MoreCases::NeedANewRun,
    };
    let standings = comparison::standings(&conditions, &runs);
    let pair = (runs.len() == 2).then(|| comparison::compare(&conditions, &runs[0], &runs[1]));
    let cases = runs.iter().map(|run| run.cases.len()).max().unwrap_or_default();
    output::print_with(!options.json, |stdout| {
        Ok(match (&pair, options.json) {
            (Some(comparison), true) => report::write_json(&Pair { comparison, standings: &standings }, stdout),
            (Some(comparison), false) => report::comparison::write(comparison, more_cases, stdout),
            (None, true) => {
                let (game, seed) = (&conditions.game, &conditions.seed);
                let all = json!({"format": FORMAT, "game": game, "seed": seed, "cases": cases, "standings": standings});
                report::write_json(&all, stdout)
            }
            (None, false) => report::comparison::write_standings(&standings, &conditions, cases, more_cases, stdout),
        }?)
    })?;
    Ok(if runs.iter().any(SubmissionResult::is_unjudged) { Status::RefereeFailed } else { Status::Passed })
}

/// What a message calls the solver at this position.
fn label(position: usize) -> String {
    format!("solver {}", ('A'..='Z').nth(position).map_or((position + 1).to_string(), String::from))
}

/// A program is named by its whole command, because two often differ only in their arguments.
fn solver(word: &str) -> Result<Solver> {
    if let Some(run) = EarlierRun::named(word)? {
        return Ok(Solver::Earlier(run.into()));
    }
    let contestant = if Path::new(word).exists() {
        Contestant::new(vec![word.into()])
    } else if word == "reference" {
        Contestant::reference()?
    } else {
        let words = shell::split(word).map_err(|error| bad_input!("{error}"))?;
        ensure!(!words.is_empty(), "the command is empty");
        Contestant::new(words.into_iter().map(OsString::from).collect())
    };
    Ok(Solver::Program(Contestant { name: escaped(word), ..contestant }))
}
