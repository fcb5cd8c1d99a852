//! Starts the interactor and the checker for one test, and reads their verdicts.

use std::ffi::OsString;
use std::path::{Path, absolute};
use std::time::Duration;

use super::files::Files;
use super::options::Connection;
use super::{Convention, JudgeOptions, Judges, TestSetup};
use crate::base::error::Result;
use crate::build::Program;
use crate::play::interactor::{Interactor, InteractorEnd, Printed};
use crate::play::{Judgement, blame, faults};
use crate::process::bounded::{Finished, Streams, run_tool};
use crate::process::{Child, Exit, Launch, Launcher, Limits, NativeTree, ProcessOutcome, Role};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
const MIN_TIME: Duration = Duration::from_secs(3);
/// How much of the end of stderr is kept of a judge that may print its verdict or score amid a long log.
const SEARCHED_STDERR: usize = 8 << 20;

/// All that the interactor and the checker are started with for one test.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub judges: &'a Judges,
    pub setup: &'a TestSetup,
    pub files: &'a Files,
    /// The interactor and the checker are each held to these limits separately.
    pub limits: Limits,
}

impl Judges {
    /// A judge gets as much time as the contestant's wall limit, or more if that is short or a package asks for more.
    pub(super) fn limits(&self, contestant_wall: Duration) -> Limits {
        let rules = self.rules;
        let time = contestant_wall.max(MIN_TIME).max(rules.judge_time.unwrap_or_default());
        Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB.max(rules.judge_memory_kib.unwrap_or_default()) }
    }
}

impl Judging<'_> {
    pub fn start_interactor<'keeper>(
        &self,
        launcher: &'keeper mut Launcher,
    ) -> Result<Interactor<NativeTree<'keeper>>> {
        let options = self.judges.options.clone();
        let Connection { mut arguments, env, stdin, wiring } = options.connect(self.files)?;
        arguments.extend(self.setup.interactor_arguments.iter().map(Into::into));
        let mut child = Child::start(launcher, Launch { env, ..self.launch(&self.judges.interactor, arguments) })?;
        if options.score.is_some() || options.accept.is_some() || options.convention.traits().has_score_in_stderr {
            child.keep_stderr(SEARCHED_STDERR);
        }
        if let Some(stdin) = stdin {
            child.send(&stdin);
            child.close_input();
        }
        Ok(Interactor::new(child, wiring, move |code, printed| options.accepts(code, printed)))
    }

    pub fn interactors_judgement(&self, end: InteractorEnd, printed: &Printed) -> Judgement {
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
        self.judgement("interactor", &self.judges.options, status, printed)
    }

    /// Gives the checker's judgement and its stderr, or nothing if the problem has no checker.
    pub fn run_checker(&self, launcher: &mut Launcher) -> Result<Option<(Judgement, Vec<u8>)>> {
        let Some(checker) = &self.judges.checker else { return Ok(None) };
        let mut arguments = self.files.checker_arguments();
        arguments.extend(self.setup.checker_arguments.iter().map(Into::into));
        let launch = self.launch(checker, arguments);
        let Finished { exit, excess, stderr, .. } = run_tool(launcher, launch, Streams::Separate { input: b"" })?;
        let status = match (excess, exit) {
            (Some(excess), _) => Err(excess),
            (None, Exit::Code(code)) => Ok(code),
            (None, exit) => Err(format!("failed: {exit}")),
        };
        let printed = Printed { stderr, ..Printed::default() };
        let judgement = self.judgement("checker", &JudgeOptions::new(Convention::Testlib), status, &printed);
        Ok(Some((judgement, printed.stderr)))
    }

    fn launch(&self, program: &Program, arguments: Vec<OsString>) -> Launch {
        let limits = self.limits;
        let mut argv = program.argv(limits.memory_kib);
        if self.judges.options.has_own_folder {
            // The user has named these files from the working folder.
            for word in argv.iter_mut().filter(|word| Path::new(word).is_file()) {
                *word = absolute(&word).map_or_else(|_| word.clone(), Into::into);
            }
        }
        argv.extend(arguments);
        let directory = self.judges.has_own_folder().then(|| self.files.working_folder().into());
        Launch { role: Role::Judge, argv, env: Vec::new(), directory, limits, sandbox: None }
    }

    /// `status` is the program's exit status, or else says how it failed, worded to follow "the interactor".
    fn judgement(
        &self,
        role: &str,
        options: &JudgeOptions,
        status: Result<i32, String>,
        printed: &Printed,
    ) -> Judgement {
        let scoring = self.judges.is_from_package().then_some(self.setup.scoring);
        status.and_then(|code| options.judgement(code, printed, self.files, scoring)).unwrap_or_else(|failure| {
            self.judges.failure(role, &failure, &options.failure_message(printed, self.files))
        })
    }
}
