//! Someone else's interactor as a problem, on test files or on numbers that are dealt from the seed.

mod command;
mod options;

use std::path::{PathBuf, absolute};

use command::JudgeCommand;
use indexmap::IndexMap;
use walkdir::WalkDir;

use super::{Case, CaseJudge, JudgeFiles, LimitSpec, Loading, Numbering, Problem, Seed, test_folder};
use crate::base::chance::Chance;
use crate::base::error::{Result, bail, ensure};
use crate::base::options::Options;
use crate::base::text::shown_path;
use crate::build::{Builder, IncludedFiles, LanguageTable};
use crate::games;
use crate::play::{Convention, Input, JudgeOptions, Judges, Test, TestSetup};
use crate::problem::spec::keys::{CASES, CHECKER, GAME, INCLUDE, INTERACTOR, MAIN, MINIMIZE, SEED, TESTS};
use crate::process;
use crate::results::Settings;
use crate::scoring::Group;

const DEFAULT_DEALT_CASES: usize = 20;

pub struct InteractorProblem {
    judges: Judges,
    /// The command of the interactor, and that of the checker if there is one.
    commands: Vec<JudgeCommand>,
    included: Option<IncludedFiles>,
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

impl InteractorProblem {
    pub(super) fn new(options: &Options, loading: Loading) -> Result<Self> {
        let named = [&INTERACTOR, &CHECKER].into_iter().filter_map(|key| Some((key, options.given(key)?)));
        let commands = named.map(|(key, given)| JudgeCommand::new(key, given)).collect::<Result<Vec<_>>>()?;
        if commands.get(1).is_some_and(|checker| !checker.template().is_empty()) {
            return options.using(&CHECKER, || bail!("--checker takes no placeholder; it gets INPUT OUTPUT ANSWER"));
        }
        let judge_options = options::read(options, &commands[0])?;
        let takes_test = judge_options.as_ref().is_none_or(|judge| judge.convention.traits().takes_test);
        let default_cases = (loading.default_cases)(if takes_test { DEFAULT_DEALT_CASES } else { 1 });
        let (minimize, limits, main) = (options.flag(&MINIMIZE)?, LimitSpec::new(options)?, options.get(&MAIN)?);
        let included = included_files(options)?;
        let tests = match options.path(&TESTS) {
            Some(folder) => {
                let tests = options.using(&TESTS, || test_folder::read_named(&folder))?;
                let by_name = tests.into_iter().map(|test| (test.name.clone(), test)).collect();
                let folder = if folder.is_file() { absolute(folder)?.with_file_name("") } else { folder };
                Tests::Files { folder, by_name, count: options.get(&CASES)?.unwrap_or(usize::MAX) }
            }
            None => Tests::Dealt(Numbering::new(options, default_cases)?, loading.seed),
        };

        process::catch_interrupts()?;
        let builder = Builder::new(loading.languages)?;
        let interactor = options.using(&INTERACTOR, || commands[0].build(&builder))?;
        let checker = options.using(&CHECKER, || commands.get(1).map(|checker| checker.build(&builder)).transpose())?;
        let has_convention = judge_options.is_some();
        let judge_options = judge_options.unwrap_or(JudgeOptions::new(Convention::Exit));
        let judges = Judges::named(judge_options, commands[0].fixed_words(), interactor, checker);
        options.using(&INTERACTOR, || {
            if !has_convention {
                let hint = judges.fitting_command(&tests.test(0));
                bail!("--interactor needs --convention\nhint: {}", hint.unwrap_or_else(no_convention_fits));
            }
            judges.refuse_if_nonsense_passes(tests.count(), |position| tests.test(position))
        })?;
        Ok(Self { judges, commands, included, languages: loading.languages.clone(), tests, minimize, limits, main })
    }
}

fn no_convention_fits() -> String {
    format!(
        "none of {} seems to fit this judge; write its arguments as its usage says, with {{input}}, {{answer}}, \
         {{output}} and {{solver}}",
        Convention::listed("and", |_| true)
    )
}

/// The files that `--include` names.
fn included_files(options: &Options) -> Result<Option<IncludedFiles>> {
    let Some(folder) = options.path(&INCLUDE) else { return Ok(None) };
    options.using(&INCLUDE, || {
        ensure!(folder.is_dir(), "{}: --include takes a folder", shown_path(&folder));
        Ok(Some(IncludedFiles { include: Some(absolute(&folder)?), ..IncludedFiles::default() }))
    })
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
        options::record(&self.judges.options, &mut settings);
        self.commands.iter().try_for_each(|command| command.record(&self.languages, &mut settings))?;
        match &self.tests {
            Tests::Files { folder, by_name, .. } => {
                let files: Vec<&PathBuf> = by_name.values().flat_map(test_folder::TestFiles::all).collect();
                test_folder::record(&absolute(folder)?, &files, "the folder of tests", &mut settings)?;
            }
            Tests::Dealt(_, seed) => settings.set(&SEED, Some(seed.given)),
        }
        if let Some(folder) = self.included.as_ref().and_then(|included| included.include.as_ref()) {
            let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
            let files: Vec<PathBuf> = entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect();
            test_folder::record(folder, &Vec::from_iter(&files), "the included files", &mut settings)?;
        }
        settings.set(&MAIN, self.main.as_ref());
        self.limits.record(&mut settings);
        Ok(settings)
    }

    fn included_files(&self) -> Option<&IncludedFiles> {
        self.included.as_ref()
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
