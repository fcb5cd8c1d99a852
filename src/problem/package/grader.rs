//! Runs a package's own grader, which makes a group's result from those of its members.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::label::{ACCEPTED, CRASHED, TOO_SLOW, WRONG};
use super::programs::last_line;
use crate::base::error::{Error, Result};
use crate::base::text::{self, escaped, excerpt};
use crate::base::verdict::Verdict;
use crate::build::Program;
use crate::play::CaseScoring;
use crate::process::bounded::{Finished, Streams, run_tool};
use crate::process::{Exit, Launch, Launcher, Limits, Role};
use crate::scoring::Outcome;

const TIME: Duration = Duration::from_secs(30);
const LIMITS: Limits = Limits { cpu: TIME, wall: TIME, memory_kib: 2 << 20 };

pub struct Grader {
    program: Program,
    /// The grader's earlier answers, by its arguments and input. The same question comes up many times, within one
    /// submission and across a class.
    answers: Mutex<HashMap<(Vec<String>, String), Outcome>>,
}

impl Grader {
    pub fn new(program: Program) -> Self {
        Self { program, answers: Mutex::default() }
    }

    pub fn ask(&self, arguments: &[String], members: &[Outcome]) -> Result<Outcome> {
        let input = members.iter().map(|member| format!("{} {}\n", kattis_verdict(member.verdict), member.score));
        let question = (arguments.to_vec(), input.collect::<String>());
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&question).copied();
        let outcome = known.map_or_else(|| self.run(arguments, &question.1), Ok)?;
        answers().insert(question, outcome);
        // If the grader passes on a member's verdict, that member's own verdict is used, as it is more exact: MLE for
        // RTE.
        let exact = members.iter().map(|member| member.verdict).find(|&it| kattis_verdict(it) == outcome.verdict);
        Ok(Outcome { verdict: exact.unwrap_or(outcome.verdict), ..outcome })
    }

    fn run(&self, arguments: &[String], input: &str) -> Result<Outcome> {
        let mut launcher = Launcher::new()?;
        let scratch = launcher.scratch()?;
        let argv = [self.program.argv(LIMITS.memory_kib), arguments.iter().map(Into::into).collect()].concat();
        let directory = Some(scratch.path().into());
        let launch = Launch { role: Role::Judge, argv, env: Vec::new(), directory, limits: LIMITS, sandbox: None };
        let Finished { exit, excess, output, stderr } =
            run_tool(&mut launcher, launch, Streams::Separate { input: input.as_bytes() })?;
        let failure = match (excess, exit, parse(&text::decode(&output))) {
            (None, Exit::Code(0), Some(outcome)) => return Ok(outcome),
            (None, Exit::Code(0), None) => {
                format!("printed \"{}\", not a verdict and a score", excerpt(output.trim_ascii()))
            }
            (None, exit, _) => exit.to_string(),
            (Some(excess), ..) => excess,
        };
        let (flags, last_words) = (escaped(arguments.join(" ")), last_line(&stderr));
        Err(Error::Interactor(format!("the package's grader, given the flags \"{flags}\", {failure}\n{last_words}")))
    }
}

/// Maps a verdict to one of the four that a grader knows: AC, WA, TLE and RTE.
fn kattis_verdict(verdict: Verdict) -> Verdict {
    [ACCEPTED, WRONG, TOO_SLOW, CRASHED].iter().find(|alike| alike.contains(&verdict)).map_or(verdict, |alike| alike[0])
}

fn parse(output: &str) -> Option<Outcome> {
    let [verdict, score] = output.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let verdict = verdict.parse().ok().filter(|verdict| !matches!(verdict, Verdict::Je | Verdict::Ce))?;
    Some(Outcome { verdict, score: score.parse().ok().filter(|score: &f64| score.abs() < CaseScoring::LIMIT)? })
}
