//! Plays the cases that the scheduler asks for with real programs, and reports them as events.

use std::cell::Cell;
use std::io::{Read, Seek};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::SpooledTempFile;

use super::scheduler::{Attempt, Player, Task};
use super::shared_folder::{Neighbours, SharedFolder};
use super::{Builds, Config, Contestant, Environment, Event, OnError, OnEvent, PlayOptions, second_play};
use crate::base::cause::Cause;
use crate::base::error::{Error, OrMachine, Result};
use crate::base::fault::Fault;
use crate::base::text::escaped;
use crate::play::{self, JoinOutcome, SavedStreams, StreamFiles, Worker};
use crate::problem::Case;
use crate::results::CaseResult;
use crate::scoring::Outcome;

/// A longer transcript goes to a temporary file.
pub(super) const TRANSCRIPT_IN_MEMORY: usize = 4 << 20;

/// Adds to the explanation of a final result, before anyone else sees or stores it.
pub type Explain = fn(&PlayedCase, &mut CaseResult);

/// The case, the contestant and the programs that a result came from.
pub struct PlayedCase<'a> {
    pub environment: &'a Environment,
    pub contestant: &'a Contestant,
    pub builds: &'a Builds,
    pub case: &'a Case<'a>,
}

pub(super) struct RealPlayer<'a> {
    pub environment: &'a Environment,
    pub config: Config<'a>,
    pub contestants: &'a [Contestant],
    pub builds: &'a [Option<Builds>],
    pub explain: Explain,
    pub on_event: OnEvent<'a>,
    /// For each contestant, whether a joined play has had to be repeated through the relay. Its later cases are then
    /// relayed from the start, so that they are not all played twice.
    pub must_relay: Vec<AtomicBool>,
    pub folder: SharedFolder<'a>,
}

/// What is kept of a play until the scheduler says that its result is final.
pub(super) struct Record<'a> {
    case: Case<'a>,
    transcript: Option<SpooledTempFile>,
    joining: JoinOutcome,
    /// A second play must get as much time as this one, or its CPU time would look like a narrow miss.
    overrun: f64,
}

impl<'a> Player for RealPlayer<'a> {
    type Worker = Worker;
    type Record = Record<'a>;

