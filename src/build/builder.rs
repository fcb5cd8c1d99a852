//! Decides what kind of program a command names, and gets it ready.

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute, is_separator};
use std::sync::{Arc, OnceLock};

use super::cache::{self, Cache};
use super::executable::{self, Executable};
use super::folder::Folder;
use super::language::Languages;
use super::precompiled::PrecompiledHeaders;
use super::source::Source;
use super::toolchain::{Toolchains, installation};
use super::tree::{FileTree, unreadable};
use super::warm_javac::WarmJavac;
use super::{Additions, Chosen, LanguageTable, Prepared, Program, fingerprint, special_file, split};
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::text::shown_path;
use crate::build::archive;
use crate::process::{self, files, programs, sandbox};

#[derive(Clone)]
pub struct Builder {
    languages: OnceLock<Languages>,
    main: Option<String>,
    /// The game that its contestants play.
    pub(super) game: Option<String>,
    hidden: Option<Vec<PathBuf>>,
    additions: Option<Additions>,
    /// Whether it makes debug builds in place of the usual ones.
    pub(super) is_debug: bool,
    pub(super) toolchains: Arc<Toolchains>,
    cache: OnceLock<Option<Cache>>,
    pub(super) precompiled: Arc<PrecompiledHeaders>,
    pub(super) warm_javac: Arc<WarmJavac>,
}

/// Plays a case, and tells whether the program's first move was one of the protocol.
pub type Speaks<'a> = &'a dyn Fn(&Program) -> Result<bool>;

#[derive(Default)]
pub(super) struct BuildRequest<'a> {
    /// The name of the file that starts a folder.
    pub main: Option<&'a str>,
    /// Of a submission that is graded.
    pub fingerprint: Option<&'a str>,
    pub speaks: Option<Speaks<'a>>,
}

impl Builder {
    /// With `sandbox_hidden`, builds run in the sandbox and cannot see those paths.
    pub fn new(languages: &LanguageTable, sandbox_hidden: Option<Vec<PathBuf>>) -> Result<Self> {
        let hidden = sandbox_hidden.map(|given| {
            let private = cache::locations().into_iter().chain(std::env::home_dir()).chain([std::env::temp_dir()]);
            given.into_iter().chain(private).filter_map(|path| path.canonicalize().or(absolute(path)).ok()).collect()
        });
        Ok(Self {
            languages: if languages.is_empty() { OnceLock::new() } else { languages.languages()?.into() },
            main: None,
            game: None,
            hidden,
            additions: None,
            is_debug: false,
            toolchains: Arc::default(),
            cache: OnceLock::new(),
            precompiled: Arc::default(),
            warm_javac: Arc::default(),
        })
    }

    /// Makes it build contestants as a package asks.
    pub fn adding(self, additions: Option<&Additions>) -> Self {
        Self { additions: additions.cloned(), ..self }
    }

    /// A builder for one game, which shares what makes this one's builds quicker. It starts a folder from the file that
    /// `main` names, or prefers one that is named after the game: a solver of one game may make legal moves in another.
    pub fn playing(&self, game: &str, main: Option<&str>) -> Self {
        Self { game: Some(game.into()), main: main.map(String::from), ..self.clone() }
    }

    pub fn with_debug_builds(&self, is_debug: bool) -> Self {
        Self { is_debug, ..self.clone() }
    }

    /// What the sandbox must hide; `None` without a sandbox.
    pub fn hidden(&self) -> Option<&[PathBuf]> {
        self.hidden.as_deref()
    }

    /// `command` is PROGRAM and its arguments. In a folder, only the sources and their names tell which is the program.
    pub fn prepare(&self, command: &[OsString]) -> Result<Prepared> {
        Ok(self.prepare_command(command, &BuildRequest::default())?.prepared)
    }

    /// Prepares a contestant. Of several programs in a folder, the first that `speaks` is taken.
    ///
    /// A submission that is graded has a `fingerprint`. It is an error if its files no longer give that one.
    pub fn choose(&self, command: &[OsString], fingerprint: Option<&str>, speaks: Speaks) -> Result<Chosen> {
        self.prepare_command(command, &BuildRequest { main: self.main.as_deref(), fingerprint, speaks: Some(speaks) })
    }

