//! Generates the tests of a package whose repository holds only their generators.
//!
//! Generators are trusted, as the validator is. They work on a copy, because their first step is often `rm -rf secret`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::listed_tests::{self, FILE as BAPCTOOLS_SETTINGS};
use super::metadata::{Metadata, Version};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{self, MIB, counted};
use crate::build::KeptResults;
use crate::problem::package::snapshot::Snapshot;
use crate::process::bounded::{self, Finished, Job};
use crate::process::{Exit, Launcher, files, programs};

/// Raise it when the same package would give other tests than it did.
const CACHE_VERSION: &str = "kattis tests 1";
/// The first of these in `data/` is run. `gen.sh` is last, because it is often a library that the others use.
const SCRIPTS: [&str; 5] = ["generator.sh", "generate.sh", "generator", "generate", "gen.sh"];
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
const MAX_SCRIPT: u64 = 16 * MIB;
const MAX_COPIED: u64 = 1024 * MIB;
const PROGRESS_EVERY: Duration = Duration::from_secs(10);
const SHOWN_LINES: usize = 8;

/// A command that fills `data/`.
struct Generator {
    /// What messages call it.
    name: String,
    argv: Vec<OsString>,
    has_succeeded: fn(&Finished) -> bool,
    /// If `argv` fails, this is run, and then `argv` once more.
    repair: Option<Vec<OsString>>,
    /// Where in the package it starts.
    folder: &'static str,
    /// The real paths of the files and folders outside the package that the script names.
    outside: Vec<PathBuf>,
    /// The files that it names by absolute paths. It reads them where they are, but the tests depend on them too.
    absolute: Vec<PathBuf>,
}

/// Gives a folder that holds the generated `data/`, or nothing if the package has its tests or has no generator.
pub fn generated_tests(root: &Path) -> Result<Option<PathBuf>> {
    // A repository often holds the tests that were written by hand, and leaves out the generated ones.
    let needed = listed_tests::min_secret_tests(root).max(1);
    if secret_tests(root).take(needed).count() < needed {
        return generate_or_reuse(root);
    }
    // A compiled generator may be too large to read, and names no tests.
    let Ok(Some((script, content))) = find_script(root) else { return Ok(None) };
    let Some(missing) = listed_tests::first_missing(&content, root) else { return Ok(None) };
    generate_or_reuse(root).with_context(|| {
        format!("data/{script} makes {missing}, which is missing (remove the script if the tests are complete)")
    })
}

/// The name and the text of the generator script in `data/`.
fn find_script(root: &Path) -> Result<Option<(&'static str, String)>> {
    let data = root.join("data");
    let Some(script) = SCRIPTS.into_iter().find(|script| data.join(script).is_file()) else { return Ok(None) };
    let content = text::read_at_most(&data.join(script), MAX_SCRIPT)?;
    Ok(Some((script, text::decode(&content).into_owned())))
}

fn generate_or_reuse(root: &Path) -> Result<Option<PathBuf>> {
    // Nothing is run for a problem that would then be refused.
    let version = Metadata::read(root)?.version;
    let root = files::real_path(root)?;
    let Some(generator) = Generator::find(&root, version)? else { return Ok(None) };
    // The copy starts far enough up for every `../` to lead where it does in the repository.
    let holds_all = |top: &&Path| generator.outside.iter().all(|path| path.starts_with(top));
    let top = root.ancestors().skip(1).find(holds_all).unwrap_or(&root);
    let below_top = |path: &Path| path.strip_prefix(top).unwrap_or(Path::new("")).to_owned();
    let mut sources = Snapshot::default();
    for path in generator.outside.iter().chain([&root]) {
        sources.add(&below_top(path), path, &[])?;
    }
    ensure!(sources.size() <= MAX_COPIED, "over the limit of {} MiB that a generator is given", MAX_COPIED / MIB);
    let generate = |kept: &Path| {
        let mut launcher = Launcher::new()?;
        let scratch = launcher.scratch()?;
        sources.copy_to(&scratch.path().join("copy"))?;
        let copy = scratch.path().join("copy").join(below_top(&root));
        generator.run(&mut launcher, &copy, scratch.path())?;
        let mut tests = Snapshot::default();
        tests.add(Path::new("data"), &copy.join("data"), &[])?;
        tests.copy_to(kept)
    };
    let mut read_in_place = Snapshot::default();
    generator.absolute.iter().try_for_each(|file| read_in_place.add(file, file, &[]))?;
    KeptResults::open()?.folder(&sources.digest(&read_in_place.digest(CACHE_VERSION)?)?, generate).map(Some)
}

