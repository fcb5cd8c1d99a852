//! `--watch`: judges a program again whenever one of its sources is saved.
//!
//! It polls the files. The system's notifications of changes would stop when a folder is replaced, miss
//! new subfolders, and never come from a network drive.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Status, explain, inputs, output, with_keeper};
use crate::base::error::Result;
use crate::base::text::shown_path;
use crate::build::{FileState, ProgramFiles, files_below};
use crate::engine::Environment;
use crate::problem::spec::Spec;
use crate::process::check_interrupt;
use crate::report;
use crate::results::Document;

/// How long the files must stay unchanged, since one save may take several writes. Interrupts are checked as often.
const QUIET: Duration = Duration::from_millis(100);
/// The pause between two scans of the files is at least this many times as long as a scan, so that watching many files
/// costs little CPU time.
const PAUSE_PER_SCAN: u32 = 10;

type States = BTreeMap<PathBuf, FileState>;

pub struct Watch<'a> {
    /// PROGRAM and its arguments.
    pub command: &'a [OsString],
    /// The files and folders that a run writes.
    pub outputs: Vec<&'a Path>,
    pub shows_changes: bool,
}

impl Watch<'_> {
    /// Judges the program, and then judges it again after each save, until it is interrupted. An error in the first run
    /// ends it. An error in a later run is only printed, because the next save may fix it.
    pub fn run(
        &self,
        load: impl Fn() -> Result<Environment>,
        judge: impl Fn(&Environment) -> Result<Document>,
    ) -> Result<Status> {
        let (mut saves, mut last) = with_keeper(|| -> Result<_> {
            let environment = load()?;
            let (mut saves, run) = (Saves::new(self, &environment.plan.spec)?, judge(&environment)?);
            saves.follow_judges_files(&environment.plan.spec);
            Ok((saves, run))
        })?;
        loop {
            check_interrupt()?;
            log::info!("");
            log::info!("waiting for a source to be saved; Ctrl-C ends");
            saves.wait()?;
            let judged = with_keeper(|| {
                let environment = load()?;
                saves.follow(&environment.plan.spec);
                let judged = judge(&environment);
                saves.follow_judges_files(&environment.plan.spec);
                judged
            });
            check_interrupt()?;
            match judged {
                Ok(run) if self.shows_changes => {
                    output::print_with(true, |stdout| Ok(report::history::write_changes(&last, &run, stdout)?))?;
                    last = run;
                }
                Ok(_) => {}
                Err(error) => drop(explain(&error)),
            }
        }
    }
}

/// Notices when the files of the solver or of the problem are saved.
struct Saves<'a> {
    watch: &'a Watch<'a>,
    solver: ProgramFiles,
    /// The problem's files and folders. A path is never removed from this set, because a file may be missing for a
    /// moment while it is being saved.
    inputs: BTreeSet<PathBuf>,
    /// The state of the files when the last run began.
    seen: States,
}

impl<'a> Saves<'a> {
    fn new(watch: &'a Watch, spec: &Spec) -> Result<Self> {
        let inputs = spec.languages_file.iter().cloned().collect();
        let mut saves = Self { watch, solver: ProgramFiles::new(&spec.languages)?, inputs, seen: States::new() };
        saves.follow(spec);
        Ok(saves)
    }

    /// Adds the files of a problem. Call it before the build, so that no save is missed.
    fn follow(&mut self, spec: &Spec) {
        self.inputs.extend(spec.paths());
        for (path, state) in self.scan() {
            self.seen.entry(path).or_insert(state);
        }
    }

    /// Watches the files that the judge's sources name, and takes their present state as unchanged. Call it after a
    /// run, because the judge may write to these files, and its own log must not start the next run.
    fn follow_judges_files(&mut self, spec: &Spec) {
        let sources = self.solver.sources(self.watch.command);
        let files = inputs::files_named_by_judges(spec).into_iter().flat_map(|file| file.canonicalize());
        let files = BTreeSet::from_iter(files.filter(|file| !sources.contains(file)));
        self.inputs.extend(files.iter().cloned());
        let states = self.scan().into_iter().filter(|(file, _)| files.contains(file));
        self.seen.extend(states);
    }

    fn scan(&self) -> States {
        // What a run writes must not start the next one.
        let outputs = self.watch.outputs.iter().copied().chain(["/dev/stdout", "/dev/stderr"].map(Path::new));
        let outputs: Vec<PathBuf> = outputs.flat_map(Path::canonicalize).collect();
        let inputs = self.inputs.iter().flat_map(|input| input.canonicalize()).flat_map(|input| files_below(&input));
        let inputs = inputs.filter(|file| !outputs.iter().any(|output| file.starts_with(output)));
        let files = inputs.chain(self.solver.sources(self.watch.command));
        files.filter_map(|file| FileState::of(&file).map(|state| (file, state))).collect()
    }

    /// Waits until a file differs from its state when the last run began, and two scans in a row find the same states.
    /// A save during the last run therefore counts too.
    fn wait(&mut self) -> Result<()> {
        let mut last = self.seen.clone();
        loop {
            let began = Instant::now();
            let now = self.scan();
            let differs = |file: &&PathBuf| now.get(*file) != self.seen.get(*file);
            if let Some(file) = now.keys().chain(self.seen.keys()).find(differs).filter(|_| now == last) {
                let name = shown_path(Path::new(file.file_name().unwrap_or_default()));
                log::info!("{name} was {}", if now.contains_key(file) { "saved" } else { "removed" });
                log::info!("");
                self.seen = now;
                return Ok(());
            }
            last = now;
            let next_scan = Instant::now() + PAUSE_PER_SCAN * began.elapsed();
            loop {
                std::thread::sleep(QUIET);
                check_interrupt()?;
                if Instant::now() >= next_scan {
                    break;
                }
            }
        }
    }
}
