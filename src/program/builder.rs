//! Decides what kind of program a command names, and gets it ready.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, absolute};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::build::{Build, Failure, no_program};
use super::cache::{self, Cache};
use super::executable::{self, Executable};
use super::folder::{self, Found};
use super::language::{Language, Languages};
use super::source::Source;
use super::template::Values;
use super::toolchain::{Toolchains, installation};
use super::tree::unreadable;
use super::{LanguageTable, Prepared, Program, special_file};
use crate::error::{Context, Error, Result, bail, ensure};
use crate::text::{escaped, shown_path};

pub struct Builder {
    languages: OnceLock<Languages>,
    main: Option<String>,
    hidden: Option<Vec<PathBuf>>,
    toolchains: Toolchains,
    cache: OnceLock<Option<Cache>>,
    /// The languages whose example has been built.
    proven: Mutex<HashSet<String>>,
}

impl Builder {
    /// `main` names the file that starts a folder. With `sandbox_hidden`, builds run in the sandbox and cannot see those paths.
    pub fn new(languages: &LanguageTable, main: Option<String>, sandbox_hidden: Option<Vec<PathBuf>>) -> Result<Self> {
        let hidden = sandbox_hidden.map(|given| {
            let private = cache::locations().into_iter().chain(std::env::home_dir()).chain([std::env::temp_dir()]);
            given.into_iter().chain(private).filter_map(|path| path.canonicalize().or(absolute(path)).ok()).collect()
        });
        Ok(Self {
            languages: if languages.is_empty() { OnceLock::new() } else { languages.languages()?.into() },
            main,
            hidden,
            toolchains: Toolchains::default(),
            cache: OnceLock::new(),
            proven: Mutex::default(),
        })
    }

    /// What the sandbox must hide; `None` without a sandbox.
    pub fn hidden(&self) -> Option<&[PathBuf]> {
        self.hidden.as_deref()
    }

    /// `command` is PROGRAM and its arguments.
    pub fn prepare(&self, command: &[OsString]) -> Result<Prepared> {
        let (name, arguments) = command.split_first().context("no program was given")?;
        let mut prepared = self.prepare_name(Path::new(name), !arguments.is_empty())?;
        if let Prepared::Ready(program) = &mut prepared {
            for argument in arguments {
                // A sandboxed program starts elsewhere, and may read only what it is given.
                if self.hidden.is_some() && Path::new(argument).is_file() {
                    let file = absolute(argument)?;
                    program.argv.push(file.clone().into());
                    program.readable.push(file);
                } else {
                    program.argv.push(argument.clone());
                }
            }
        }
        Ok(prepared)
    }

    fn languages(&self) -> &Languages {
        self.languages.get_or_init(Languages::built_in)
    }

    fn prepare_name(&self, path: &Path, has_arguments: bool) -> Result<Prepared> {
        let found = path.metadata();
        let is_bare = !path.as_os_str().as_encoded_bytes().contains(&b'/');
        // A folder called `java` must not spoil `java Main`, but a solver called `sort` is meant.
        if is_bare && !found.as_ref().is_ok_and(|found| found.is_file() || !has_arguments) {
            if let Some(tool) = self.toolchains.find(path)? {
                executable::inspect(&tool, || self.languages())?;
                return Ok(Prepared::Ready(self.installed(tool)));
            }
            ensure!(found.is_ok(), "{}: no such file or folder here, and no such command on PATH", shown_path(path));
        }
        let found = found.map_err(|error| unreadable(path, error))?;
        if found.is_dir() {
            return match folder::find(path, self.main.as_deref(), self.languages())? {
                Found::Source(source) => self.source(source),
                Found::Executable(file) => {
                    let mut program = self.executable(&file)?;
                    program.readable.push(absolute(path)?);
                    Ok(Prepared::Ready(program))
                }
            };
        }
        if !found.is_file() {
            return Err(special_file(path));
        }
        let Some(language) = path.extension().and_then(|_| self.languages().of_file(path)) else {
            return self.executable(path).map(Prepared::Ready);
        };
        // A script that can be started has chosen its own interpreter.
        if self.hidden.is_none()
            && let Ok(program) = self.executable(path)
        {
            return Ok(Prepared::Ready(Program { time_factor: language.time_factor, ..program }));
        }
        // In the sandbox, the files beside it may be other people's.
        self.source(Source::of_file(path, language, self.hidden.is_none())?)
    }

    fn installed(&self, tool: PathBuf) -> Program {
        let readable = self.hidden().map(|hidden| installation(&tool, hidden)).unwrap_or_default();
        Program { argv: vec![tool.into()], time_factor: 1.0, readable }
    }