    fn play(&self, worker: &mut Worker, task: Task, overrun: f64) -> Result<Attempt<Record<'a>>> {
        let (case, mut transcript) = (self.case(task), SpooledTempFile::new(TRANSCRIPT_IN_MEMORY));
        let turn = self.folder.take_turn(&case);
        let send_line = |text: &str| _ = (self.on_event)(Event::Line { case: &case.name, text });
        let (must_relay, joining) = (&self.must_relay[task.contestant], Cell::default());
        let options = PlayOptions {
            transcript: self.config.sends_transcripts.then_some(&mut transcript),
            on_line: self.config.sends_lines.then_some(&send_line),
            saved: self.stream_files(task).map(SavedStreams::create).transpose()?,
            keeps_dialogue: self.config.keeps_dialogues,
            overrun,
            joining: (!must_relay.load(Ordering::Relaxed)).then_some(&joining),
        };
        let (result, has_transcript) = match self.environment.play(worker, &case, self.builds(task), options) {
            Ok(result) => (result, transcript.stream_position().is_ok_and(|length| length > 0)),
            Err(error) => (play::unplayed(case.name.clone(), self.fault_of(error)?, Vec::new()), false),
        };
        let neighbours = turn.end();
        // The scheduler gives an overrun only to a case that it plays beside others.
        let neighbours = if overrun > 0.0 { neighbours } else { Neighbours::Nobody };
        if joining.get() == JoinOutcome::Undecided {
            log::info!(
                "case {} is played again, and its first play does not count: after a full pipe, much output or a slow \
                 judge, the referee must see the dialogue to decide; with --transcript, it sees it from the start",
                escaped(&case.name)
            );
            must_relay.store(true, Ordering::Relaxed);
            return self.play(worker, task, overrun);
        }
        let probe = |case: &Case| match self.environment.play(worker, case, self.builds(task), PlayOptions::default()) {
            Ok(_) => Ok(()),
            // An error that is only this contestant's verdict must not end the judging of the others.
            Err(error) => self.fault_of(error).map(drop),
        };
        if self.folder.may_be_spoiled(task.contestant, &case, result.verdict, neighbours, probe)? {
            return self.play(worker, task, overrun);
        }
        let (transcript, joining) = (has_transcript.then_some(transcript), joining.get());
        Ok(Attempt { result, record: Record { case, transcript, joining, overrun } })
    }

    fn reuse(&self, task: Task, played: &CaseResult) -> Option<Attempt<Record<'a>>> {
        // A reused result has no streams for --save, so play the case again.
        if self.stream_files(task).is_some() {
            return None;
        }
        let case = self.case(task);
        let result = self.environment.plan.problem.package()?.reused_result(&case.name, played)?;
        Some(Attempt { result, record: Record { case, transcript: None, joining: JoinOutcome::Relayed, overrun: 0.0 } })
    }

    fn finish(&self, task: Task, Attempt { mut result, record }: Attempt<Record<'a>>) -> Result<CaseResult> {
        let Record { case, mut transcript, joining, overrun } = record;
        let _turn = self.folder.take_turn(&case);
        if joining != JoinOutcome::Relayed {
            second_play::forget_dialogue(&mut result);
        }
        let lacks_dialogue = joining == JoinOutcome::Decided && !result.verdict.is_scored();
        if (lacks_dialogue && self.config.explains_failures) || joining == JoinOutcome::MayBeJudgesCrash {
            self.must_relay[task.contestant].store(true, Ordering::Relaxed);
            // If there is no second result, as after an interrupt, the first is still right.
            let options = PlayOptions { overrun, ..PlayOptions::default() };
            if let Ok(second) = self.environment.play(&mut Worker::default(), &case, self.builds(task), options) {
                result = second_play::result_to_report(result, joining, second);
            }
        }
        let (contestant, builds) = (&self.contestants[task.contestant], self.builds(task));
        (self.explain)(&PlayedCase { environment: self.environment, contestant, builds, case: &case }, &mut result);
        if let Some(transcript) = &mut transcript {
            transcript.rewind().or_machine("cannot read a transcript back")?;
        }
        let transcript = transcript.as_mut().map(|file| file as &mut dyn Read);
        (self.on_event)(Event::CaseFinished { contestant: task.contestant, result: &result, transcript })?;
        Ok(result)
    }

    fn ask_grader(&self, arguments: &[String], members: &[Outcome]) -> Result<Outcome> {
        let package = self.environment.plan.problem.package().expect("only a package's groups name a grader");
        package.ask_grader(arguments, members)
    }
}

impl<'a> RealPlayer<'a> {
    fn case(&self, task: Task) -> Case<'a> {
        let plan = &self.environment.plan;
        plan.problem.case(&plan.cases[task.case])
    }

    fn builds(&self, task: Task) -> &Builds {
        self.builds[task.contestant].as_ref().expect("a contestant with a case to play was built")
    }

    fn stream_files(&self, task: Task) -> Option<&StreamFiles> {
        self.config.stream_files?.get(&self.environment.plan.cases[task.case])
    }

    /// Turns an error into the fault of one case, or gives it back if it must end all judging.
    fn fault_of(&self, error: Error) -> Result<Fault> {
        match error {
            _ if self.config.on_error == OnError::Stop => Err(error),
            Error::Program(message) => Ok(Fault::new(Cause::DoesNotBuild, escaped(message))),
            Error::Input(_) | Error::Machine(_) | Error::Interactor(_) => Ok(Fault::of_referee(&error)),
            Error::ClosedOutput | Error::Interrupted => Err(error),
        }
    }
}
