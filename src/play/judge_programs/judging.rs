//! Starts the interactor and the checker for one test, and reads their verdicts.

use std::ffi::OsString;
use std::time::Duration;

use super::files::Files;
use super::{Convention, Judges, TestSetup};
use crate::base::error::Result;
use crate::build::Program;
use crate::play::interactor::{Interactor, InteractorEnd};
use crate::play::{Judgement, blame, faults};
use crate::process::bounded::{Finished, Streams, run_tool};
use crate::process::{Child, Exit, Launch, Launcher, Limits, NativeTree, ProcessOutcome, Role};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
const MIN_TIME: Duration = Duration::from_secs(3);

/// All that the interactor and the checker are started with for one test.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub judges: &'a Judges,
    pub setup: &'a TestSetup,
    pub files: &'a Files,
    /// For the interactor, and again for the checker.
    pub limits: Limits,
}

impl Judges {
    /// A judge gets as much time as the contestant's wall limit, or more if that is short or a package asks for more.
    pub(super) fn limits(&self, contestant_wall: Duration) -> Limits {
        let rules = self.rules.unwrap_or_default();
        let time = contestant_wall.max(MIN_TIME).max(rules.judge_time.unwrap_or_default());
        Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB.max(rules.judge_memory_kib.unwrap_or_default()) }
    }
}

impl Judging<'_> {
    pub fn start_interactor<'keeper>(
        &self,
        launcher: &'keeper mut Launcher,
    ) -> Result<Interactor<NativeTree<'keeper>>> {
        let Judges { convention, interactor, .. } = self.judges;
        let (mut arguments, wiring) = convention.connect(self.files);
        arguments.extend(self.setup.interactor_arguments.iter().map(Into::into));
        Ok(Interactor::new(Child::start(launcher, self.launch(interactor, arguments))?, wiring, convention.accepts()))
    }

    pub fn interactors_judgement(&self, end: InteractorEnd, stderr: &[u8]) -> Judgement {
        let status = match end {
            InteractorEnd::WaitingForInput => return Judgement::default(),
            InteractorEnd::TimedOut => Err("neither answered nor ended in time".to_owned()),
            InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => Ok(code),
            InteractorEnd::Ended(outcome) => Err(blame::violation(&outcome, &self.limits)
                .map(|violation| {
                    format!("failed: {}", faults::describe(violation, &self.limits, &Default::default()).message)
                })
                .unwrap_or_default()),
        };
        self.judgement("interactor", self.judges.convention, status, stderr)
    }

    /// Gives the checker's judgement and its stderr, or nothing if the problem has no checker.
    pub fn run_checker(&self, launcher: &mut Launcher) -> Result<Option<(Judgement, Vec<u8>)>> {
        let Some(checker) = &self.judges.checker else { return Ok(None) };
        let mut arguments = self.files.testlib_arguments(true);
        arguments.extend(self.setup.checker_arguments.iter().map(Into::into));
        let launch = self.launch(checker, arguments);
        let Finished { exit, excess, stderr, .. } = run_tool(launcher, launch, Streams::Separate { input: b"" })?;
        let status = match (excess, exit) {
            (Some(excess), _) => Err(excess),
            (None, Exit::Code(code)) => Ok(code),
            (None, exit) => Err(format!("failed: {exit}")),
        };
        Ok(Some((self.judgement("checker", Convention::Testlib, status, &stderr), stderr)))
    }

    fn launch(&self, program: &Program, arguments: Vec<OsString>) -> Launch {
        let limits = self.limits;
        let argv = [program.argv(limits.memory_kib), arguments].concat();
        // A package's judge gets a folder of its own. One that the user named may expect the user's working folder.
        let directory = self.judges.rules.map(|_| self.files.working_folder().into());
        Launch { role: Role::Judge, argv, env: Vec::new(), directory, limits, sandbox: None }
    }

    /// `status` is the program's exit status, or else says how it failed, worded to follow "the interactor".
    fn judgement(&self, role: &str, convention: Convention, status: Result<i32, String>, stderr: &[u8]) -> Judgement {
        let scoring = self.judges.rules.map(|_| self.setup.scoring);
        status.and_then(|code| convention.judgement(code, stderr, self.files, scoring)).unwrap_or_else(|failure| {
            self.judges.failure(role, &failure, &convention.failure_message(stderr, self.files))
        })
    }
}
