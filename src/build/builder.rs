//! Decides what kind of program a command names, and gets it ready.

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute, is_separator};
use std::sync::{Arc, OnceLock};

use super::cache::precompiled::PrecompiledHeaders;
use super::cache::warm_javac::WarmJavac;
use super::cache::{self, Cache};
use super::executable::{self, Executable};
use super::language::toolchain::{Toolchains, installation};
use super::language::{Language, Languages};
use super::source::folder::{Folder, without_txt};
use super::source::names::{is_named_after, names_game};
use super::source::tree::{FileTree, unreadable};
use super::source::{Source, fingerprint};
use super::{
    Choice, Chosen, IncludedFiles, LanguageTable, Prepared, Program, Trial, archive, review, special_file, split,
};
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::text::shown_path;
use crate::games::starters;
use crate::process::{self, files, programs, sandbox};

#[derive(Clone)]
pub struct Builder {
    languages: OnceLock<Languages>,
    /// The user's changes, which `languages` includes.
    pub(super) users_table: LanguageTable,
    /// Whether C and C++ get the flags of contest judges, even outside a package.
    pub(super) has_contest_flags: bool,
    /// Whether the C++ compiler knows the standard that contest judges use.
    pub(super) has_newest_cpp: Arc<OnceLock<bool>>,
    /// The problem's `main`: the name of the file to start when a submission is a folder.
    main: Option<String>,
    /// The game played by the contestants that this builder builds.
    pub(super) game: Option<String>,
    /// The games of all parts of the problem.
    pub(super) games: Vec<String>,
    pub(super) isolation: Isolation,
    pub(super) included: IncludedFiles,
    /// Whether it makes debug builds in place of the usual ones.
    pub(super) is_debug: bool,
    pub(super) toolchains: Arc<Toolchains>,
    cache: OnceLock<Option<Cache>>,
    pub(super) precompiled: Arc<PrecompiledHeaders>,
    pub(super) warm_javac: Arc<WarmJavac>,
}

/// Whether builds and programs run in the sandbox, which keeps them away from the user's files.
#[derive(Clone)]
pub enum Isolation {
    /// There is no sandbox, so builds and programs have all the user's rights.
    Off,
    Sandbox {
        hidden: Vec<PathBuf>,
    },
}

impl Isolation {
    pub fn is_sandbox(&self) -> bool {
        matches!(self, Self::Sandbox { .. })
    }
}

/// Why a program is built.
#[derive(Clone, Copy, Default)]
pub enum Purpose<'a> {
    /// The user runs it, and is there to answer an error.
    #[default]
    Run,
    /// It is a student's submission, and what is uncertain is held for review.
    Grade {
        /// The fingerprint under which the submission's results are stored. It is an error if the submission's files no
        /// longer have this fingerprint.
        fingerprint: &'a str,
        /// Whether the problem is a `referee.toml`, for which a starter is not the student's own work.
        is_assignment: bool,
    },
}

/// What kind of program is built. That decides how one is chosen if a folder holds several.
#[derive(Clone, Copy, Default)]
pub(super) enum Role<'a> {
    /// An interactor, a checker or another tool of the problem. It cannot be played, so its files' names must decide.
    #[default]
    Judge,
    /// A solver. The trial plays each of its programs.
    Contestant(&'a dyn Trial),
}

#[derive(Default)]
pub(super) struct Request<'a> {
    pub purpose: Purpose<'a>,
    /// The name of the file that starts a folder.
    pub main: Option<&'a str>,
    /// Whether `main` is a teacher's choice for this very submission.
    pub is_decided: bool,
    pub role: Role<'a>,
}

