//! One pass of a test: a contestant's process against the interactor's, and then the checker.

use std::ffi::OsString;
use std::time::Duration;

use super::files::Files;
use super::{Convention, Judges, TestSetup, testlib};
use crate::base::error::Result;
use crate::base::text::MIB;
use crate::base::verdict::{Fault, Verdict};
use crate::build::Program;
use crate::play::blame::{self, Blame};
use crate::play::exchange::play;
use crate::play::interactor::{Interactor, InteractorEnd, Traffic};
use crate::play::{Assessment, Dialogue, LaunchSpec, Opponent, Played, faults};
use crate::process::{Child, Exit, Launch, Launcher, Limits, NativeTree, ProcessOutcome, Role};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
/// The interactor and the checker get the contestant's wall limit as their time, and at least this.
const MIN_TIME: Duration = Duration::from_secs(3);
const SILENT: &str = "the interactor ended before it had written anything; if it should speak first, check its \
                      arguments and --convention";

pub struct Pass<'a> {
    pub judges: &'a Judges,
    pub setup: &'a TestSetup,
    pub files: &'a Files,
    pub launch: LaunchSpec<'a>,
}

impl Pass<'_> {
    /// The contestant gets a new process and a new scratch folder.
    pub fn play(
        &self,
        for_contestant: &mut Launcher,
        for_judges: &mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<Played> {
        let Judges { convention, interactor, checker, .. } = self.judges;
        let scratch = for_contestant.scratch()?;
        let mut arguments = convention.arguments(self.files);
        arguments.extend(self.setup.interactor_arguments.iter().map(Into::into));
        let mut interactor = Interactor::new(self.start(for_judges, interactor, arguments)?, convention.accepts());
        let contestant = self.launch.start(for_contestant, scratch.path())?;
        let mut played = play(contestant, self.launch.limits, &mut interactor, dialogue)?;
        if let Some(fault @ Fault { verdict: Verdict::Ile, .. }) = &mut played.process.fault
            && !dialogue.is_empty()
        {
            fault.hint.push_str("; an interactor that does not flush looks the same");
        }
        let traffic = interactor.traffic();
        let (end, stderr) = interactor.finish();
        self.assess(&mut played, "interactor", *convention, end, &stderr);
        self.review_traffic(&mut played, traffic, &stderr);

        if let (Some(checker), Blame::Nobody) = (checker, played.blame()) {
            // A checker is an interactor whose contestant has already left.
            let child = self.start(for_judges, checker, self.files.testlib_arguments(true))?;
            let mut checker = Interactor::new(child, |_, _| true);
            let mut discarded = Dialogue::default();
            checker.end_of_output(&mut Vec::new(), &mut discarded);
            checker.conclude(true, None, &mut discarded)?;
            let (end, stderr) = checker.finish();
            self.assess(&mut played, "checker", Convention::Testlib, end, &stderr);
        }
        Ok(played)
    }

    fn judge_limits(&self) -> Limits {
        let rules = self.judges.rules.unwrap_or_default();
        let time = self.launch.limits.wall.max(MIN_TIME).max(rules.judge_time.unwrap_or_default());
        Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB.max(rules.judge_memory_kib.unwrap_or_default()) }
    }

    fn start<'keeper>(
        &self,
        launcher: &'keeper mut Launcher,
        program: &Program,
        arguments: Vec<OsString>,
    ) -> Result<Child<NativeTree<'keeper>>> {
        let limits = self.judge_limits();
        let argv = [program.argv(limits.memory_kib), arguments].concat();
        // An interactor that the user named may expect the user's working folder.
        let directory = self.judges.rules.map(|_| self.files.working_folder().into());
        Child::start(launcher, Launch { role: Role::Judge, argv, env: Vec::new(), directory, limits, sandbox: None })
    }

    /// Records what an interactor or a checker made of the case.
    fn assess(&self, played: &mut Played, role: &str, convention: Convention, end: InteractorEnd, stderr: &[u8]) {
        let limits = self.judge_limits();
        let ruling = match end {
            InteractorEnd::WaitingForInput => Ok(Assessment::default()),
            InteractorEnd::TimedOut => Err("neither answered nor ended in time".to_owned()),
            InteractorEnd::Ended(ProcessOutcome { stop: None, exit: Exit::Code(code), .. }) => {
                let scoring = self.judges.rules.map(|_| self.setup.scoring);
                convention.ruling(code, stderr, self.files, scoring)
            }
            InteractorEnd::Ended(outcome) => Err(blame::violation(&outcome, &limits)
                .map(|violation| {
                    format!("failed: {}", faults::describe(violation, &limits, &Default::default()).message)
                })
                .unwrap_or_default()),
        };
        played.circumstances.opponent_excess = end.excess();
        played.assessment = ruling.unwrap_or_else(|failure| {
            self.judges.failure(role, &failure, &convention.failure_message(stderr, self.files))
        });
    }

    /// Corrects the verdict by how much each side wrote.
    fn review_traffic(&self, played: &mut Played, traffic: Traffic, stderr: &[u8]) {
        let convention = self.judges.convention;
        let rejection = played.assessment.objection.as_mut().filter(|fault| fault.verdict != Verdict::Je);
        if let Some(rejection) = rejection.filter(|_| !traffic.has_spoken) {
            rejection.hint = SILENT.into();
            if !traffic.has_heard && convention != Convention::Kattis && testlib::looks_like_crash(stderr) {
                let said = convention.failure_message(stderr, self.files);
                played.assessment = self.judges.failure("interactor", "failed before a byte had crossed", &said);
            }
        }
        let limit = self.judges.rules.and_then(|rules| rules.output_bytes);
        if let Some(limit) = limit.filter(|&limit| traffic.contestant_bytes > limit) {
            let message = format!("over this problem's limit of {} MiB of output", limit / MIB);
            played.process.fault.get_or_insert(Fault { message, ..faults::too_much_output() });
        }
    }
}
