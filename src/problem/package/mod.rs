//! A problem package as a problem. `kattis` and `polygon` read what it says.

mod contents;
mod feedback;
mod grader;
mod kattis;
pub mod label;
mod polygon;
mod programs;
mod sharing;

use std::path::{Path, PathBuf, absolute};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use contents::{Contents, PackageLimits, PackageTest, TimeRule};
use grader::Grader;
use indexmap::IndexMap;
use label::ExampleSubmission;
use serde_json::json;

use super::case::INTERACTOR_TIME_LIMIT;
use super::{Case, CaseJudge, JudgeFiles, LimitSpec, Problem, test_folder};
use crate::base::error::{Context, Result, bail};
use crate::base::litter::is_litter;
use crate::base::text::{MIB, escaped, shown_path, with_slashes};
use crate::base::verdict::Verdict;
use crate::build::archive::{self, Allowance};
use crate::build::{self, Builder, IncludedFiles, LanguageTable};
use crate::games;
use crate::play::{Award, Judges};
use crate::problem::spec::keys::{self, GAME, MEMORY_LIMIT};
use crate::problem::spec::{self, Spec};
use crate::process::{self, Launcher, Scratch};
use crate::results::{CaseResult, Settings};
use crate::scoring::{Group, Outcome};

const MAX_UNPACKED: Allowance = Allowance::new(4096 * MIB, 100_000);
/// The folders of a package that hold its statement and its example solvers.
const NOT_FOR_JUDGES: [&str; 7] =
    ["submissions", "solutions", "solution", "statement", "statements", "statement-sections", "problem_statement"];

/// A package whose judges have been built.
pub struct Package {
    root: PathBuf,
    pub limits: PackageLimits,
    tests: IndexMap<String, PackageTest>,
    incomplete: Option<&'static str>,
    /// For each test, the position of the first one that is played in the same way.
    test_ids: Vec<usize>,
    groups: Group,
    pub included: IncludedFiles,
    pub submissions: Result<Vec<ExampleSubmission>>,
    judges: Judges,
    grader: Option<Grader>,
    /// The package's own files that the judges were built from.
    sources: Vec<PathBuf>,
    /// Holds what was unpacked or built. Its keeper removes it even if the referee is killed.
    _scratch: (Scratch, Mutex<Launcher>),
}

pub struct PackageProblem {
    package: Arc<Package>,
    languages: LanguageTable,
    limits: LimitSpec,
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
        let Contents {
            convention,
            interactor,
            checker,
            grader,
            limits,
            tests,
            incomplete,
            mut groups,
            included,
            submissions,
        } = read(&root)?;
        feedback::mark_hidden(&mut groups, &tests);

