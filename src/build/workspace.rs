//! Runs a language's build command on a copy of the sources.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::builder::Isolation;
use super::failure::{BuildFailure, MachineWatch};
use super::language::memory::Argument;
use super::language::template::Values;
use super::language::toolchain::{installation, version_stamp};
use super::language::{Language, fallback_headers};
use super::source::Source;
use super::source::imports::headers_by_absolute_path;
use super::source::tree::FileTree;
use super::{executable, split};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::text::{listed, shown_path};
use crate::games::starters;
use crate::process::bounded::{self, Job};
use crate::process::sandbox::{Policy, SYSTEM_PATH};
use crate::process::{Launcher, MAX_FILE_SIZE, files, programs};

pub struct Build<'a> {
    pub source: &'a Source<'a>,
    /// What the language `needs`, and then the compiler if that is an installed program.
    pub tools: &'a [PathBuf],
    pub isolation: &'a Isolation,
}

impl Build<'_> {
    /// Names everything that the result depends on.
    pub fn key(&self) -> String {
        let Source { tree, main, sources, binary, .. } = self.source;
        // Headers that are included by an absolute path are part of the key, except in the sandbox, which hides the
        // user's.
        let outside = if self.isolation.is_sandbox() { String::new() } else { headers_by_absolute_path(tree) };
        tree.digest(&format!("{} {main:?} {sources:?} {binary:?}{outside}", self.recipe()))
    }

    /// What the result depends on beside the sources.
    pub fn recipe(&self) -> String {
        let Language { build, build_env, product, support, .. } = self.source.language;
        let tools: Vec<_> = self.tools.iter().map(|tool| version_stamp(tool)).collect();
        let libraries: Vec<_> = libraries().collect();
        format!(
            "{build:?} {build_env:?} {product:?} {support:?} {tools:?} {libraries:?} {}",
            self.isolation.is_sandbox()
        )
    }

    /// Gives the files that the build left in `{out}`.
    pub fn run(&self) -> Result<Result<FileTree, BuildFailure>> {
        if self.source.language.build.is_empty() {
            return Ok(Ok(self.support()));
        }
        match self.run_once()? {
            // The build is tried once more if the compiler spoke of a shortage, which may have passed. Those words
            // alone cannot put the blame on the machine, because a source can forge them.
            Err(failure) if failure.may_be_shortage => self.run_once(),
            outcome => Ok(outcome),
        }
    }

    /// The files that the language puts in `{out}` before the build.
    fn support(&self) -> FileTree {
        FileTree::of_texts(&self.source.language.support)
    }

    fn run_once(&self) -> Result<Result<FileTree, BuildFailure>> {
        let Source { language, tree, main, .. } = self.source;
        // The build runs in a scratch folder, and not in the cache, which is in the home folder. Cargo reads settings
        // from every folder above the build, and the sandbox hides the home folder.
        let mut launcher = Launcher::new()?;
        let work = launcher.scratch()?;
        let base = work.path();
        lay_out(base, tree)?;
        self.support().write(&base.join("out")).or_machine(format!("cannot write in {}", shown_path(base)))?;
        let machine = MachineWatch::start();
        let finished = bounded::run(&mut launcher, self.job(base)?)?;
        if finished.succeeded() {
            return self.collect(base).map(Ok);
        }
        let runs_submissions_code = language.manifest.is_some() || language.build_runs_code;
        match machine.failure(&finished, base, runs_submissions_code) {
            Some(cause) => Err(Error::Machine(format!("this machine could not build {}: {cause}", shown_path(main)))),
            None => Ok(Err(BuildFailure::new(&finished, main, base))),
        }
    }

    /// What a successful build has made in `base`.
    pub fn collect(&self, base: &Path) -> Result<FileTree> {
        let Source { language, binary, .. } = self.source;
        let product = self.expand(base, |values| language.product.iter().flat_map(|it| it.expand(values)).collect());
        let mut built = match product.first() {
            Some(folder) => {
                sole_binary(&inside(base, &base.join("src").join(self.project()).join(folder))?, binary.as_deref())?
            }
            None => FileTree::of_folder(&inside(base, &base.join("out"))?, MAX_FILE_SIZE)?,
        };
        for content in built.files.values_mut() {
            // Every built file is marked executable here, because the sandbox refuses the linker's own `chmod`.
            content.executable = true;
            programs::enlarge_stack(&mut content.bytes);
        }
        for (name, content) in self.source.resources() {
            if built.has_room_for(&name) {
                built.files.insert(name, content.clone());
            }
        }
        Ok(built)
    }

    /// Where in the sources the build runs: a project is built beside its manifest.
    fn project(&self) -> &Path {
        self.source.main.parent().filter(|_| self.source.language.manifest.is_some()).unwrap_or(Path::new(""))
    }

    fn expand(&self, base: &Path, words: impl FnOnce(&Values) -> Vec<Argument>) -> Vec<OsString> {
        let Source { main, sources, class, .. } = self.source;
        // This is the path from the project's folder, where the build runs, up to the top of the sources. Its `./`
        // keeps a file's name from being read as an option.
        let src: PathBuf = std::iter::once(".").chain(self.project().iter().map(|_| "..")).collect();
        words(&Values { base, src: &src, main, sources, class })
            .iter()
            .map(|word| word.with_memory_limit(bounded::MAX_MEMORY_KIB))
            .collect()
    }

    /// The build command, for sources that are laid out in `base`.
    pub fn job(&self, base: &Path) -> Result<Job> {
        let language = self.source.language;
        let mut argv = self.expand(base, |values| language.build.expand(values));
        if let Some(compiler) = self.tools.last().filter(|_| language.build.tool().is_some()) {
            argv[0] = compiler.into();
        }
        let usual = std::env::var_os("PATH").filter(|_| !self.isolation.is_sandbox()).unwrap_or(SYSTEM_PATH.into());
        let beside_tools = self.tools.iter().filter_map(|tool| Some(tool.parent()?.to_owned()));
        let path =
            std::env::join_paths(beside_tools.chain(std::env::split_paths(&usual))).or_machine("cannot set PATH")?;
        let mut env = vec![("PATH".into(), path)];
        // Windows reads `TMP` in place of `TMPDIR`.
        env.extend(["TMPDIR", "TMP"].map(|name| (name.into(), base.join("tmp").into())));
        // The compiler must write in English, because we find the first error by its wording.
        env.extend([("LANGUAGE".into(), "en".into()), ("LC_MESSAGES".into(), "C".into())]);
        // Some of conda's compilers are scripts that find their files by this variable, which the sandbox would clear.
        // The compiler is `PREFIX/bin/NAME`.
        let prefix = self.tools.last().and_then(|tool| tool.ancestors().nth(2));
        env.extend(prefix.filter(|it| it.join("conda-meta").is_dir()).map(|it| ("CONDA_PREFIX".into(), it.into())));
        env.extend(language.build_env.iter().map(|(name, value)| (name.into(), value.into())));
        let sandbox = match self.isolation {
            Isolation::Off => None,
            Isolation::Sandbox { hidden } => {
                let installations = self.tools.iter().flat_map(|tool| installation(tool, hidden));
                let readable = installations.chain(language.readable.clone()).collect();
                Some(Policy { readable, writable: vec![base.join("tmp"), base.to_owned()], hidden: hidden.clone() })
            }
        };
        let directory = Some(base.join("src").join(self.project()));
        Ok(Job { argv, env, directory, time_limit: language.build_time_limit, sandbox })
    }
}

