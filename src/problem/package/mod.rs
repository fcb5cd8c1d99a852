//! Opens a problem package: prepares its tests, reads what it says, and builds its judges.
//!
//! `kattis`, `polygon` and `dmoj` each read one format into [`Contents`]. To add a format, give it a variant of `Format`.

mod advice;
mod contents;
mod dmoj;
mod feedback;
mod files;
mod format;
mod grader;
mod kattis;
pub mod label;
mod polygon;
mod problem;
mod programs;
mod sharing;
mod snapshot;
mod timing;

use std::path::{Path, PathBuf, absolute};
use std::sync::Mutex;
use std::time::Duration;

pub use contents::{Contents, PackageLimits, PackageTest};
use format::Format;
use grader::Grader;
use indexmap::IndexMap;
use label::ExampleSubmission;
pub use problem::PackageProblem;
use timing::TimeRule;

use crate::base::error::{Context, Error, Result, bail};
use crate::base::litter::is_litter;
use crate::base::text::{MIB, shown_path};
use crate::base::verdict::Verdict;
use crate::build::archive::{self, Allowance};
use crate::build::{Builder, ContestSetup, IncludedFiles, LanguageTable};
use crate::play::{Award, Judges, PackageRules};
use crate::process::{self, Launcher, Scratch};
use crate::results::CaseResult;
use crate::scoring::{Group, Outcome};

/// What the Kattis format promises a validator, unless the package says otherwise.
const JUDGE_TIME: Duration = Duration::from_secs(60);
const MAX_UNPACKED: Allowance = Allowance::new(4096 * MIB, 100_000);
/// The folders of a package that hold its statement and its example solvers.
const NOT_FOR_JUDGES: [&str; 7] =
    ["submissions", "solutions", "solution", "statement", "statements", "statement-sections", "problem_statement"];

/// A package whose judges have been built.
pub struct Package {
    root: PathBuf,
    /// The same as `root`, unless the tests were generated or unpacked.
    tests_root: PathBuf,
    pub limits: PackageLimits,
    tests: IndexMap<String, PackageTest>,
    incomplete: Option<String>,
    /// For each test, the position of the first test with the same files and arguments, whose result it may reuse.
    test_ids: Vec<usize>,
    groups: Group,
    included: IncludedFiles,
    submissions: Result<Vec<ExampleSubmission>>,
    judges: Judges,
    grader: Option<Grader>,
    /// The package's own files that the judges were built from.
    sources: Vec<PathBuf>,
    /// Holds what was unpacked or built. Its keeper removes it even if the referee is killed.
    _scratch: (Scratch, Mutex<Launcher>),
}

impl Package {
    /// `path` is a folder or an archive. Errors name it.
    pub fn open(path: &Path, languages: &LanguageTable) -> Result<Self> {
        Self::load(path, languages).with_context(|| shown_path(path))
    }

    fn load(path: &Path, languages: &LanguageTable) -> Result<Self> {
        process::catch_interrupts()?;
        let launcher = Launcher::new()?;
        let scratch = launcher.scratch()?;
        let mut root = absolute(path)?;
        if !root.is_dir() {
            root = scratch.path().join("package");
            archive::unpack(path, &root, &mut MAX_UNPACKED.clone())?;
            root = unwrapped(root);
        }
        let judge_builder = |is_unbuffered| {
            let contest = Some(ContestSetup { uses_pypy: false, is_unbuffered });
            Builder::new(languages).map(|it| it.including(Some(&IncludedFiles { contest, ..Default::default() })))
        };
        let (contents, tests_root) = read_with_tests(&root, &scratch.path().join("tests"), &judge_builder(false)?)
            .map_err(|error| advice::with_closest_command(error, path))?;
        let Contents { interactor, checker, grader, limits, tests, mut groups, mut included, submissions, .. } =
            contents;
        contents.notes.iter().for_each(|note| log::info!("{note}"));
        feedback::mark_hidden(&mut groups, &tests);
        for one in submissions.iter().flatten() {
            included.entries.extend(one.entry.clone().map(|entry| (one.path.clone(), entry)));
            included.stated_languages.extend(one.language.clone().map(|language| (one.path.clone(), language)));
        }

        let builder = judge_builder(contents.is_interactor_unbuffered)?;
        let build = |path: &PathBuf, role: &str| {
            let name = shown_path(path.strip_prefix(&root).unwrap_or(path));
            programs::build(path, &scratch.path().join(role), &included.constants, &builder).context(name)
        };
        let built_checker = checker.as_ref().map(|path| build(path, "checker")).transpose()?;
        let rules = PackageRules { judge_time: limits.rules.judge_time.or(Some(JUDGE_TIME)), ..limits.rules };
        let judges = Judges::of_package(contents.convention, build(&interactor, "interactor")?, built_checker, rules);
        judges.refuse_if_nonsense_passes(tests.len(), |position| tests[position].to_play())?;
        Ok(Self {
            judges,
            incomplete: contents.incomplete,
            grader: grader.as_ref().map(|path| build(path, "grader").map(Grader::new)).transpose()?,
            sources: [Some(interactor), checker, grader].into_iter().flatten().collect(),
            test_ids: sharing::test_ids(&tests)?,
            tests: tests.into_iter().map(|test| (test.name.clone(), test)).collect(),
            _scratch: (scratch, Mutex::new(launcher)),
            root,
            tests_root,
            limits,
            groups,
            included,
            submissions,
        })
    }

