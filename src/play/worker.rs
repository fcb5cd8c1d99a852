//! Plays one case: starts its judge and its seats, and turns what happened into the case's result.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use super::judge_programs::{Judges, Test};
use super::keepers::{Keepers, Loan};
use super::result::PlayedCase;
use super::{BuiltIn, Dialogue, JoinOutcome, Judgement, ProcessReport, case_result, exchange};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::fault::Fault;
use crate::base::verdict::Verdict;
use crate::build::{Isolation, Program};
use crate::games::Deal;
use crate::process::sandbox::Policy;
use crate::process::{
    Child, JoinedEnds, Launch, Launcher, Limits, NativeTree, OwnPrograms, Role, check_interrupt, remove_programs,
};
use crate::results::CaseResult;

/// How the contestant is started for one case.
#[derive(Clone, Copy)]
pub struct LaunchSpec<'a> {
    pub program: &'a Program,
    pub isolation: &'a Isolation,
    pub limits: Limits,
    /// How far past its CPU limit it may run before it is killed: 0.5 allows half as long again. It is still TLE.
    pub overrun: f64,
    /// With `None`, the bytes are relayed. Otherwise the contestant is joined directly to an interactor where that is
    /// possible, and the play stores its [`JoinOutcome`] in the cell.
    pub joining: Option<&'a Cell<JoinOutcome>>,
}

/// The judge of a case, with the input that it is given. It also decides which seats the case has.
pub enum CaseJudge<'a> {
    /// One of our games, which has one seat.
    Game(Deal),
    /// An interactor and its checker. Their convention chooses the wiring, and so the seats.
    Interactor(&'a Judges, Test),
    /// A sample dialogue, which has one seat.
    Sample(&'a super::Sample),
}

/// What a thread needs to play cases: the keepers of the seats and of an interactor, each started when first needed.
#[derive(Default)]
pub struct Worker {
    for_seats: Keepers,
    for_judges: Option<Launcher>,
}

impl Worker {
    /// Plays a case. If the referee or the machine fails, the verdict is JE. An error is returned only for an
    /// interrupt, a program that cannot be started, a mistake in the problem, or a transcript or saved stream that
    /// cannot be written.
    pub fn play(
        &mut self,
        name: String,
        judge: &CaseJudge,
        launch: LaunchSpec,
        mut dialogue: Dialogue,
    ) -> Result<CaseResult> {
        let played = match judge {
            CaseJudge::Game(deal) => self.play_game(deal, launch, &mut dialogue),
            CaseJudge::Sample(sample) => sample.play(launch, &self.for_seats, &mut dialogue),
            CaseJudge::Interactor(judges, test) => started(&mut self.for_judges)
                .and_then(|for_judges| judges.play(test, launch, &self.for_seats, for_judges, &mut dialogue)),
        };
        let played = fail_if_program_is_gone(played, launch.program).and_then(fail_if_machine_is_to_blame);
        let played = played.inspect(|_| self.for_seats.tidy()).or_else(|error| self.recover(error, launch.limits))?;
        let process_fault = played.fault_for_transcript();
        let denial = played.shown_seat().denial.clone().filter(|_| launch.isolation.is_sandbox());
        let mut result = played.into_result(name, dialogue.recent());
        if !matches!(judge, CaseJudge::Game(_)) {
            result.record = dialogue.record(result.verdict);
        }
        if let Some(denial) = denial {
            mention_denial(&mut result, denial);
        }
        dialogue.finish_saving()?;
        dialogue.into_transcript().map(|writer| writer.finish(process_fault.as_ref(), &result)).transpose()?;
        Ok(result)
    }

    fn play_game(&self, deal: &Deal, launch: LaunchSpec, dialogue: &mut Dialogue) -> Result<PlayedCase> {
        let start = |arguments: &[String], ends| {
            let (keeper, scratch) = self.for_seats.lend()?;
            if let Some(dictionary) = deal.case.dictionary() {
                fs::write(scratch.join("dict.txt"), format!("{}\n{}", dictionary.len(), dictionary.lines()))
                    .or_machine("cannot write dict.txt")?;
            }
            launch.start(keeper, &scratch, arguments, ends)
        };
        let mut judge = BuiltIn::new(deal, dialogue);
        let mut played = exchange::play(&mut judge, launch.limits, start, dialogue)?;
        played.judgement = judge.judgement();
        Ok(played)
    }

    /// Ends all keepers, which kills what they started. Then it turns an error of the referee or the machine into JE.
    fn recover(&mut self, error: Error, limits: Limits) -> Result<PlayedCase> {
        *self = Self::default();
        check_interrupt()?;
        if let Error::Program(_) | Error::Input(_) = error {
            return Err(error);
        }
        let fault = Some(Fault::of_referee(&error));
        Ok(PlayedCase::of_process(ProcessReport { fault, limits: limits.into(), ..ProcessReport::default() }))
    }
}

impl LaunchSpec<'_> {
    /// Starts one seat. `arguments` follow the program's own.
    pub(super) fn start<'keeper>(
        &self,
        keeper: Loan<'keeper>,
        scratch: &Path,
        arguments: &[String],
        ends: Option<JoinedEnds>,
    ) -> Result<Child<NativeTree<'keeper>>> {
        let env = vec![
            ("REFEREE_DIR".into(), scratch.into()),
            ("REFEREE_TIME_LIMIT_MS".into(), self.limits.cpu.as_millis().to_string().into()),
        ];
        let sandbox = match self.isolation {
            Isolation::Off => None,
            Isolation::Sandbox { hidden } => Some(Policy {
                readable: self.program.readable.clone(),
                writable: vec![scratch.into()],
                hidden: hidden.clone(),
            }),
        };
        let limits = Limits { cpu: self.limits.cpu.mul_f64(1.0 + self.overrun), ..self.limits };
        let own_files = &self.program.own_files;
        own_files.put_in(scratch).or_machine("cannot copy the program's files to its scratch folder")?;
        let mut own_programs = OwnPrograms::Allowed;
        if sandbox.is_some() && self.program.source_folder.is_some() {
            own_programs = OwnPrograms::Forbidden;
            if !own_files.is_empty() {
                remove_programs(scratch).or_machine("cannot prepare the scratch folder")?;
            }
        }
        let directory = (sandbox.is_some() || !own_files.is_empty()).then(|| scratch.into());
        let mut argv = self.program.argv(limits.memory_kib);
        argv.extend(arguments.iter().map(Into::into));
        let role = Role::Contestant(own_programs);
        let mut child = Child::start_on(keeper, Launch { role, argv, env, directory, limits, sandbox }, ends)?;
        child.watch_disk(scratch);
        Ok(child)
    }
}