/// Reads the paths that a generator script names, and runs nothing.
#[cfg(fuzzing)]
pub fn read_script(root: &Path) {
    let _ = Generator::find(root, Version::Legacy);
}

impl Generator {
    fn find(root: &Path, version: Version) -> Result<Option<Self>> {
        if let Some((script, content)) = find_script(root)? {
            return Ok(Some(Self {
                name: format!("data/{script}"),
                argv: vec!["/bin/sh".into(), "-c".into(), format!("./{script}").into()],
                has_succeeded: has_script_succeeded,
                repair: None,
                folder: "data",
                outside: named_outside(&content, root),
                absolute: named_by_absolute_path(&content),
            }));
        }
        if !root.join(BAPCTOOLS_SETTINGS).is_file() {
            return Ok(None);
        }
        let bt = programs::find_command(OsStr::new("bt")).with_context(|| {
            format!("its tests come from {BAPCTOOLS_SETTINGS}, which needs BAPCtools' `bt`; run: pip install bapctools")
        })?;
        let bt = OsString::from(std::path::absolute(bt)?);
        let command = |words: &[&str]| [bt.clone()].into_iter().chain(words.iter().map(Into::into)).collect();
        Ok(Some(Self {
            name: "`bt generate`".into(),
            argv: command(&["generate", "--no-bar", "--no-visualizer"]),
            has_succeeded: has_bt_succeeded,
            // Newer releases of `bt` read only the newest version of the format, and can convert the copy to it.
            repair: (version != Version::September2025).then(|| command(&["upgrade", "--no-bar"])),
            folder: "",
            outside: Vec::new(),
            absolute: Vec::new(),
        }))
    }

    /// `copy` is the package's copy, which lies in `scratch`.
    fn run(&self, launcher: &mut Launcher, copy: &Path, scratch: &Path) -> Result<()> {
        let (name, temporary) = (&self.name, scratch.join("tmp"));
        fs::create_dir(&temporary)?;
        fs::create_dir_all(copy.join("data/secret"))?;
        let mut run = |argv: &[OsString]| {
            let job = Job {
                argv: argv.into(),
                env: vec![("TMPDIR".into(), temporary.clone().into())],
                directory: Some(copy.join(self.folder)),
                time_limit: TIME_LIMIT,
                sandbox: None,
            };
            while_counting_tests(copy, || bounded::run_writing_in(launcher, job, scratch))
        };
        log::info!("generating the tests with {name}; they are kept until the package changes");
        let mut finished = run(&self.argv)?;
        if let Some(repair) =
            self.repair.as_ref().filter(|_| !(self.has_succeeded)(&finished) && finished.excess.is_none())
            && run(repair)?.succeeded()
        {
            finished = run(&self.argv)?;
        }
        if !(self.has_succeeded)(&finished) {
            if finished.succeeded()
                && let Some(line) = failed_step(&finished)
            {
                bail!("a step of {name} failed, so tests may be missing; run it yourself in data/:\n  {line}");
            }
            let ending = finished.excess.clone().unwrap_or_else(|| finished.exit.to_string());
            bail!("{name} {ending}{}", last_lines(&finished));
        }
        ensure!(
            secret_tests(copy).next().is_some(),
            "{name} made no *.in file in data/secret{}",
            last_lines(&finished)
        );
        Ok(())
    }
}

