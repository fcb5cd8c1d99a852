//! What a package says, whatever its format.

use std::path::PathBuf;
use std::time::Duration;

use super::label::ExampleSubmission;
use crate::base::error::Result;
use crate::build::IncludedFiles;
use crate::play::{Convention, Input, PackageRules, Test, TestSetup};
use crate::scoring::Group;

pub struct Contents {
    pub convention: Convention,
    pub interactor: PathBuf,
    pub checker: Option<PathBuf>,
    pub grader: Option<PathBuf>,
    pub limits: PackageLimits,
    /// In the order of play.
    pub tests: Vec<PackageTest>,
    /// If some of the problem's tests are missing, this says why.
    pub incomplete: Option<&'static str>,
    pub groups: Group,
    pub included: IncludedFiles,
    /// The example submissions. An error in their labels is kept here, because only `verify` needs them.
    pub submissions: Result<Vec<ExampleSubmission>>,
}

/// For a limit that the package does not give, our default is used.
#[derive(Default)]
pub struct PackageLimits {
    pub time: Option<Duration>,
    pub time_rule: TimeRule,
    pub memory_kib: Option<u64>,
    pub rules: PackageRules,
}

/// How a time limit follows from the slowest submission that must not be too slow.
#[derive(Clone, Copy, Default)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
}

impl TimeRule {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution.saturating_mul(steps.max(1.0) as u32)
    }
}

pub struct PackageTest {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub setup: TestSetup,
    /// Whether students may see how it was played: it is a sample, or has `full_feedback`.
    pub is_public: bool,
}

impl PackageTest {
    pub fn to_play(&self) -> Test {
        Test { input: Input::File(self.input.clone()), answer: self.answer.clone(), setup: self.setup.clone() }
    }
}
