//! Starts the interactor and the checker for one test, and reads their verdicts.

use std::ffi::OsString;
use std::time::Duration;

use super::files::Files;
use super::{Convention, Judges, TestSetup};
use crate::base::error::Result;
use crate::build::Program;
use crate::play::interactor::{Interactor, InteractorEnd};
use crate::play::{Assessment, Dialogue, blame, faults};
use crate::process::{Child, Exit, Launch, Launcher, Limits, NativeTree, ProcessOutcome, Role};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
const MIN_TIME: Duration = Duration::from_secs(3);

/// The judges' side of one test.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub judges: &'a Judges,
    pub setup: &'a TestSetup,
    pub files: &'a Files,
    /// For the interactor, and again for the checker.
    pub limits: Limits,
}

/// How an interactor or a checker ended, and what it made of the case.
pub struct Judged {
    pub assessment: Assessment,
    pub end: InteractorEnd,
    pub stderr: Vec<u8>,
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
        let mut arguments = convention.arguments(self.files);
        arguments.extend(self.setup.interactor_arguments.iter().map(Into::into));
        Ok(Interactor::new(self.start(launcher, interactor, arguments)?, convention.accepts()))
    }

    pub fn finish_interactor(&self, interactor: Interactor<NativeTree>) -> Judged {
        self.finish(interactor, "interactor", self.judges.convention)
    }

    /// Gives nothing if the problem has no checker.
    pub fn run_checker(&self, launcher: &mut Launcher) -> Result<Option<Judged>> {
        let Some(checker) = &self.judges.checker else { return Ok(None) };
        // A checker runs like an interactor whose contestant has already left.
        let child = self.start(launcher, checker, self.files.testlib_arguments(true))?;
        let mut checker = Interactor::new(child, |_, _| true);
        checker.send_all(b"", &mut Dialogue::default())?;
        Ok(Some(self.finish(checker, "checker", Convention::Testlib)))
    }

    fn start<'keeper>(
        &self,
        launcher: &'keeper mut Launcher,
        program: &Program,
        arguments: Vec<OsString>,
    ) -> Result<Child<NativeTree<'keeper>>> {
        let limits = self.limits;
        let argv = [program.argv(limits.memory_kib), arguments].concat();
        // A package's judge gets a folder of its own. One that the user named may expect the user's working folder.
        let directory = self.judges.rules.map(|_| self.files.working_folder().into());
        Child::start(launcher, Launch { role: Role::Judge, argv, env: Vec::new(), directory, limits, sandbox: None })
    }

    fn finish(&self, judge: Interactor<NativeTree>, role: &str, convention: Convention) -> Judged {
        let (end, stderr) = judge.finish();
        let ruling = match end {
            InteractorEnd::WaitingForInput => Ok(Assessment::default()),
            InteractorEnd::TimedOut => Err("neither answered nor ended in time".to_owned()),
            InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => {
                let scoring = self.judges.rules.map(|_| self.setup.scoring);
                convention.ruling(code, &stderr, self.files, scoring)
            }
            InteractorEnd::Ended(outcome) => Err(blame::violation(&outcome, &self.limits)
                .map(|violation| {
                    format!("failed: {}", faults::describe(violation, &self.limits, &Default::default()).message)
                })
                .unwrap_or_default()),
        };
        let assessment = ruling.unwrap_or_else(|failure| {
            self.judges.failure(role, &failure, &convention.failure_message(&stderr, self.files))
        });
        Judged { assessment, end, stderr }
    }
}
