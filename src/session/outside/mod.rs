//! Plays a test of someone else's problem: its interactor, and then its checker.

mod convention;
mod files;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use convention::{Convention, KATTIS_ACCEPTS, KATTIS_REJECTS};
use files::Files;

use crate::error::{OrMachine, Result};
use crate::process::{Child, Exit, Launch, Launcher, Limits, ProcessOutcome, Role, StopReason};
use crate::program::Program;
use crate::session::{self, Assessment, Dialogue, Interactor, InteractorEnd, Opponent, ProcessReport};
use crate::verdict::{Fault, Verdict};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
/// The interactor and the checker get the contestant's wall limit as their time, and at least this.
const MIN_TIME: Duration = Duration::from_secs(3);

/// The programs that judge someone else's problem.
pub struct Judges {
    pub convention: Convention,
    pub interactor: Program,
    pub checker: Option<Program>,
}

/// What the interactor is given for one case.
#[derive(Clone)]
pub struct Test {
    pub input: Input,
    pub answer: Option<PathBuf>,
}

#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    /// Written to a file when the case is played.
    #[expect(dead_code)]
    Text(String),
}

impl Judges {
    pub(super) fn play<'a>(
        &self,
        test: &Test,
        start_contestant: impl FnOnce() -> Result<Child<'a>>,
        limits: Limits,
        launcher: &'a mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<(Assessment, ProcessReport)> {
        let scratch = launcher.scratch()?;
        let files = Files::new(test, scratch.path()).or_machine("cannot write to the scratch folder")?;
        let time = limits.wall.max(MIN_TIME);
        let own_limits = Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB };

        let child = start(launcher, &self.interactor, self.convention.arguments(&files), own_limits)?;
        let mut interactor = Interactor::new(child, self.convention.accepts(), time);
        let mut process = session::play(start_contestant()?, limits, &mut interactor, dialogue)?;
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
        InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => {
            convention.ruling(code, &stderr, files)
        }
        InteractorEnd::Ended(outcome) => {
            let stop = outcome.stop.filter(|&stop| stop != StopReason::Rejected);
            Err(session::fault_of(&ProcessOutcome { stop, ..outcome }, limits, &[])
                .map(|fault| format!("failed: {}", fault.message))
                .unwrap_or_default())
        }
    };
    ruling.unwrap_or_else(|failure| {
        let said = convention.failure_message(&stderr, files);
        let message =
            if said.is_empty() { format!("the {role} {failure}") } else { format!("the {role} {failure}: {said}") };
        let hint = format!("this is not the contestant's fault; check the {role} and --convention");
        Assessment { objection: Some(Fault::new(Verdict::Je, message, hint)), ..Assessment::default() }
    })
}