/// Adds the hint on what the sandbox denied. For a crash it replaces the usual hint, as it is the likely cause.
fn mention_denial(result: &mut CaseResult, denial: String) {
    let Some(explanation) = &mut result.explanation else { return };
    let is_sole_cause = result.verdict == Verdict::Rte || explanation.hint.is_empty();
    explanation.is_hint_for_teacher &= !is_sole_cause;
    explanation.hint = if is_sole_cause { denial } else { format!("{}; also, {denial}", explanation.hint) };
}

/// A failure does not count if the program's files have gone, as when the build cache was emptied during the case.
fn fail_if_program_is_gone(played: Result<PlayedCase>, program: &Program) -> Result<PlayedCase> {
    if !played.as_ref().is_ok_and(|played| played.fault().is_none()) {
        program.check_present()?;
    }
    played
}

/// A failure that a full disk or an inherited limit may have caused is the machine's.
fn fail_if_machine_is_to_blame(played: PlayedCase) -> Result<PlayedCase> {
    played.costly_shortage().map_or(Ok(played), |shortage| Err(Error::Machine(shortage)))
}

fn started(slot: &mut Option<Launcher>) -> Result<&mut Launcher> {
    match slot {
        Some(launcher) => Ok(launcher),
        None => Ok(slot.insert(Launcher::new()?)),
    }
}

/// The result of a case that could not be played at all.
pub fn unplayed(name: String, fault: Fault, details: Vec<String>) -> CaseResult {
    let process = ProcessReport { fault: Some(fault), ..ProcessReport::default() };
    let mut result = case_result(name, Judgement::default(), &process, Vec::new());
    result.explanation.get_or_insert_default().details = details;
    result
}