    fn prepare_command(&self, command: &[OsString], request: &BuildRequest) -> Result<Chosen> {
        let (name, arguments) = command.split_first().context("no program was given")?;
        let path = &programs::file_of(name.as_ref());
        let changed =
            self.additions.as_ref().map_or(Ok(None), |additions| self.prepare_with(additions, path, request))?;
        let mut chosen = changed.map_or_else(|| self.prepare_name(path, !arguments.is_empty(), request), Ok)?;
        if let Prepared::Ready(program) = &mut chosen.prepared {
            for argument in arguments {
                // A sandboxed program starts elsewhere, and may read only what it is given.
                if self.hidden.is_some() && Path::new(argument).is_file() {
                    let file = absolute(argument)?;
                    program.command.push(file.clone().into());
                    program.readable.push(file);
                } else {
                    program.command.push(argument.into());
                }
            }
        }
        Ok(chosen)
    }

    /// Whether the program runs away from the user's working folder.
    pub(super) fn is_apart(&self, request: &BuildRequest) -> bool {
        self.hidden.is_some() || request.fingerprint.is_some()
    }

    pub(super) fn cache(&self) -> Result<&Cache> {
        self.cache.get_or_init(Cache::open).as_ref().context(
            "no folder to keep builds in; set XDG_CACHE_HOME to one without a colon that you can write and run programs in",
        )
    }

    pub(super) fn languages(&self) -> &Languages {
        self.languages.get_or_init(Languages::built_in)
    }

    fn prepare_name(&self, path: &Path, has_arguments: bool, request: &BuildRequest) -> Result<Chosen> {
        let found = path.metadata();
        let is_bare = !path.to_string_lossy().contains(is_separator);
        // A folder called `java` must not spoil `java Main`, but a solver called `sort` is meant.
        if is_bare && !found.as_ref().is_ok_and(|found| found.is_file() || !has_arguments) {
            if let Some(tool) = self.toolchains.find(path)? {
                executable::inspect(&tool, || self.languages())?;
                return Ok(Chosen::new(Prepared::Ready(self.installed(tool)), path, None));
            }
            ensure!(found.is_ok(), "{}: no such file or folder here, and no such command on PATH", shown_path(path));
        }
        let found = found.map_err(|error| unreadable(path, error))?;
        if found.is_dir() || (found.is_file() && archive::is_archive(path)) {
            let folder = Folder::new(path, read_unchanged(path, request.fingerprint)?, self.languages())?;
            return self.choose_in(&folder, request);
        }
        if !found.is_file() {
            return Err(special_file(path));
        }
        if request.fingerprint.is_some() {
            read_unchanged(path, request.fingerprint)?;
        }
        let language = path.extension().and_then(|_| self.languages().of_file(path));
        let prepared = match language {
            None => Prepared::Ready(self.executable(path)?),
            // A script that can be started has chosen its own interpreter.
            Some(language) => match self.hidden.is_none().then(|| self.executable(path)) {
                Some(Ok(program)) => Prepared::Ready(Program { time_factor: language.time_factor, ..program }),
                // In the sandbox, the files beside it may be other people's.
                _ => self.source(Source::of_file(path, language, self.hidden.is_none())?, None)?,
            },
        };
        Ok(Chosen::new(prepared, split(path).1, language))
    }

    pub(super) fn installed(&self, tool: PathBuf) -> Program {
        let readable = self.hidden().map(|hidden| installation(&tool, hidden)).unwrap_or_default();
        Program { readable, ..Program::new(tool) }
    }

    pub(super) fn executable(&self, path: &Path) -> Result<Program> {
        let kind = executable::inspect(path, || self.languages())?;
        let file = absolute(path)?;
        if self.hidden.is_none() {
            return Ok(Program::new(file));
        }
        let file = if process::own_program().is_ok_and(|own| own == file) { self.copy_of(&file)? } else { file };
        let name = match &kind {
            Executable::Script { interpreter, .. } if !is_system(interpreter) => interpreter.file_name(),
            _ => None,
        };
        // The script must not choose what becomes readable, so only the name of its interpreter counts.
        let mut program = if let (Some(name), Executable::Script { options, .. }) = (name, &kind) {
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

    /// The sandbox allows files by their real path, and the referee's own may be replaced while it runs.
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

/// A result is stored under the fingerprint, so it must be of those very files.
pub(super) fn read_unchanged(path: &Path, fingerprint: Option<&str>) -> Result<FileTree> {
    let tree = fingerprint::read(path)?;
    if fingerprint.is_some_and(|expected| expected != tree.digest("")) {
        return Err(Error::Machine(format!("{} changed or was away while it was graded", shown_path(path))));
    }
    Ok(tree)
}

fn is_system(interpreter: &Path) -> bool {
    interpreter.is_absolute()
        && interpreter.canonicalize().is_ok_and(|real| real.starts_with("/usr") || real.starts_with("/bin"))
}
