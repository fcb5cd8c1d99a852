//! `referee check`: looks for the smallest case that a program fails.

use super::output::{self, OutputOptions};
use super::problem_options::ProblemOptions;
use super::program_options::ProgramOptions;
use super::{Status, inputs};
use crate::base::error::Result;
use crate::diagnose::Check;
use crate::engine::Sandbox;
use crate::problem::DEFAULT_SEED;
use crate::results::Document;

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("case", |case| case.help("Play only this case or part, and no edge cases; repeat it for more")))]
pub struct Options {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    let environment = options.problem.environment(DEFAULT_SEED, Sandbox::from_flag(options.program.sandbox))?;
    let add_inputs = |outputs: &mut _| inputs::protect(outputs, &environment.plan.spec, &options.program.command);
    let reporter = options.output.claim(&mut options.output.outputs(false, add_inputs))?;
    let check = Check {
        environment: &environment,
        contestant: &options.program.contestant()?,
        jobs: options.problem.jobs(),
        plays_edge_cases: options.problem.case.is_empty(),
    };
    let run = options.program.describe(check.run()?);
    let status = output::status_of(&run, None);
    reporter.write(&Document::run(environment.conditions(None), run))?;
    Ok(status)
}