/// The files in `{include}`.
fn libraries() -> impl Iterator<Item = (&'static str, String)> {
    starters::libraries().map(|(name, text)| (name, text.to_owned())).chain(fallback_headers::files())
}

/// Makes the folders of a build in `base`.
pub fn lay_out(base: &Path, sources: &FileTree) -> Result<()> {
    let write = || {
        sources.write(&base.join("src"))?;
        ["out", "tmp", "include"].iter().try_for_each(|folder| fs::create_dir(base.join(folder)))?;
        libraries().try_for_each(|(name, text)| {
            let path = base.join("include").join(name);
            fs::create_dir_all(split(&path).0).and_then(|()| fs::write(&path, text))
        })
    };
    write().or_machine(format!("cannot copy the sources to {}", shown_path(base)))
}

/// Returns the real path of `folder`, and fails unless it is a folder below `base`. A build may run the submission's
/// code, which could replace the folder with a link that leads elsewhere.
fn inside(base: &Path, folder: &Path) -> Result<PathBuf> {
    let real = files::real_path(folder).ok().filter(|real| real.starts_with(base) && real.is_dir());
    real.ok_or_else(no_program)
}

pub fn no_program() -> Error {
    Error::Program("the build succeeded but made no program".to_owned())
}

/// The one binary in `folder`, or else the one that is `wanted`, under the name `program`.
fn sole_binary(folder: &Path, wanted: Option<&str>) -> Result<FileTree> {
    let files = folder.read_dir()?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut names: Vec<_> = files.map(|entry| PathBuf::from(entry.file_name())).collect();
    let is_binary = |name: &Path| executable::head(&folder.join(name)).is_ok_and(|head| executable::is_native(&head));
    names.retain(|name| name.extension().unwrap_or_default() == EXE_EXTENSION && is_binary(name));
    names.sort();
    let is_built = |wanted: &str| {
        names.iter().find(|name| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(wanted))).cloned()
    };
    if let Some(name) = wanted.and_then(is_built) {
        names = vec![name];
    }
    let name = match &names[..] {
        [only] => only,
        [] => return Err(no_program()),
        _ => {
            return Err(Error::Program(format!(
                "the build made more than one program: {}; keep only one",
                listed(&names)
            )));
        }
    };
    let mut tree = FileTree::default();
    tree.add(folder, name, MAX_FILE_SIZE)?;
    tree.files = tree.files.into_values().map(|content| ("program".into(), content)).collect();
    Ok(tree)
}