fn has_script_succeeded(finished: &Finished) -> bool {
    finished.succeeded() && failed_step(finished).is_none()
}

/// A shell script goes on after a command has failed, and may then exit with 0. Such a command says so on stderr.
fn failed_step(finished: &Finished) -> Option<String> {
    const FAILURES: [&str; 4] = ["No such file or directory", ": not found", "command not found", "Traceback (most"];
    // Clearing away tests that are not there yet does no harm.
    let is_harmless = |line: &str| ["rm: ", "rmdir: ", "ls: "].iter().any(|command| line.starts_with(command));
    let is_failure = |line: &&str| FAILURES.iter().any(|words| line.contains(words)) && !is_harmless(line);
    text::decode(&finished.stderr).lines().find(is_failure).map(|line| text::clipped(line.as_bytes(), 200))
}

/// `bt` also exits with 1 after a mere warning, such as for two equal tests. Its summary then still reads
/// "Generate: 9 cases generated", and not "Generate: 2 failed, 7 cases generated".
fn has_bt_succeeded(finished: &Finished) -> bool {
    let said = text::decode(&finished.stderr);
    let is_clean_summary =
        |line: &str| line.starts_with("Generate: ") && line.contains(" generated") && !line.contains("failed");
    let only_warned = finished.exit == Exit::Code(1) && said.lines().any(is_clean_summary) && !said.contains("ERROR");
    finished.succeeded() || (only_warned && finished.excess.is_none())
}

/// What a script names outside the package, as in `. ../../testdata_tools/gen.sh`. Such a file may need its
/// neighbours, so its whole folder is taken, unless the package lies in that folder.
fn named_outside(script: &str, root: &Path) -> Vec<PathBuf> {
    let relative = words_of(script).filter_map(|word| word.find("../").map(|start| fixed_part(&word[start..])));
    let existing = relative.filter_map(|path| files::real_path(&root.join("data").join(path)).ok());
    let with_neighbours = |path: PathBuf| match path.parent() {
        Some(folder) if path.is_file() && !root.starts_with(folder) => folder.to_owned(),
        _ => path,
    };
    existing.filter(|path| !path.starts_with(root) && !root.starts_with(path)).map(with_neighbours).collect()
}

/// A script may also write such a file, as a log, so only the inputs of tests count.
fn named_by_absolute_path(script: &str) -> Vec<PathBuf> {
    let named = words_of(script).filter(|word| word.starts_with('/') && word.ends_with(".in"));
    named.map(|word| PathBuf::from(fixed_part(word))).filter(|path| path.exists() && path.parent().is_some()).collect()
}

fn words_of(script: &str) -> impl Iterator<Item = &str> {
    script.split(|letter: char| letter.is_whitespace() || "\"'`()=;<>|&".contains(letter))
}

/// A path up to the folder before its first wildcard or variable: `../hard/` of `../hard/*.in`.
fn fixed_part(path: &str) -> &str {
    match path.find(['*', '?', '[', '$', '{']) {
        Some(varying) => &path[..path[..varying].rfind('/').map_or(0, |slash| slash + 1)],
        None => path,
    }
}

fn secret_tests(root: &Path) -> impl Iterator<Item = PathBuf> {
    listed_tests::inputs_in(&root.join("data/secret"))
}

fn while_counting_tests<T>(root: &Path, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // If no thread can be started, only the count is missing.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout) {
                log::info!("{} so far", counted(secret_tests(root).count(), "test"));
            }
        });
        let result = work();
        drop(working);
        result
    })
}

/// The end of its stderr, or else of its stdout, each line after a newline.
fn last_lines(Finished { output, stderr, .. }: &Finished) -> String {
    let said = text::decode(if stderr.trim_ascii().is_empty() { output } else { stderr });
    let lines: Vec<_> = said.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter();
    last.map(|line| format!("\n  {}", text::clipped(line.as_bytes(), 200))).collect::<Vec<_>>().concat()
}
