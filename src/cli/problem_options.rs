//! The options of every command that judges programs: the problem, its cases and its limits.

use std::path::{Path, PathBuf};

use clap::{Args, Command};

use super::flags;
use super::shared_options::{Jobs, LanguagesFile};
use crate::base::error::{Result, ensure};
use crate::base::options::{Definition, Options};
use crate::engine::{self, Environment, Sandbox};
use crate::problem::Plan;
use crate::problem::spec::keys::{self, GAME, INTERACTOR, MAIN, MAX_MISSES};
use crate::problem::spec::{self, Spec};

#[derive(Args)]
#[group(skip)]
pub struct ProblemOptions {
    #[command(flatten)]
    keys: SpecFlags,
    /// A referee.toml or its folder, or a Kattis or Polygon package [default: ./referee.toml]
    ///
    /// Other options override what it says.
    #[arg(long, value_name = "PATH", display_order = 1)]
    problem: Option<PathBuf>,
    /// Play only this case, part or group; repeat it for more
    #[arg(long, value_name = "NAME", help_heading = "Cases")]
    pub case: Vec<String>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub languages: LanguagesFile,
}

/// The options that `referee.toml` has too.
struct SpecFlags(Options);

flags::as_flags!(SpecFlags, add_spec_flags, spec_definitions());

fn add_spec_flags(command: Command) -> Command {
    let command = flags::add(command, None, &[GAME.definition, MAIN.definition]);
    let command = flags::add(command, Some("Cases"), &[keys::OF_CASES, &[MAX_MISSES.definition]].concat());
    let command = flags::add_dealing(flags::add(command, Some("Limits"), keys::OF_LIMITS));
    flags::add(command, Some("A problem with an interactor"), keys::OF_INTERACTORS)
}

/// The order here is that of the options in a command that repeats a case.
fn spec_definitions() -> impl Iterator<Item = &'static Definition> {
    let first = [&GAME.definition, &MAIN.definition, &MAX_MISSES.definition].into_iter();
    first.chain(keys::OF_CASES).chain(keys::OF_INTERACTORS).chain(keys::OF_LIMITS).chain(flags::of_dealing())
}

impl ProblemOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.count()
    }

    /// Whether any option chooses a problem, or changes its cases or limits.
    pub fn changes_problem(&self) -> bool {
        self.problem.is_some() || self.languages.path.is_some() || self.keys.0.iter().next().is_some()
    }

    /// The options that were typed, of those that `referee.toml` has too.
    pub fn typed(&self) -> &Options {
        &self.keys.0
    }

    /// Whether `--problem` was given.
    pub fn names_file(&self) -> bool {
        self.problem.is_some()
    }

    pub fn spec(&self) -> Result<Spec> {
        let typed = &self.keys.0;
        let mut spec = match &self.problem {
            Some(path) => Spec::open(path)?,
            None if typed.given(&GAME).or(typed.given(&INTERACTOR)).is_some() => Spec::default(),
            None => {
                let here = Path::new(spec::FILE_NAME);
                let remedy = "give --game, --interactor or --problem, or write one with `referee init`";
                ensure!(here.exists(), "there is no {} here; {remedy}", spec::FILE_NAME);
                Spec::open(here)?
            }
        };
        spec.command_line = typed.clone();
        spec.languages = self.languages.applied_to(spec.languages)?;
        spec.languages_file.clone_from(&self.languages.path);
        Ok(spec)
    }

    /// Loads the problem, and keeps the cases that `--case` names. [`Plan::new`] explains the arguments.
    pub fn plan(&self, default_seed: u64, default_cases: fn(usize) -> usize) -> Result<Plan> {
        let mut plan = Plan::new(self.spec()?, default_seed, default_cases)?;
        if let Some(package) = plan.problem.package().filter(|_| self.case.is_empty()) {
            package.ensure_complete()?;
        }
        plan.select(&self.case)?;
        Ok(plan)
    }

    /// Loads the problem with its default number of cases, and prepares to play it.
    pub fn environment(&self, default_seed: u64, sandbox: Sandbox) -> Result<Environment> {
        self.environment_of(self.plan(default_seed, |cases| cases)?, sandbox)
    }

    /// Prepares to play a plan. For a package without a time limit, it first derives one from the package's
    /// submissions.
    pub fn environment_of(&self, mut plan: Plan, sandbox: Sandbox) -> Result<Environment> {
        engine::supply_time_limit(&mut plan, &sandbox, self.jobs())?;
        Environment::new(plan, sandbox)
    }
}