impl Builder {
    /// Makes a builder whose builds and programs run outside the sandbox.
    pub fn new(languages: &LanguageTable) -> Result<Self> {
        Ok(Self {
            languages: if languages.is_empty() { OnceLock::new() } else { languages.languages()?.into() },
            users_table: languages.clone(),
            has_newest_cpp: Arc::default(),
            main: None,
            game: None,
            games: Vec::new(),
            isolation: Isolation::Off,
            included: IncludedFiles::default(),
            is_debug: false,
            has_contest_flags: false,
            toolchains: Arc::default(),
            cache: OnceLock::new(),
            precompiled: Arc::default(),
            warm_javac: Arc::default(),
        })
    }

    /// Returns a builder whose builds and programs run in the sandbox. That hides these paths from them, and also the
    /// build cache, the home folder and the temporary folder.
    pub fn sandboxed(self, hidden: Vec<PathBuf>) -> Self {
        let private = cache::locations().into_iter().chain(std::env::home_dir()).chain([std::env::temp_dir()]);
        let hidden = hidden.into_iter().chain(private).filter_map(|path| path.canonicalize().or(absolute(path)).ok());
        Self { isolation: Isolation::Sandbox { hidden: hidden.collect() }, ..self }
    }

    /// Returns a builder that adds a package's files to each contestant, and applies the package's rules to it.
    pub fn including(self, included: Option<&IncludedFiles>) -> Self {
        Self { included: included.cloned().unwrap_or_default(), ..self }
    }

    /// Returns a builder for `game`, which is one of the problem's `games`. In a folder, it starts the file that `main`
    /// names. It shares this builder's toolchains, precompiled headers and warm JVM.
    pub fn playing(&self, game: &str, games: Vec<String>, main: Option<&str>) -> Self {
        Self { game: Some(game.into()), games, main: main.map(String::from), ..self.clone() }
    }

    /// Whether `file` is named after this builder's `main` or its game, as `word_v2.py` is after `word`. The game's
    /// name counts only if the problem also has another game.
    pub fn is_meant_by(&self, file: &str) -> bool {
        let (file, tells_games_apart) = (Path::new(file), self.games.iter().any(|it| Some(it) != self.game.as_ref()));
        self.main.as_ref().is_some_and(|main| is_named_after(file, main))
            || self.game.as_ref().is_some_and(|game| tells_games_apart && names_game(file, game))
    }

    pub fn with_contest_flags(self, has_contest_flags: bool) -> Self {
        Self { has_contest_flags, ..self }
    }

    pub fn with_debug_builds(&self, is_debug: bool) -> Self {
        Self { is_debug, ..self.clone() }
    }

    pub fn isolation(&self) -> &Isolation {
        &self.isolation
    }

    /// Prepares a program that is not a contestant, such as an interactor, a checker or a grader. `command` is the
    /// program and its arguments.
    pub fn prepare(&self, command: &[OsString]) -> Result<Prepared> {
        Ok(self.prepare_command(command, &Request::default())?.program?.prepared)
    }

    /// Prepares a contestant. `decided` is the file that a teacher has chosen, which comes before the problem's `main`.
    pub fn choose(
        &self,
        command: &[OsString],
        purpose: Purpose,
        decided: Option<&str>,
        trial: &dyn Trial,
    ) -> Result<Choice> {
        let named_by_package = command.first().and_then(|path| self.included.entries.get(Path::new(path)));
        let main = decided.or(named_by_package.or(self.main.as_ref()).map(String::as_str));
        self.prepare_command(
            command,
            &Request { purpose, main, is_decided: decided.is_some(), role: Role::Contestant(trial) },
        )
    }

    fn prepare_command(&self, command: &[OsString], request: &Request) -> Result<Choice> {
        let (name, arguments) = command.split_first().context("no program was given")?;
        let mut choice = self.prepare_name(&programs::file_of(name.as_ref()), !arguments.is_empty(), request)?;
        if let Ok(Chosen { prepared: Prepared::Ready(program), .. }) = &mut choice.program {
            for argument in arguments {
                // A sandboxed program starts elsewhere, and may read only what it is given.
                if self.isolation.is_sandbox() && Path::new(argument).is_file() {
                    let file = absolute(argument)?;
                    program.command.push(file.clone().into());
                    program.readable.push(file);
                } else {
                    program.command.push(argument.into());
                }
            }
        }
        Ok(choice)
    }

