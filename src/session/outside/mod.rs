//! Plays a test of someone else's problem: its interactor, and then its checker.

mod convention;
mod files;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use convention::{Convention, KATTIS_ACCEPTS, KATTIS_REJECTS};
use files::Files;

use super::blame::{self, Blame};
use super::interactor::{Interactor, InteractorEnd};
use super::play::play;
use super::{Assessment, Dialogue, Opponent, Played, faults};
use crate::error::{OrMachine, Result};
use crate::process::{Child, Exit, Launch, Launcher, Limits, NativeTree, ProcessOutcome, Role};
use crate::program::Program;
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
    Text(String),
}

impl Judges {
    pub(super) fn play<'a>(
        &self,
        test: &Test,
        start_contestant: impl FnOnce() -> Result<Child<NativeTree<'a>>>,
        limits: Limits,
        launcher: &'a mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<Played> {
        let scratch = launcher.scratch()?;
        let files = Files::new(test, scratch.path()).or_machine("cannot write to the scratch folder")?;
        let time = limits.wall.max(MIN_TIME);
        let own_limits = Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB };

        let child = start(launcher, &self.interactor, self.convention.arguments(&files), own_limits)?;
        let mut interactor = Interactor::new(child, self.convention.accepts());
        let mut played = play(start_contestant()?, limits, &mut interactor, dialogue)?;
        if let Some(fault @ Fault { verdict: Verdict::Ile, .. }) = &mut played.process.fault {
            fault.hint.push_str("; an interactor that does not flush looks the same");
        }
        assess(&mut played, "interactor", self.convention, interactor.finish(), &files, &own_limits);

        if let (Some(checker), Blame::Nobody) = (&self.checker, played.blame()) {
            // A checker is an interactor whose contestant has already left.
            let child = start(launcher, checker, files.testlib_arguments(true), own_limits)?;
            let mut checker = Interactor::new(child, |_, _| true);
            let mut discarded = Dialogue::default();
            checker.end_of_output(&mut Vec::new(), &mut discarded);
            checker.conclude(true, None, &mut discarded)?;
            assess(&mut played, "checker", Convention::Testlib, checker.finish(), &files, &own_limits);
        }
        Ok(played)
    }
}

fn start<'a>(
    launcher: &'a mut Launcher,
    program: &Program,
    arguments: Vec<OsString>,
    limits: Limits,
) -> Result<Child<NativeTree<'a>>> {
    let argv = [program.argv(limits.memory_kib), arguments].concat();
    Child::start(launcher, Launch { role: Role::Judge, argv, env: Vec::new(), directory: None, limits, sandbox: None })
}

/// Records what an interactor or a checker made of the case.
fn assess(
    played: &mut Played,
    role: &str,
    convention: Convention,
    (end, stderr): (InteractorEnd, Vec<String>),
    files: &Files,
    limits: &Limits,
) {
    let ruling = match end {
        InteractorEnd::WaitingForInput => Ok(Assessment::default()),
        InteractorEnd::TimedOut => Err("neither answered nor ended in time".to_owned()),
        InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => {
            convention.ruling(code, &stderr, files)
        }
        InteractorEnd::Ended(outcome) => Err(blame::violation(&outcome, limits)
            .map(|violation| format!("failed: {}", faults::describe(violation, limits, &[]).message))
            .unwrap_or_default()),
    };
    played.circumstances.opponent_overrun = end.overrun();
    played.assessment = ruling.unwrap_or_else(|failure| {
        let said = convention.failure_message(&stderr, files);
        let message =
            if said.is_empty() { format!("the {role} {failure}") } else { format!("the {role} {failure}: {said}") };
        let hint = format!("this is not the contestant's fault; check the {role} and --convention");
        Assessment { objection: Some(Fault::new(Verdict::Je, message, hint)), ..Assessment::default() }
    });
}
