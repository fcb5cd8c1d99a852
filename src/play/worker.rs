//! Plays one case: starts the contestant, and turns what happened into the case's result.

use std::fs;
use std::path::{Path, PathBuf};

use super::outside::{Judges, Test};
use super::{Assessment, BuiltIn, Dialogue, Played, ProcessReport, case_result};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::fault::Fault;
use crate::base::verdict::Verdict;
use crate::build::Program;
use crate::games::Deal;
use crate::process::sandbox::Policy;
use crate::process::{
    Child, Launch, Launcher, Limits, NativeTree, OwnPrograms, Role, Scratch, check_interrupt, remove_programs,
};
use crate::results::CaseResult;

/// How the contestant is started for one case.
#[derive(Clone, Copy)]
pub struct LaunchSpec<'a> {
    pub program: &'a Program,
    /// What the sandbox hides from it, if it is sandboxed.
    pub hidden: Option<&'a [PathBuf]>,
    pub limits: Limits,
    /// How far past its CPU limit, as a share of it, it may run before it is killed. It is TLE all the same.
    pub overrun: f64,
}

/// What a thread needs to play cases: keepers for the contestant and an interactor, started when first needed.
#[derive(Default)]
pub struct Worker {
    /// An empty folder for the next game. It is dropped before its keeper.
    next_scratch: Option<Scratch>,
    has_played: bool,
    contestant: Option<Launcher>,
    interactor: Option<Launcher>,
}

/// A contestant that is ready to play one case, against whatever the problem chooses.
pub struct Session<'a, 'output> {
    worker: &'a mut Worker,
    launch: LaunchSpec<'a>,
    dialogue: &'a mut Dialogue<'output>,
}

impl Worker {
    /// A failure of the referee is the verdict JE. An error is an interrupt, a program that cannot be started, a
    /// mistake in the problem, or a transcript that cannot be written.
    pub fn play(
        &mut self,
        name: String,
        launch: LaunchSpec,
        mut dialogue: Dialogue,
        play: impl FnOnce(Session) -> Result<Played>,
    ) -> Result<CaseResult> {
        let played = play(Session { worker: self, launch, dialogue: &mut dialogue });
        let played = unless_away(played, launch.program).and_then(unless_machine_fell_short);
        let played = played.or_else(|error| self.recover(error, launch.limits))?;
        let process_fault = played.fault_for_transcript();
        let denial = played.denial.clone().filter(|_| launch.hidden.is_some());
        let mut result = played.into_result(name, dialogue.recent());
        if let Some(denial) = denial {
            mention_denial(&mut result, denial);
        }
        dialogue.finish_saving()?;
        dialogue.into_transcript().map(|writer| writer.finish(process_fault.as_ref(), &result)).transpose()?;
        Ok(result)
    }

    fn recover(&mut self, error: Error, limits: Limits) -> Result<Played> {
        *self = Self::default();
        check_interrupt()?;
        if let Error::Program(_) | Error::Input(_) = error {
            return Err(error);
        }
        let fault = Some(Fault::of_referee(&error));
        let process = ProcessReport { fault, limits: limits.into(), ..ProcessReport::default() };
        Ok(Played { process, ..Played::default() })
    }
}

impl Session<'_, '_> {
    pub fn against_game(self, deal: &Deal) -> Result<Played> {
        let launcher = started(&mut self.worker.contestant)?;
        let scratch = self.worker.next_scratch.take().map_or_else(|| launcher.scratch(), Ok)?;
        if let Some(dictionary) = deal.case.dictionary() {
            fs::write(scratch.path().join("dict.txt"), format!("{}\n{}", dictionary.len(), dictionary.lines()))
                .or_machine("cannot write dict.txt")?;
        }
        let mut opponent = BuiltIn::new(deal, self.dialogue);
        let contestant = self.launch.start(launcher, scratch.path())?;
        let played = super::exchange::play(contestant, self.launch.limits, &mut opponent, self.dialogue)?;
        // A run of one case would only lose time by it.
        if std::mem::replace(&mut self.worker.has_played, true) {
            self.worker.next_scratch = launcher.replace_scratch(scratch).ok();
        }
        Ok(Played { assessment: opponent.assessment(), ..played })
    }

    pub fn against_interactor(self, judges: &Judges, test: &Test) -> Result<Played> {
        self.worker.next_scratch = None;
        let (launcher, for_judges) = (started(&mut self.worker.contestant)?, started(&mut self.worker.interactor)?);
        judges.play(test, self.launch, launcher, for_judges, self.dialogue)
    }
}

impl LaunchSpec<'_> {
    pub(super) fn start<'keeper>(
        &self,
        launcher: &'keeper mut Launcher,
        scratch: &Path,
    ) -> Result<Child<NativeTree<'keeper>>> {
        let env = vec![
            ("REFEREE_DIR".into(), scratch.into()),
            ("REFEREE_TIME_LIMIT_MS".into(), self.limits.cpu.as_millis().to_string().into()),
        ];
        let sandbox = self.hidden.map(|hidden| Policy {
            readable: self.program.readable.clone(),
            writable: vec![scratch.into()],
            hidden: hidden.to_vec(),
        });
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
        let argv = self.program.argv(limits.memory_kib);
        let role = Role::Contestant(own_programs);
        let mut child = Child::start(launcher, Launch { role, argv, env, directory, limits, sandbox })?;
        child.watch_disk(scratch);
        Ok(child)
    }
}

/// A denial explains a crash. Any other verdict may have a cause of its own, so its hint stays too.
fn mention_denial(result: &mut CaseResult, denial: String) {
    let Some(explanation) = &mut result.explanation else { return };
    let is_sole_cause = result.verdict == Verdict::Rte || explanation.hint.is_empty();
    explanation.hint = if is_sole_cause { denial } else { format!("{}; also, {denial}", explanation.hint) };
}

/// A failure does not count if the program's files have gone, as when the build cache was emptied during the case.
fn unless_away(played: Result<Played>, program: &Program) -> Result<Played> {
    if !played.as_ref().is_ok_and(|played| played.fault().is_none()) {
        program.check_present()?;
    }
    played
}

/// A failure that a full disk or an inherited limit may have caused is the machine's.
fn unless_machine_fell_short(played: Played) -> Result<Played> {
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
    let mut result = case_result(name, Assessment::default(), &process, Vec::new());
    result.explanation.get_or_insert_default().details = details;
    result
}
