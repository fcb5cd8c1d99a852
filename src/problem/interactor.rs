//! Someone else's interactor as a problem, on test files or on numbers that are dealt from the seed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use indexmap::IndexMap;

use super::{Case, CaseJudge, JudgeFiles, LimitSpec, Loading, Numbering, Problem, Seed, test_folder};
use crate::base::chance::Chance;
use crate::base::error::{Result, bad_input, bail, ensure};
use crate::base::options::{Given, Key, Options};
use crate::base::text::{escaped, shown_path, with_slashes};
use crate::build::{self, Builder, LanguageTable, Prepared, Program};
use crate::games;
use crate::play::{Convention, Input, Judges, Test, TestSetup};
use crate::problem::spec::keys::{CASES, CHECKER, CONVENTION, GAME, INTERACTOR, MAIN, MINIMIZE, SEED, TESTS};
use crate::process::{self, programs, shell};
use crate::results::Settings;
use crate::scoring::Group;

const DEFAULT_DEALT_CASES: usize = 20;

pub struct InteractorProblem {
    judges: Judges,
    /// The command of the interactor, and that of the checker if there is one.
    commands: Vec<JudgeCommand>,
    languages: LanguageTable,
    tests: Tests,
    minimize: bool,
    limits: LimitSpec,
    main: Option<String>,
}

enum Tests {
    /// Only the first `count` are played.
    Files {
        folder: PathBuf,
        by_name: IndexMap<String, test_folder::TestFiles>,
        count: usize,
    },
    Dealt(Numbering, Seed),
}

/// How an interactor or a checker was named.
struct JudgeCommand {
    key: &'static Key<String>,
    /// A program and its arguments. Paths among them lead from the working directory.
    words: Vec<OsString>,
    /// The folder of the `referee.toml` that names it, or else the working folder.
    named_in: PathBuf,
}

impl InteractorProblem {
    pub(super) fn new(options: &Options, loading: Loading) -> Result<Self> {
        let convention = options.get(&CONVENTION)?;
        let convention = options.about(&INTERACTOR, || {
            convention.ok_or(bad_input!("--interactor needs --convention kattis, testlib or codejam"))
        })?;
        if let Some(checker) = options.given(&CHECKER).filter(|_| convention != Convention::Testlib) {
            return Err(checker.error("--checker goes with --convention testlib"));
        }
        let is_code_jam = convention == Convention::CodeJam;
        if let Some(tests) = options.given(&TESTS).filter(|_| is_code_jam) {
            return Err(tests.error("--tests cannot be used with --convention codejam, whose judge is given no file"));
        }
        let default_cases = (loading.default_cases)(if is_code_jam { 1 } else { DEFAULT_DEALT_CASES });
        let (minimize, limits, main) = (options.flag(&MINIMIZE)?, LimitSpec::new(options)?, options.get(&MAIN)?);
        let tests = match options.path(&TESTS) {
            Some(folder) => {
                let tests = options.about(&TESTS, || test_folder::read(&folder))?;
                let by_name = tests.into_iter().map(|test| (test.name.clone(), test)).collect();
                Tests::Files { folder, by_name, count: options.get(&CASES)?.unwrap_or(usize::MAX) }
            }
            None => Tests::Dealt(Numbering::new(options, default_cases)?, loading.seed),
        };

        process::catch_interrupts()?;
        let builder = Builder::new(loading.languages, None)?;
        let (mut commands, mut programs) = (Vec::new(), Vec::new());
        for (key, given) in [&INTERACTOR, &CHECKER].into_iter().filter_map(|key| Some((key, options.given(key)?))) {
            let command = JudgeCommand::new(key, given)?;
            programs.push(options.about(key, || command.build(&builder))?);
            commands.push(command);
        }
        let judges = Judges::new(convention, programs.remove(0), programs.pop(), None);
        let (count, test) = (tests.count(), |position| tests.test(position));
        options.about(&INTERACTOR, || judges.refuse_if_nonsense_passes(count, test))?;
        Ok(Self { judges, commands, languages: loading.languages.clone(), tests, minimize, limits, main })
    }
}

impl Tests {
    /// The number of tests, including those that `--cases` leaves out.
    fn count(&self) -> usize {
        match self {
            Self::Files { by_name, .. } => by_name.len(),
            Self::Dealt(..) => DEFAULT_DEALT_CASES,
        }
    }

    fn test(&self, position: usize) -> Test {
        let (input, answer) = match self {
            Self::Files { by_name, .. } => {
                (Input::File(by_name[position].input.clone()), by_name[position].answer.clone())
            }
            Self::Dealt(_, seed) => (
                Input::Text(format!("{}\n", Chance::new(seed.dealing, games::INTERACTOR_GAME, position).number())),
                None,
            ),
        };
        Test { input, answer, setup: TestSetup::default() }
    }
}

impl JudgeCommand {
    fn new(key: &'static Key<String>, given: &Given) -> Result<Self> {
        if given.path().exists() {
            return Ok(Self { key, words: vec![given.path().into()], named_in: given.folder().into() });
        }
        let words = shell::split(&given.values[0].to_string_lossy());
        let words = words.map_err(|error| given.error(format!("{}: {error}", given.label())))?;
        let locate = |word: String| {
            let path = programs::file_of(&given.folder().join(&word));
            if path.exists() { path.into() } else { word.into() }
        };
        if words.is_empty() {
            return Err(given.error(format!("{} is empty", given.label())));
        }
        Ok(Self { key, words: words.into_iter().map(locate).collect(), named_in: given.folder().into() })
    }

