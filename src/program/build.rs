//! Runs a language's build command on a copy of the sources.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::template::Values;
use super::toolchain::{installation, version_stamp};
use super::tree::Tree;
use super::{executable, listed};
use crate::error::{Error, OrMachine, Result};
use crate::process::bounded::{self, Finished, Job};
use crate::process::sandbox::{Policy, SYSTEM_PATH};
use crate::process::{Launcher, MAX_FILE_SIZE};
use crate::samples;
use crate::text::{clipped, shown_path};

const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 300;

pub struct Failure {
    pub message: String,
    pub output: Vec<String>,
}

pub struct Build<'a> {
    pub source: &'a Source<'a>,
    /// What the language `needs`, and then the compiler if that is an installed program.
    pub tools: &'a [PathBuf],
    /// `Some` in the sandbox.
    pub hidden: Option<&'a [PathBuf]>,
}

impl Build<'_> {
    /// Names everything that the result depends on.
    pub fn key(&self) -> String {
        let Source { language, tree, main, sources, .. } = self.source;
        let tools: Vec<_> = self.tools.iter().map(|tool| version_stamp(tool)).collect();
        let recipe = (&language.build, &language.build_env, &language.product, main, sources);
        let libraries: Vec<_> = samples::libraries().collect();
        tree.digest(&format!("{recipe:?} {tools:?} {libraries:?} {}", self.hidden.is_some()))
    }

    /// Gives the files that the build left in `{out}`.
    pub fn run(&self) -> Result<Result<Tree, Failure>> {
        let Source { language, main, sources, class, .. } = self.source;
        if language.build.is_empty() {
            return Ok(Ok(Tree::default()));
        }
        // Not in the cache: Cargo reads settings from every folder above it, and the sandbox hides the home folder.
        let mut launcher = Launcher::new()?;
        let work = launcher.scratch()?;
        let base = work.path().to_owned();
        self.lay_out(&base).or_machine(format!("cannot copy the sources to {}", shown_path(&base)))?;
        // A project is built beside its manifest. The `./` keeps a file's name from being read as an option.
        let project = main.parent().filter(|_| language.manifest.is_some()).unwrap_or(Path::new(""));
        let src: PathBuf = std::iter::once(".").chain(project.iter().map(|_| "..")).collect();
        let values = Values { base: &base, src: &src, main, sources, class };
        let job = self.job(language.build.expand(&values), &base, base.join("src").join(project))?;
        let finished = bounded::run(&mut launcher, job)?;
        if !finished.succeeded() {
            return Ok(Err(self.failure(&finished, &base)));
        }
        let product = language.product.iter().flat_map(|folder| folder.expand(&values)).next();
        let mut built = match product {
            Some(folder) => sole_binary(&inside(&base, &base.join("src").join(project).join(folder))?)?,
            None => Tree::of_folder(&inside(&base, &base.join("out"))?, MAX_FILE_SIZE)?,
        };
        // The sandbox refuses the linker's `chmod`.
        built.files.values_mut().for_each(|content| content.executable = true);
        Ok(Ok(built))
    }

    fn lay_out(&self, base: &Path) -> std::io::Result<()> {
        self.source.tree.write(&base.join("src"))?;
        ["out", "tmp", "include"].iter().try_for_each(|folder| fs::create_dir(base.join(folder)))?;
        samples::libraries().try_for_each(|(name, text)| fs::write(base.join("include").join(name), text))
    }

    fn job(&self, mut argv: Vec<OsString>, base: &Path, directory: PathBuf) -> Result<Job> {
        let language = self.source.language;
        if let Some(compiler) = self.tools.last().filter(|_| language.build.tool().is_some()) {
            argv[0] = compiler.into();
        }
        let usual = std::env::var_os("PATH").filter(|_| self.hidden.is_none()).unwrap_or(SYSTEM_PATH.into());
        let beside_tools = self.tools.iter().filter_map(|tool| Some(tool.parent()?.to_owned()));
        let path =
            std::env::join_paths(beside_tools.chain(std::env::split_paths(&usual))).or_machine("cannot set PATH")?;
        let mut env = vec![("TMPDIR".into(), base.join("tmp").into()), ("PATH".into(), path)];
        env.extend(language.build_env.iter().map(|(name, value)| (name.into(), value.into())));
        let sandbox = self.hidden.map(|hidden| {
            let installations = self.tools.iter().flat_map(|tool| installation(tool, hidden));
            Policy {
                readable: installations.chain(language.readable.clone()).collect(),
                writable: vec![base.join("tmp"), base.to_owned()],
                hidden: hidden.to_vec(),
            }
        });
        Ok(Job { argv, env, directory: Some(directory), time_limit: language.build_time_limit, sandbox })
    }

    fn failure(&self, finished: &Finished, base: &Path) -> Failure {
        // Without the temporary folder's name, the same fault always reads the same.
        let base = base.to_string_lossy();
        let text = String::from_utf8_lossy(&finished.output).replace(&format!("{base}/src/"), "");
        let text = text.replace(&format!("{base}/"), "").replace('\t', "    ");
        let mut output: Vec<_> = text
            .trim_end()
            .trim_start_matches('\n')
            .lines()
            .map(|line| clipped(line.as_bytes(), SHOWN_WIDTH))
            .collect();
        let is_error = |line: &String| {
            let line = line.to_lowercase();
            ["error:", "error[", "fatal:", "undefined reference", "out of memory"]
                .iter()
                .any(|mark| line.contains(mark))
        };
        let first_error = output.iter().position(is_error);
        // Go never says "error".
        let first_error = first_error.or_else(|| output.iter().position(|line| line.starts_with("./")));
        let name = shown_path(&self.source.main);
        let message = match (&finished.excess, first_error) {
            (Some(excess), _) => format!("the build of {name} {excess}"),
            (None, Some(at)) => {
                format!("{name} did not compile: {}", output[at].trim().trim_start_matches("./"))
            }
            (None, None) => format!("{name} did not compile ({})", finished.exit),
        };
        // Warnings must not push the error out of sight.
        if let Some(at) = first_error.filter(|&at| at > SHOWN_LINES / 2) {
            output.splice(..at - SHOWN_LINES / 4, ["...".to_owned()]);
        }
        if output.len() > SHOWN_LINES {
            output.splice(SHOWN_LINES.., ["...".to_owned()]);
        }
        Failure { message, output }
    }
}

/// A build may run the submission's code, which could put a link in place of a folder that we read.
fn inside(base: &Path, folder: &Path) -> Result<PathBuf> {
    let real = folder.canonicalize().ok().filter(|real| real.starts_with(base) && real.is_dir());
    real.ok_or_else(no_program)
}

pub fn no_program() -> Error {
    Error::Program("the build succeeded but made no program".to_owned())
}

/// The one binary in `folder`, under the name `program`.
fn sole_binary(folder: &Path) -> Result<Tree> {
    let files = folder.read_dir()?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut names: Vec<_> = files.map(|entry| PathBuf::from(entry.file_name())).collect();
    let is_binary = |name: &Path| executable::head(&folder.join(name)).is_ok_and(|head| executable::is_native(&head));
    names.retain(|name| name.extension().is_none() && is_binary(name));
    names.sort();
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
    let mut tree = Tree::default();
    tree.add(folder, name, MAX_FILE_SIZE)?;
    tree.files = tree.files.into_values().map(|content| ("program".into(), content)).collect();
    Ok(tree)
}