    fn executable(&self, path: &Path) -> Result<Program> {
        let kind = executable::inspect(path, || self.languages())?;
        let file = absolute(path)?;
        let mut program = Program { argv: Vec::new(), time_factor: 1.0, readable: Vec::new() };
        if self.hidden.is_none() {
            program.argv.push(file.into());
            return Ok(program);
        }
        let name = match &kind {
            Executable::Script { interpreter, .. } if !is_system(interpreter) => interpreter.file_name(),
            _ => None,
        };
        // The script must not choose what becomes readable, so only the name of its interpreter counts.
        if let (Some(name), Executable::Script { options, .. }) = (name, &kind) {
            let outside = || Error::Program(format!("{}: its interpreter is not on PATH", shown_path(path)));
            program = self.installed(self.toolchains.find(name)?.ok_or_else(outside)?);
            program.argv.extend(options.iter().cloned());
        } else if self.is_on_path(&file) {
            return Ok(self.installed(file));
        }
        program.argv.push(file.clone().into());
        program.readable.push(file);
        Ok(program)
    }

    fn is_on_path(&self, file: &Path) -> bool {
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&path).any(|folder| Some(folder.as_path()) == file.parent())
    }

    fn source(&self, source: Source) -> Result<Prepared> {
        match self.built(&source)? {
            // Only after a failure: in a program that compiles, a no-break space is meant.
            failed @ Prepared::CompileError { .. } => {
                source.with_plain_blanks().map_or(Ok(failed), |it| self.built(&it))
            }
            ready => Ok(ready),
        }
    }

    fn built(&self, source: &Source) -> Result<Prepared> {
        let Source { language, main, sources, class, .. } = source;
        let build_tools = language.needs.iter().map(String::as_str).chain(language.build.tool());
        let tools = build_tools.map(|name| self.tool(language, name)).collect::<Result<Vec<_>>>()?;
        let runtime = language.run.tool().map(|name| self.tool(language, name)).transpose()?;
        let cache = self.cache.get_or_init(Cache::open).as_ref();
        let cache = cache
            .context("no folder to keep builds in; set XDG_CACHE_HOME to one that you can write and run programs in")?;
        let build = Build { source, tools: &tools, hidden: self.hidden() };
        let key = build.key();
        let entry = match cache.find(&key) {
            Some(entry) => entry,
            None => match build.run()? {
                Ok(built) => cache.store(&key, |entry| {
                    source.tree.write(&entry.join("src"))?;
                    built.write(&entry.join("out"))
                })?,
                Err(Failure { message, output }) => {
                    self.prove_toolchain(&build)?;
                    return Ok(Prepared::CompileError { message, output });
                }
            },
        };
        // Where it can, a script runs in place: it finds its data, and its errors name the user's files.
        let origin = source.origin.as_ref().filter(|_| self.hidden.is_none());
        let src = origin.map_or(Ok(entry.join("src")), |folder| absolute(Path::new(".").join(folder)))?;
        let argv = language.run.expand(&Values { base: &entry, src: &src, main, sources, class });
        let mut program = match runtime {
            Some(tool) => self.installed(tool),
            None if Path::new(&argv[0]).is_file() => self.installed(PathBuf::from(&argv[0])),
            None => return Err(no_program()),
        };
        program.argv.extend(argv.into_iter().skip(1));
        program.readable.extend(language.readable.iter().cloned().chain([entry]));
        Ok(Prepared::Ready(Program { time_factor: language.time_factor, ..program }))
    }

    fn tool(&self, language: &Language, name: &str) -> Result<PathBuf> {
        self.toolchains.find(OsStr::new(name))?.with_context(|| {
            let (name, language) = (escaped(name), escaped(&language.name));
            format!("{name} is not installed or not on PATH; install it, or give [{language}] another command with --languages FILE")
        })
    }

    /// A failed build is the submission's fault only if the same command can build something.
    fn prove_toolchain(&self, failed: &Build) -> Result<()> {
        let language = failed.source.language;
        let mut proven = self.proven.lock().unwrap_or_else(PoisonError::into_inner);
        if proven.contains(&language.name) {
            return Ok(());
        }
        if let Some(example) = Source::example(language)
            && let Err(Failure { output, message }) = (Build { source: &example, ..*failed }).run()?
        {
            let place = if self.hidden.is_some() { " in the sandbox" } else { "" };
            let name = escaped(&language.name);
            bail!("the {name} toolchain cannot build even an empty program{place}: {message}\n{}", output.join("\n"));
        }
        proven.insert(language.name.clone());
        Ok(())
    }
}

fn is_system(interpreter: &Path) -> bool {
    interpreter.is_absolute()
        && interpreter.canonicalize().is_ok_and(|real| real.starts_with("/usr") || real.starts_with("/bin"))
}
