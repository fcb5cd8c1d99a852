//! What a package says, whatever its format.

use std::path::PathBuf;
use std::time::Duration;

use super::TimeRule;
use super::label::ExampleSubmission;
use crate::base::error::Result;
use crate::build::IncludedFiles;
use crate::play::{Convention, Input, PackageRules, Test, TestSetup};
use crate::scoring::Group;

pub struct Contents {
    pub convention: Convention,
    pub interactor: PathBuf,
    /// Whether the package's judge turns off the buffer of the interactor's stdout, so that it need not flush.
    pub is_interactor_unbuffered: bool,
    pub checker: Option<PathBuf>,
    pub grader: Option<PathBuf>,
    pub limits: PackageLimits,
    /// In the order of play.
    pub tests: Vec<PackageTest>,
    /// If some of the problem's tests are missing, this says why.
    pub incomplete: Option<String>,
    /// What the user should know about how it was read.
    pub notes: Vec<String>,
    pub groups: Group,
    pub included: IncludedFiles,
    /// The example submissions. An error in their labels is kept here, because only `verify` needs them.
    pub submissions: Result<Vec<ExampleSubmission>>,
}

impl Contents {
    /// Makes the contents of a package that has only an interactor, tests and groups.
    pub fn new(convention: Convention, interactor: PathBuf, tests: Vec<PackageTest>, groups: Group) -> Self {
        Self {
            convention,
            interactor,
            is_interactor_unbuffered: false,
            checker: None,
            grader: None,
            limits: PackageLimits::default(),
            tests,
            incomplete: None,
            notes: Vec::new(),
            groups,
            included: IncludedFiles::default(),
            submissions: Ok(Vec::new()),
        }
    }
}

/// For a limit that the package does not give, our default is used.
#[derive(Default)]
pub struct PackageLimits {
    pub time: Option<Duration>,
    /// Whether `time` is DOMjudge's setting, for which the format's margins do not hold.
    pub is_time_from_domjudge: bool,
    pub time_rule: TimeRule,
    pub memory_kib: Option<u64>,
    pub rules: PackageRules,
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