        let builder = Builder::new(languages, None)?;
        let build = |path: &PathBuf, role: &str| {
            let name = shown_path(path.strip_prefix(&root).unwrap_or(path));
            programs::build(path, &scratch.path().join(role), &included.constants, &builder).context(name)
        };
        let built_checker = checker.as_ref().map(|path| build(path, "checker")).transpose()?;
        let judges = Judges::new(convention, build(&interactor, "interactor")?, built_checker, Some(limits.rules));
        judges.refuse_if_nonsense_passes(tests.len(), |position| tests[position].to_play())?;
        Ok(Self {
            judges,
            incomplete,
            grader: grader.as_ref().map(|path| build(path, "grader").map(Grader::new)).transpose()?,
            sources: [Some(interactor), checker, grader].into_iter().flatten().collect(),
            test_ids: sharing::test_ids(&tests)?,
            tests: tests.into_iter().map(|test| (test.name.clone(), test)).collect(),
            _scratch: (scratch, Mutex::new(launcher)),
            root,
            limits,
            groups,
            included,
            submissions,
        })
    }

    /// The inputs and answers.
    fn test_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.tests.values().flat_map(|test| std::iter::once(&test.input).chain(&test.answer))
    }

    pub fn has_tests_in(&self, glob: &str) -> bool {
        self.tests.keys().any(|test| label::covers(glob, test))
    }

    /// Fails if it lacks its secret tests, as a repository does that holds only their generators.
    pub fn ensure_complete(&self) -> Result<()> {
        match self.incomplete {
            Some(cause) => bail!("{cause}. The samples give no verdict on the problem; --case sample plays just those"),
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

/// Reads what a package says, without building or running anything.
pub fn read(root: &Path) -> Result<Contents> {
    if root.join(kattis::MANIFEST).is_file() {
        kattis::read(root)
    } else if root.join(polygon::MANIFEST).is_file() {
        polygon::read(root)
    } else {
        bail!("holds no {}, {} or {}", spec::FILE_NAME, kattis::MANIFEST, polygon::MANIFEST)
    }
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

impl PackageProblem {
    /// Limits on the command line override the package's, and `time_limit` serves if neither has one.
    pub fn new(package: Arc<Package>, spec: &Spec, time_limit: Option<Duration>) -> Result<Self> {
        let (options, languages) = (&spec.command_line, &spec.languages);
        let given = LimitSpec::new(options)?;
        let memory_kib = options.get(&MEMORY_LIMIT)?.or(package.limits.memory_kib).unwrap_or(given.memory_kib);
        let limits = LimitSpec { cpu: given.cpu.or(package.limits.time).or(time_limit), memory_kib, ..given };
        Ok(Self { package, languages: languages.clone(), limits })
    }

    /// The package that a spec names. If nothing gives a time limit, it says which one is used.
    pub(super) fn load(spec: &Spec, path: &Path) -> Result<Self> {
        let taken = [keys::OF_LIMITS, &[keys::SEED.definition]].concat();
        if let Some(stray) = spec.command_line.iter().find(|given| spec::is_stray(given, &taken)) {
            return Err(stray.error(format!("{} cannot be used with a package", stray.label())));
        }
        let problem = Self::new(Package::open(path, &spec.languages)?.into(), spec, None)?;
        if problem.limits.cpu.is_none() {
            let remedy = "`referee verify` derives one, to give as --time-limit";
            log::info!("the package has no time limit, so it is {INTERACTOR_TIME_LIMIT:?}; {remedy}");
        }
        Ok(problem)
    }
}

impl Problem for PackageProblem {
    fn game(&self) -> &str {
        games::INTERACTOR_GAME
    }

    fn cases(&self) -> Vec<String> {
        self.package.tests.keys().cloned().collect()
    }

    fn has_case(&self, name: &str) -> bool {
        self.package.tests.contains_key(name)
    }

    fn case(&self, name: &str) -> Case<'_> {
        let judge = CaseJudge::Interactor(&self.package.judges, self.package.tests[name].to_play());
        Case { name: name.into(), seed: None, limits: self.limits, judge }
    }

    fn main(&self, _case: &str) -> Option<&str> {
        None
    }

    fn scoring(&self) -> Group {
        self.package.groups.clone()
    }

    fn settings(&self) -> Result<Settings> {
        let Package { tests, sources, included, judges, root, .. } = &*self.package;
        let mut settings = Settings::default();
        settings.set(&GAME, Some(games::INTERACTOR_GAME));
        for source in sources.iter().filter(|source| source.is_file()) {
            let folder = source.parent().and_then(|folder| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
            for (name, digest) in build::built_files(source, &self.languages)? {
                settings
                    .set_content(format!("the package's file {}", escaped(with_slashes(&folder.join(name)))), digest);
            }
        }
        let files: Vec<&PathBuf> = self.package.test_files().collect();
        test_folder::record(root, &files, "the package's test data", &mut settings)?;
        let setups = tests.values().map(|PackageTest { name, setup, .. }| {
            json!([name, setup.scoring, setup.interactor_arguments, setup.contestant_arguments])
        });
        settings
            .set_content("the arguments or scoring of the package's tests", json!(Vec::from_iter(setups)).to_string());
        let IncludedFiles { constants, languages, max_size, .. } = included;
        let rules = json!([judges.rules, constants, languages, max_size]);
        settings.set_content("the package's limits or constants", rules.to_string());
        self.limits.record(&mut settings);
        Ok(settings)
    }

    fn judge_files(&self) -> Vec<JudgeFiles> {
        let root = &self.package.root;
        let skipped = self.package.test_files().cloned().chain(NOT_FOR_JUDGES.map(|folder| root.join(folder)));
        vec![JudgeFiles { folders: vec![("the package's".into(), root.clone())], skipped: skipped.collect() }]
    }

    fn included_files(&self) -> Option<&IncludedFiles> {
        Some(&self.package.included)
    }

    fn package(&self) -> Option<&Package> {
        Some(&self.package)
    }
}
