//! Compiles all Java submissions of a run in one JVM, since `javac` spends most of its time warming up.
//!
//! Each build gets a new compiler in that JVM, the same arguments, and a folder that holds only its own sources. No
//! code of a submission runs there. The JVM has less time, heap and stack than `javac`, so whatever it compiles,
//! `javac` would compile too.

mod server;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use server::Server;

use crate::base::error::Result;
use crate::build::language::{Language, Languages};
use crate::build::source::Source;
use crate::build::source::tree::FileTree;
use crate::build::workspace::{Build, lay_out};
use crate::process::bounded::Job;
use crate::process::{Launcher, files};

/// After this many failures in a row, the JVM is not tried again. For example, Java before 11 always fails, because it
/// cannot start `WarmJavac.java` from its source.
const MAX_FAILURES: usize = 3;
/// A warm JVM is about this many times as fast.
const SPEEDUP: u32 = 10;
const TIGHTER_LIMITS: [&str; 2] = ["-Xmx512m", "-Xss256k"];
/// What marks an option of `javac` as one for its JVM.
const FOR_JVM: &str = "-J";

#[derive(Default)]
pub struct WarmJavac {
    has_built: AtomicBool,
    /// The builds that use the JVM or wait for it.
    queue: AtomicU32,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    failures: usize,
    jvm: Option<Jvm>,
}

impl WarmJavac {
    /// `None` if the build must be made in the usual way.
    pub fn build(&self, build: &Build) -> Option<FileTree> {
        // Starting the JVM costs a little more than one build, so the first build of a run does not use it.
        if !is_suitable(build.source) || !self.has_built.swap(true, Ordering::Relaxed) {
            return None;
        }
        // Behind a longer queue, starting `javac` is quicker than waiting.
        let is_worth_waiting = self.queue.fetch_add(1, Ordering::Relaxed) < SPEEDUP;
        let built = is_worth_waiting.then(|| self.state.lock().ok()?.build(build)).flatten();
        self.queue.fetch_sub(1, Ordering::Relaxed);
        built
    }
}

impl State {
    fn build(&mut self, build: &Build) -> Option<FileTree> {
        if self.failures == MAX_FAILURES {
            return None;
        }
        let mut jvm = self.jvm.take().or_else(|| Jvm::start(build).ok());
        let has_compiled = jvm.as_mut().and_then(|jvm| jvm.compile(build));
        let (Some(jvm), Some(has_compiled)) = (jvm, has_compiled) else {
            self.failures += 1;
            return None;
        };
        let built = has_compiled.then(|| build.collect(&jvm.base).ok()).flatten();
        *self = Self { failures: 0, jvm: Some(jvm) };
        built
    }
}

/// Whether the build may use the shared JVM. It must use the built-in command and bring no compiled code, since either
/// could make a submission's plug-in run inside the compiler.
fn is_suitable(Source { language, tree, .. }: &Source) -> bool {
    let has_same_build =
        |it: &Language| it.is_java() && it.build == language.build && it.build_env == language.build_env;
    let is_harmless =
        |name: &str| !name.ends_with(".class") && !name.contains("meta-inf") && !name.contains(['\r', '\n']);
    language.is_java()
        && language.manifest.is_none()
        && Languages::built_in().all().iter().any(has_same_build)
        && tree.files.keys().all(|name| name.to_str().is_some_and(|name| is_harmless(&name.to_lowercase())))
}

struct Jvm {
    server: Server,
    base: PathBuf,
}

impl Jvm {
    fn start(build: &Build) -> Result<Self> {
        let launcher = Launcher::new()?;
        let scratch = launcher.scratch()?;
        let base = scratch.path().to_owned();
        lay_out(&base, &FileTree::default())?;
        let program = base.join("WarmJavac.java");
        fs::write(&program, include_str!("WarmJavac.java"))?;

        let job = build.job(&base)?;
        // The `java` on PATH may be of another version.
        let javac = files::real_path(Path::new(&job.argv[0]))?;
        let java = javac.with_file_name("java").with_extension(std::env::consts::EXE_EXTENSION);
        let options = job.argv.iter().filter_map(|word| word.to_str()?.strip_prefix(FOR_JVM)).chain(TIGHTER_LIMITS);
        let argv = [java.into()].into_iter().chain(options.map(OsString::from)).chain([program.into()]).collect();
        let job = Job { argv, time_limit: job.time_limit / SPEEDUP, ..job };
        Ok(Self { server: Server::start(launcher, scratch, job)?, base })
    }

    /// Whether the sources compile; `None` if this JVM is of no more use.
    fn compile(&mut self, build: &Build) -> Option<bool> {
        let mut sources = build.source.tree.clone();
        sources.files.retain(|name, _| name.extension().is_some_and(|it| it.eq_ignore_ascii_case("java")));
        clear(&self.base.join("src"))?;
        clear(&self.base.join("out"))?;
        sources.write(&self.base.join("src")).ok()?;

        let argv = build.job(&self.base).ok()?.argv;
        let mut arguments = argv[1..].iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>()?;
        arguments.retain(|word| !word.starts_with(FOR_JVM));
        match &self.server.ask(&arguments.join("\0"))?[..] {
            b"0" => Some(true),
            b"1" => Some(false),
            // Any other line is a message from the JVM itself. That JVM is dropped, so that its late answer is not
            // taken for the next build's.
            _ => None,
        }
    }
}

/// Empties a folder, and returns `None` if something is left. The folder itself stays, as the JVM works in it.
fn clear(folder: &Path) -> Option<()> {
    for entry in folder.read_dir().ok()? {
        files::remove_tree(&entry.ok()?.path());
    }
    folder.read_dir().ok()?.next().is_none().then_some(())
}
