//! A problem package as a problem. `kattis` and `polygon` read what it says.

mod contents;
mod grader;
mod kattis;
pub mod label;
mod polygon;
mod programs;
mod sharing;

use std::io::{self, Write};
use std::path::{Path, PathBuf, absolute};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use contents::{Contents, PackageLimits, PackageTest, TimeRule};
use grader::Grader;
use indexmap::IndexMap;
use label::Labelled;

use super::case::INTERACTOR_TIME_LIMIT;
use super::{Case, CaseOpponent, LimitSpec, Problem};
use crate::base::error::{Context, Result, bail};
use crate::base::litter::is_litter;
use crate::base::text::{MIB, shown_path};
use crate::base::verdict::Verdict;
use crate::build::archive::{self, Allowance};
use crate::build::{self, Additions, Builder, LanguageTable};
use crate::games;
use crate::play::{Award, Input, Judges, Test};
use crate::problem::spec::keys::{self, GAME, MEMORY_LIMIT};
use crate::problem::spec::{self, Spec};
use crate::process::{self, Launcher, Scratch, check_interrupt};
use crate::results::{CaseResult, Group, Ruling, Settings};

const MAX_UNPACKED: Allowance = Allowance::new(4096 * MIB, 100_000);

/// A package whose judges have been built.
pub struct Package {
    root: PathBuf,
    pub limits: PackageLimits,
    tests: IndexMap<String, PackageTest>,
    /// For each test, the first one that is played in the same way.
    firsts: Vec<usize>,
    groups: Group,
    pub additions: Additions,
    pub submissions: Result<Vec<Labelled>>,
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
        let Contents { convention, interactor, checker, grader, limits, tests, groups, additions, submissions } =
            read(&root)?;

        let builder = Builder::new(languages, None)?;
        let build = |path: &PathBuf, role: &str| {
            let name = shown_path(path.strip_prefix(&root).unwrap_or(path));
            programs::build(path, &scratch.path().join(role), &additions.constants, &builder).context(name)
        };
        let built_checker = checker.as_ref().map(|path| build(path, "checker")).transpose()?;
        Ok(Self {
            judges: Judges::new(convention, build(&interactor, "interactor")?, built_checker, Some(limits.rules)),
            grader: grader.as_ref().map(|path| build(path, "grader").map(Grader::new)).transpose()?,
            sources: [Some(interactor), checker, grader, additions.include.clone()].into_iter().flatten().collect(),
            firsts: sharing::firsts(&tests)?,
            tests: tests.into_iter().map(|test| (test.name.clone(), test)).collect(),
            _scratch: (scratch, Mutex::new(launcher)),
            root,
            limits,
            groups,
            additions,
            submissions,
        })
    }

    pub fn has_tests_in(&self, glob: &str) -> bool {
        self.tests.keys().any(|test| label::covers(glob, test))
    }
}

/// Builds and runs nothing.
pub fn read(root: &Path) -> Result<Contents> {
    if root.join(kattis::MANIFEST).is_file() {
        kattis::read(root)
    } else if root.join(polygon::MANIFEST).is_file() {
        polygon::read(root)
    } else {
        bail!("holds no {} or {}", kattis::MANIFEST, polygon::MANIFEST)
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// An archive may hold the package's folder, and not only its content.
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
            let _ =
                writeln!(io::stderr(), "the package has no time limit, so it is {INTERACTOR_TIME_LIMIT:?}; {remedy}");
        }
        Ok(problem)
    }
}

impl Problem for PackageProblem {
    fn game(&self) -> &str {
        games::OUTSIDE
    }

    fn cases(&self) -> Vec<String> {
        self.package.tests.keys().cloned().collect()
    }

    fn has_case(&self, name: &str) -> bool {
        self.package.tests.contains_key(name)
    }

    fn case(&self, name: &str) -> Case<'_> {
        let test = &self.package.tests[name];
        let test =
            Test { input: Input::File(test.input.clone()), answer: test.answer.clone(), setup: test.setup.clone() };
        let opponent = CaseOpponent::Interactor(&self.package.judges, test);
        Case { name: name.into(), seed: None, limits: self.limits, opponent }
    }

    fn main(&self, _case: &str) -> Option<&str> {
        None
    }

    fn scoring(&self) -> Group {
        self.package.groups.clone()
    }

    fn settings(&self) -> Result<Settings> {
        let Package { tests, sources, additions, judges, root, .. } = &*self.package;
        let mut settings = Settings::default();
        settings.set(&GAME, Some(games::OUTSIDE));
        for source in sources {
            let files = build::dependencies(&[source], &self.languages)?;
            let name = shown_path(source.strip_prefix(root).unwrap_or(source));
            settings.set_content(format!("the package's {name}"), format!("{files:?}"));
        }
        let mut listing = String::new();
        for test in tests.values() {
            check_interrupt()?;
            listing += &format!("{} {:?} {}\n", test.name, test.setup.scoring, sharing::identity(test)?);
        }
        settings.set_content("the package's test data", listing);
        let Additions { constants, languages, max_size, .. } = additions;
        let rules = format!("{:?} {constants:?} {languages:?} {max_size:?}", judges.rules);
        settings.set_content("the package's limits or constants", rules);
        self.limits.record(&mut settings);
        Ok(settings)
    }

    fn additions(&self) -> Option<&Additions> {
        Some(&self.package.additions)
    }

    fn test_of(&self, case: &str) -> Option<usize> {
        Some(self.package.firsts[self.package.tests.get_index_of(case)?])
    }

    fn rescored(&self, case: &str, played: &CaseResult) -> Option<CaseResult> {
        let score = match played.verdict {
            Verdict::Je => return None,
            Verdict::Ac | Verdict::Pa => {
                self.package.tests[case].setup.scoring.score(Award::of_figures(&played.figures)).ok()?
            }
            _ => played.score,
        };
        Some(CaseResult { name: case.into(), score, ..played.clone() })
    }

    fn ask_grader(&self, arguments: &[String], members: &[Ruling]) -> Result<Ruling> {
        self.package.grader.as_ref().context("the package has no grader")?.ask(arguments, members)
    }
}