    /// If the judge is a folder with a `run` script, as in a Kattis package, that script is the program.
    fn build(&self, builder: &Builder) -> Result<Program> {
        let (path, mut words) = (Path::new(&self.words[0]), self.words.clone());
        if path.join("run").is_file() {
            words[0] = path.join("run").into();
        } else {
            let remedy = "has a `build` script and no `run`; run that script in its folder first";
            ensure!(!path.join("build").is_file(), "{}: {remedy}", shown_path(path));
        }
        match builder.prepare(&words)? {
            Prepared::Ready(program) => Ok(program),
            Prepared::CompileError { message, output } => {
                bail!("{}: {message}\n{}", shown_path(path), output.join("\n"))
            }
        }
    }

    /// The words that name its own files.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let is_own = |&(position, path): &(usize, &Path)| path.is_file() || (position == 0 && path.is_dir());
        self.words.iter().map(Path::new).enumerate().filter(is_own).map(|(_, path)| path)
    }

    /// Records its files by their content and not their path, so that moving them does not change the settings.
    fn record(&self, languages: &LanguageTable, settings: &mut Settings) -> Result<()> {
        let paths: Vec<&Path> = self.paths().collect();
        let unlocated = self.words.iter().map(Path::new).map(|word| match word.file_name() {
            Some(name) if paths.contains(&word) => Path::new(name),
            _ => word,
        });
        settings.set(self.key, Some(shell_words::join(unlocated.map(Path::to_string_lossy))));
        let mut digests = BTreeMap::<PathBuf, String>::new();
        for path in paths.into_iter().filter(|path| path.is_file()) {
            for (name, digest) in build::built_files(path, languages)? {
                *digests.entry(name).or_default() += &digest;
            }
        }
        for (name, digest) in digests {
            settings.set_content(format!("{} file {}", self.owner(), escaped(with_slashes(&name))), digest);
        }
        Ok(())
    }

    fn owner(&self) -> String {
        format!("the {}'s", self.key.name())
    }

    /// The folders that its words name or lie in, except that of an installed tool such as `/usr/bin/python3`.
    fn folders(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let tools: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
        let folders = self.words.iter().map(Path::new).enumerate().filter_map(move |(position, path)| {
            let folder = if path.is_file() { path.parent()? } else { Some(path).filter(|path| path.is_dir())? };
            let is_tool = position == 0 && self.words.len() > 1 && tools.iter().any(|tools| tools == folder);
            (!is_tool).then_some(folder)
        });
        folders.map(|folder| (self.owner(), folder.into()))
    }
}

impl Problem for InteractorProblem {
    fn game(&self) -> &str {
        games::INTERACTOR_GAME
    }

    fn cases(&self) -> Vec<String> {
        match &self.tests {
            Tests::Files { by_name, count, .. } => by_name.keys().take(*count).cloned().collect(),
            Tests::Dealt(numbering, _) => numbering.names(),
        }
    }

    fn has_case(&self, name: &str) -> bool {
        match &self.tests {
            Tests::Files { by_name, count, .. } => by_name.get_index_of(name).is_some_and(|index| index < *count),
            Tests::Dealt(numbering, _) => numbering.index(name).is_some(),
        }
    }

    fn case(&self, name: &str) -> Case<'_> {
        let (position, seed) = match &self.tests {
            Tests::Files { by_name, .. } => (by_name.get_index_of(name), None),
            Tests::Dealt(numbering, seed) => (numbering.index(name), Some(seed.given)),
        };
        let judge = CaseJudge::Interactor(&self.judges, self.tests.test(position.expect("it has the case")));
        Case { name: name.into(), seed, limits: self.limits, judge }
    }

    fn main(&self, _case: &str) -> Option<&str> {
        self.main.as_deref()
    }

    fn scoring(&self) -> Group {
        Group { minimize: self.minimize, ..Group::default() }
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.set(&GAME, Some(games::INTERACTOR_GAME));
        settings.set(&CONVENTION, Some(self.judges.convention));
        self.commands.iter().try_for_each(|command| command.record(&self.languages, &mut settings))?;
        match &self.tests {
            Tests::Files { folder, by_name, .. } => {
                let files: Vec<&PathBuf> = by_name.values().flat_map(test_folder::TestFiles::all).collect();
                test_folder::record(&absolute(folder)?, &files, "the folder of tests", &mut settings)?;
            }
            Tests::Dealt(_, seed) => settings.set(&SEED, Some(seed.given)),
        }
        settings.set(&MAIN, self.main.as_ref());
        self.limits.record(&mut settings);
        Ok(settings)
    }

    fn judge_files(&self) -> Vec<JudgeFiles> {
        let mut files = JudgeFiles::default();
        files.folders.extend(self.commands.iter().flat_map(JudgeCommand::folders));
        files.folders.push(("the working folder's".into(), ".".into()));
        files.folders.extend(self.commands.iter().map(|command| ("the problem's".into(), command.named_in.clone())));
        if let Tests::Files { folder, by_name, .. } = &self.tests {
            files.folders.push(("the tests'".into(), folder.clone()));
            files.skipped.extend(by_name.values().flat_map(test_folder::TestFiles::all).cloned());
        }
        vec![files]
    }
}