    /// Whether the program starts in a scratch folder, and not in the user's working folder.
    pub(super) fn runs_in_scratch_folder(&self, request: &Request) -> bool {
        self.isolation.is_sandbox() || matches!(request.purpose, Purpose::Grade { .. })
    }

    pub(super) fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(Cache::open).as_ref().context(
            "no folder to keep builds in; set XDG_CACHE_HOME to one without a colon that you can write and run programs in",
        )
    }

    pub(super) fn languages(&self) -> &Languages {
        self.languages.get_or_init(Languages::built_in)
    }

    fn prepare_name(&self, path: &Path, has_arguments: bool, request: &Request) -> Result<Choice> {
        let found = path.metadata();
        let is_bare = !path.to_string_lossy().contains(is_separator);
        // A name without a slash is looked up on PATH, unless it names a local file, or a local folder with no
        // arguments after it. So `java Main` works beside a folder `java`, and a local solver `sort` wins over the
        // system's.
        let is_local = found.as_ref().is_ok_and(|found| found.is_file() || !has_arguments);
        if is_bare && !is_local {
            if let Some(tool) = self.toolchains.find(path)? {
                self.included.allow_executable(path)?;
                executable::inspect(&tool, || self.languages())?;
                return Ok(Choice::of(Ok(Chosen::new(Prepared::Ready(self.installed(tool)), path, None))));
            }
            ensure!(found.is_ok(), "{}: no such file or folder here, and no such command on PATH", shown_path(path));
        }
        let found = found.map_err(|error| unreadable(path, error))?;
        if !found.is_dir() && !found.is_file() {
            return Err(special_file(path));
        }
        let folder = || Folder::new(path, read_unchanged(path, request.purpose)?, self.languages());
        if found.is_dir() || archive::is_archive(path) {
            return self.choose_in(&folder()?, request);
        }
        // Parsing the table of languages takes longer than a short run, so an executable must not cause it.
        let is_stated = self.included.stated_languages.contains_key(path);
        let stated = is_stated.then(|| self.included.stated_language(path, self.languages())).flatten();
        // A source saved as `word.py.txt` is read as a folder of one file, which renames it. `main` is ignored, as for
        // any lone file, because a class's files are named after their authors.
        if stated.is_none() && path.extension().is_some() && without_txt(path, self.languages()).is_some() {
            return self.choose_in(&folder()?, &Request { main: None, ..*request });
        }
        let language = stated.or_else(|| path.extension().and_then(|_| self.languages().of_file(path)));
        let mut review = None;
        if let Purpose::Grade { is_assignment, .. } = request.purpose {
            let files = read_unchanged(path, request.purpose)?.files;
            let is_starter = files.values().any(|it| starters::is_copy_of(starters::Kind::Starter, path, &it.bytes));
            review = (is_assignment && is_starter).then(|| review::is_starter(&shown_path(split(path).1)));
        }
        let chosen = Chosen::new(self.lone_file(path, language)?, split(path).1, language);
        Ok(Choice { review, ..Choice::of(Ok(chosen)) })
    }

    fn lone_file(&self, path: &Path, language: Option<&Language>) -> Result<Prepared> {
        let Some(language) = language else {
            self.included.allow_executable(path)?;
            return self.executable(path).map(Prepared::Ready);
        };
        // In the sandbox, the files beside it may be other people's.
        let read = || Source::of_file(path, language, !self.isolation.is_sandbox());
        if self.included.has_rules()
            && let Some(objection) = self.included.objection(language, &read()?.tree)
        {
            return Ok(objection);
        }
        if self.included.changes(path) {
            return self.with_included_files(read()?, path);
        }
        if let Some(program) = self.secondary_script(path, language) {
            return Ok(Prepared::Ready(program));
        }
        // Outside the sandbox, an executable script is started by its own `#!` line. If that line has options, the
        // language's command is used instead: an option such as Python's `-u` could hide a mistake that grading would
        // find.
        let is_plain = |kind| matches!(kind, Executable::Script { options, .. } if options.is_empty());
        let uses_own_interpreter = !self.isolation.is_sandbox()
            && !self.has_contest_interpreter(language)
            && executable::inspect(path, || self.languages()).is_ok_and(is_plain);
        match uses_own_interpreter.then(|| self.executable(path)) {
            Some(Ok(program)) => Ok(Prepared::Ready(program.in_language(language))),
            _ => self.source(read()?, None),
        }
    }

    pub(super) fn installed(&self, tool: PathBuf) -> Program {
        let readable = match &self.isolation {
            Isolation::Off => Vec::new(),
            Isolation::Sandbox { hidden } => installation(&tool, hidden),
        };
        Program { readable, ..Program::new(tool) }
    }

    pub(super) fn executable(&self, path: &Path) -> Result<Program> {
        let kind = executable::inspect(path, || self.languages())?;
        let file = absolute(path)?;
        if !self.isolation.is_sandbox() {
            return Ok(Program::new(file));
        }
        let file = if process::own_program().is_ok_and(|own| own == file) { self.copy_of(&file)? } else { file };
        // The script must not choose what becomes readable, so only the name of its interpreter counts.
        let mut program = if let Executable::Script { interpreter, options } = &kind
            && !is_system(interpreter)
            && let Some(name) = interpreter.file_name()
        {
            let outside = || Error::Program(format!("{}: its interpreter is not on PATH", shown_path(path)));
            let interpreter = self.toolchains.find(name)?.ok_or_else(outside)?;
            if sandbox::referees().iter().any(|referee| files::is_same_file(referee, &interpreter)) {
                return Err(Error::Program(format!("{}: its interpreter is the referee itself", shown_path(path))));
            }
            let mut program = self.installed(interpreter);
            program.command.extend(options.iter().map(Into::into).chain([(&file).into()]));
            program.needs.push(file.clone());
            program
        } else if self.is_on_path(&file) {
            return Ok(self.installed(file));
        } else {
            Program::new(file.clone())
        };
        program.readable.push(file);
        Ok(program)
    }

    /// Copies the referee's own program into the cache, and returns the copy's path. The sandbox allows files by their
    /// real path, and the original may be replaced while the referee runs.
    fn copy_of(&self, program: &Path) -> Result<PathBuf> {
        let (mut tree, name) = (FileTree::default(), Path::new(program.file_name().unwrap_or_default()));
        tree.add(program.parent().unwrap_or(program), name, process::MAX_FILE_SIZE)?;
        Ok(self.cache()?.keep_copy(&tree)?.join(name))
    }

    fn is_on_path(&self, file: &Path) -> bool {
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&path).any(|folder| Some(folder.as_path()) == file.parent())
    }
}

/// Reads a submission's files. In grading, it fails if they no longer match the fingerprint, because the results are
/// stored under that fingerprint.
fn read_unchanged(path: &Path, purpose: Purpose) -> Result<FileTree> {
    let tree = fingerprint::read(path)?;
    if matches!(purpose, Purpose::Grade { fingerprint, .. } if fingerprint != tree.digest("")) {
        return Err(Error::Machine(format!("{} changed or was missing while it was graded", shown_path(path))));
    }
    Ok(tree)
}

fn is_system(interpreter: &Path) -> bool {
    interpreter.is_absolute()
        && interpreter.canonicalize().is_ok_and(|real| real.starts_with("/usr") || real.starts_with("/bin"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_executable_is_prepared_without_parsing_the_table_of_languages() {
        let builder = Builder::new(&LanguageTable::default()).unwrap();
        assert!(builder.prepare(&["/bin/sh".into()]).unwrap().program().is_some());
        assert!(builder.languages.get().is_none());
    }
}
