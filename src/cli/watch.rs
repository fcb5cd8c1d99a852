//! `--watch`: judges a program again whenever one of its sources is saved.

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Status, explain, output};
use crate::base::error::{OrMachine, Result};
use crate::base::text::shown_path;
use crate::build::WatchedFiles;
use crate::engine::Environment;
use crate::problem::spec::Spec;
use crate::process::check_interrupt;
use crate::report;
use crate::results::Document;

/// One save may take several writes. It is also how soon an interrupt is seen.
const QUIET: Duration = Duration::from_millis(100);

pub struct Watch<'a> {
    /// PROGRAM and its arguments.
    pub command: &'a [OsString],
    /// The file of `--languages`.
    pub languages: Option<&'a Path>,
    /// The files and folders that a run writes.
    pub outputs: Vec<&'a Path>,
    pub shows_changes: bool,
}

impl Watch<'_> {
    /// Ends with an interrupt, or with an error in the first run. A later error is shown, as the next save may mend it.
    pub fn run(
        &self,
        load: impl Fn() -> Result<Environment>,
        judge: impl Fn(&Environment) -> Result<Document>,
    ) -> Result<Status> {
        // The first environment forks, so it must come before the watcher's thread.
        let environment = load()?;
        let mut saves = Saves::new(WatchedFiles::new(&environment.plan.spec.languages)?)?;
        self.follow(&environment.plan.spec, &mut saves)?;
        let mut last = judge(&environment)?;
        drop(environment);
        loop {
            check_interrupt()?;
            output::note("");
            output::note("waiting for a source to be saved; Ctrl-C ends");
            saves.wait()?;
            let judged = load().and_then(|environment| {
                self.follow(&environment.plan.spec, &mut saves)?;
                judge(&environment)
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

    /// Before the build, so that no save is missed. What was watched stays so, as it may be away for a moment.
    fn follow(&self, spec: &Spec, Saves { files, watcher, .. }: &mut Saves) -> Result<()> {
        files.add_command(self.command, &spec.languages);
        for input in spec.paths().iter().map(AsRef::as_ref).chain(self.languages) {
            files.add_input(input, &self.outputs);
        }
        for folder in files.folders().into_iter().filter(|folder| folder.is_dir()) {
            let watched = watcher.watch(folder, RecursiveMode::NonRecursive);
            watched.or_machine(format_args!("cannot watch {}", shown_path(folder)))?;
        }
        Ok(())
    }
}

struct Saves {
    files: WatchedFiles,
    watcher: RecommendedWatcher,
    events: Receiver<Event>,
}

impl Saves {
    fn new(files: WatchedFiles) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        // Each case opens the sources, which is no change.
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let _ = event.ok().filter(|event| !event.kind.is_access()).map(|event| sender.send(event));
        });
        Ok(Self { files, watcher: watcher.or_machine("cannot watch files")?, events })
    }

    /// Until a source was saved, also during the last run, and has been left alone for a moment.
    fn wait(&self) -> Result<()> {
        let mut saved = None;
        loop {
            check_interrupt()?;
            let paths = self.events.recv_timeout(QUIET).map(|event| event.paths).unwrap_or_default();
            if let Some(path) = paths.into_iter().find(|path| self.files.contains(path)) {
                saved = Some((path, Instant::now()));
            }
            if let Some((path, _)) = saved.as_ref().filter(|(_, time)| time.elapsed() >= QUIET) {
                output::note(&format!("{} was saved", shown_path(Path::new(path.file_name().unwrap_or_default()))));
                output::note("");
                return Ok(());
            }
        }
    }
}