    /// The example submissions that can be judged against their labels here, and a note on each of the others.
    pub fn judgeable_submissions(&self, languages: &LanguageTable) -> Result<(Vec<ExampleSubmission>, Vec<String>)> {
        let builder = Builder::new(languages)?.including(Some(&self.included));
        let (mut judgeable, mut notes) = (Vec::new(), Vec::new());
        for one in self.submissions.clone()? {
            match one.obstacle(&builder) {
                Some(obstacle) => notes.push(format!("{} is left out: {obstacle}", one.name)),
                None => judgeable.push(one),
            }
        }
        Ok((judgeable, notes))
    }

    /// The inputs and answers.
    fn test_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.tests.values().flat_map(|test| std::iter::once(&test.input).chain(&test.answer))
    }

    pub fn has_tests_in(&self, glob: &str) -> bool {
        self.tests.keys().any(|test| label::covers(glob, test))
    }

    /// Fails if it lacks its secret tests, because they could not be generated.
    pub fn ensure_complete(&self) -> Result<()> {
        match &self.incomplete {
            Some(cause) => bail!("{cause}\nThe samples give no verdict on the problem; --case sample plays just those"),
            None => Ok(()),
        }
    }

    /// Cases with the same id are the same test in different groups, so one play serves for all of them.
    pub fn test_id(&self, case: &str) -> Option<usize> {
        Some(self.test_ids[self.tests.get_index_of(case)?])
    }

    /// The result of a case, made from that of the same test in another group, which may score it differently.
    /// `None` means that the case must be played after all.
    pub fn reused_result(&self, case: &str, played: &CaseResult) -> Option<CaseResult> {
        let score = match played.verdict {
            Verdict::Je => return None,
            Verdict::Ac | Verdict::Pa => self.tests[case].setup.scoring.score(Award::of_result(played)).ok()?,
            _ => played.score,
        };
        Some(CaseResult { name: case.into(), score, ..played.clone() })
    }

    /// Runs its grader, for a group whose rule names one.
    pub fn ask_grader(&self, arguments: &[String], members: &[Outcome]) -> Result<Outcome> {
        self.grader.as_ref().context("the package has no grader")?.ask(arguments, members)
    }
}

/// Gives the contents, and the folder that the tests are in.
fn read_with_tests(root: &Path, scratch: &Path, builder: &Builder) -> Result<(Contents, PathBuf)> {
    let format = Format::required_of(root)?;
    match format.prepare_tests(root, scratch, builder) {
        Ok(prepared) => {
            let tests_root = prepared.unwrap_or_else(|| root.into());
            Ok((format.read(root, &tests_root)?, tests_root))
        }
        // The samples can be played all the same.
        Err(Error::Input(cause)) => match format.read(root, root) {
            Ok(samples) if samples.incomplete.is_some() => {
                Ok((Contents { incomplete: Some(cause), ..samples }, root.into()))
            }
            _ => Err(Error::Input(cause)),
        },
        Err(error) => Err(error),
    }
}

/// Reads what a package says, without building or running anything.
#[cfg(fuzzing)]
pub fn read(root: &Path) -> Result<Contents> {
    kattis::read_script(root);
    Format::required_of(root)?.read(root, root)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// An archive may wrap the package in one or more folders. This gives the innermost.
fn unwrapped(folder: PathBuf) -> PathBuf {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    match &entries.filter(|entry| !is_litter(&entry.file_name())).collect::<Vec<_>>()[..] {
        [only] if only.path().is_dir() => unwrapped(only.path()),
        _ => folder,
    }
}
