//! Someone else's interactive problem: an interactor and a folder of tests.

mod convention;
mod files;
mod test_folder;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use convention::{Convention, KATTIS_ACCEPTS, KATTIS_REJECTS};
use files::Files;
use test_folder::Test;

use super::seat::Seat;
use crate::error::{Context, Result, ensure};
use crate::process::{Child, Conduct, Exit, Launch, Launcher, Limits, Role, Stop};
use crate::program::Program;
use crate::session::{self, Assessment, Dialogue, Interactor, InteractorEnd, Opponent, ProcessReport};
use crate::text::shown_path;
use crate::verdict::{Fault, Verdict};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
/// The interactor and the checker get the contestant's wall limit as their time, and at least this.
const MIN_TIME: Duration = Duration::from_secs(3);

pub struct OutsideProblem {
    pub convention: Convention,
    pub interactor: Program,
    pub checker: Option<Program>,
    pub tests: Vec<Test>,
}

impl OutsideProblem {
    pub fn tests_in(folder: &Path) -> Result<Vec<Test>> {
        test_folder::read(folder)
    }

    /// What to build or start for an interactor or checker. In a Kattis package, a folder may have a `run` script.
    pub fn entry_point(given: &Path) -> Result<PathBuf> {
        let script = given.join("run");
        ensure!(
            script.is_file() || !given.join("build").is_file(),
            "{}: has a `build` script and no `run`; run that script in its folder first",
            shown_path(given)
        );
        Ok(if script.is_file() { script } else { given.into() })
    }

    pub(super) fn play<'a>(
        &self,
        index: usize,
        seat: Seat<'a>,
        launcher: &'a mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<(Assessment, ProcessReport)> {
        let scratch = launcher.scratch()?;
        let files = Files::new(&self.tests[index], scratch.path()).context("cannot write to the scratch folder")?;
        let (limits, time) = (seat.limits, seat.limits.wall.max(MIN_TIME));
        let own_limits = Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB };

        let child = start(launcher, &self.interactor, self.convention.arguments(&files), own_limits)?;
        let mut interactor = Interactor::new(child, self.convention.accepts(), time);
        let mut process = session::play(seat.start()?, limits, &mut interactor, dialogue)?;
        if let Some(fault @ Fault { verdict: Verdict::Ile, .. }) = &mut process.fault {
            fault.hint.push_str("; an interactor that does not flush looks the same");
        }
        let mut assessment = assess("interactor", self.convention, interactor.finish(), &files, &own_limits);

        if let (Some(checker), None, None) = (&self.checker, &assessment.objection, &process.fault) {
            // A checker is an interactor whose contestant has already left.
            let mut checker = Interactor::new(
                start(launcher, checker, files.testlib_arguments(true), own_limits)?,
                |_, _| true,
                time,
            );
            let mut unheard = Dialogue::default();
            checker.hear_end_of_output(&mut Vec::new(), &mut unheard);
            checker.conclude(true, None, &mut unheard)?;
            assessment = assess("checker", Convention::Testlib, checker.finish(), &files, &own_limits);
        }
        Ok((assessment, process))
    }
}

fn start<'a>(
    launcher: &'a mut Launcher,
    program: &Program,
    arguments: Vec<OsString>,
    limits: Limits,
) -> Result<Child<'a>> {
    let argv = [program.argv.clone(), arguments].concat();
    Child::start(launcher, Launch { role: Role::Judge, argv, env: Vec::new(), directory: None, limits, sandbox: None })
}

fn assess(
    role: &str,
    convention: Convention,
    (end, stderr): (InteractorEnd, Vec<String>),
    files: &Files,
    limits: &Limits,
) -> Assessment {
    let ruling = match end {
        InteractorEnd::Dismissed => Ok(Assessment::default()),
        InteractorEnd::Hung => Err("neither answered nor ended in time".to_owned()),
        InteractorEnd::Ended(Conduct { stop: None, exit: Exit::Code(code), .. }) => {
            convention.ruling(code, &stderr, files)
        }
        InteractorEnd::Ended(conduct) => {
            let stop = conduct.stop.filter(|&stop| stop != Stop::Objection);
            Err(session::fault_of(&Conduct { stop, ..conduct }, limits, &[])
                .map(|fault| format!("failed: {}", fault.message))
                .unwrap_or_default())
        }
    };
    ruling.unwrap_or_else(|failure| {
        let said = convention.excuse(&stderr, files);
        let message =
            if said.is_empty() { format!("the {role} {failure}") } else { format!("the {role} {failure}: {said}") };
        let hint = format!("this is not the contestant's fault; check the {role} and --convention");
        Assessment { objection: Some(Fault::new(Verdict::Je, message, hint)), ..Assessment::default() }
    })
}
