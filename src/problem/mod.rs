//! What a submission is judged on. A game, an interactor, a sample and an assignment differ only behind [`Problem`].

mod assignment;
mod case;
mod game;
mod interactor;
mod nearby;
mod package;
mod plan;
mod sample;
pub mod spec;
mod test_folder;

pub use crate::play::CaseJudge;
pub use assignment::{part_rule, seed_of_part};
pub use case::{Case, LimitSpec};
pub use nearby::{JudgeFiles, RESTORED_MARK, Survey, UnrelatedFiles, is_generated_folder};
pub use package::label::ExampleSubmission;
#[cfg(fuzzing)]
pub use package::read as read_package;
pub use package::{Package, PackageProblem};
pub use plan::{DEFAULT_SEED, Plan};

use crate::base::error::Result;
use crate::base::options::Options;
use crate::build::{IncludedFiles, LanguageTable};
use crate::problem::spec::keys::{CASES, GAME, INTERACTOR, MAX_CASES};
use crate::results::Settings;
use crate::scoring::Group;

pub trait Problem: Sync {
    /// The name of its game, as results give it.
    fn game(&self) -> &str;

    /// The names of its cases, in order.
    fn cases(&self) -> Vec<String>;

    /// A problem that deals from the seed may have cases past those of [`Self::cases`].
    fn has_case(&self, name: &str) -> bool;

    /// Deals or finds a case. [`Self::has_case`] must be true for the name.
    fn case(&self, name: &str) -> Case<'_>;

    /// The name of the file that starts a submission for this case, if the problem says.
    fn main(&self, case: &str) -> Option<&str>;

    fn scoring(&self) -> Group;

    /// All that affects its results. This may read every test, so ask for it only if results are stored or compared.
    fn settings(&self) -> Result<Settings>;

    /// Where its judges may find more files than [`Self::settings`] holds. [`Plan::survey`] adds those.
    fn judge_files(&self) -> Vec<JudgeFiles> {
        Vec::new()
    }

    /// The files that are built with each contestant, such as a driver or a header.
    fn included_files(&self) -> Option<&IncludedFiles> {
        None
    }

    /// The package that it was read from. Only a package has a grader, or tests that several groups share.
    fn package(&self) -> Option<&Package> {
        None
    }
}

/// What a game or an interactor is loaded with, beside its options.
#[derive(Clone, Copy)]
struct Loading<'a> {
    seed: Seed,
    languages: &'a LanguageTable,
    /// Turns a problem's default number of cases into the command's. `compare` plays more than a run, for example.
    default_cases: fn(usize) -> usize,
}

#[derive(Clone, Copy)]
struct Seed {
    /// As `--seed` gives it.
    given: u64,
    /// What cases are dealt from. It differs from part to part.
    dealing: u64,
}

fn load(options: &Options, loading: Loading) -> Result<Box<dyn Problem>> {
    Ok(match (options.get(&GAME)?, options.given(&INTERACTOR)) {
        (Some(game), _) => Box::new(game::GameProblem::new(game, options, loading)?),
        (None, Some(given)) if sample::is_sample(given) => Box::new(sample::SampleProblem::new(given, options)?),
        (None, _) => Box::new(interactor::InteractorProblem::new(options, loading)?),
    })
}

/// The names of cases that are dealt: 1, 2 and so on.
struct Numbering {
    count: usize,
    /// The highest case that can be asked for. Without `--cases` it is past `count`, so that the command that repeats
    /// a case works without that option.
    last: usize,
}

impl Numbering {
    fn new(options: &Options, default_count: usize) -> Result<Self> {
        let given = options.get(&CASES)?;
        Ok(Self { count: given.unwrap_or(default_count), last: given.unwrap_or(MAX_CASES) })
    }

    fn names(&self) -> Vec<String> {
        (1..=self.count).map(|number| number.to_string()).collect()
    }

    /// The position of a case, counted from 0.
    fn index(&self, name: &str) -> Option<usize> {
        let number: usize = name.parse().ok().filter(|_| !name.starts_with(['0', '+']))?;
        (number <= self.last).then(|| number - 1)
    }
}
