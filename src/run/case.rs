//! Sets up one case, has it played, and turns what happened into its result.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use super::seat::Seat;
use super::{Plan, Source};
use crate::error::{Error, OrMachine, Result};
use crate::games::Deal;
use crate::process::{Launcher, Limits, check_interrupt};
use crate::program::{Builder, Prepared};
use crate::results::CaseResult;
use crate::session::{self, Assessment, BuiltIn, Dialogue, ProcessReport};
use crate::text;
use crate::transcript;
use crate::verdict::{Fault, Verdict};

pub struct Contestant {
    pub name: String,
    pub prepared: Prepared,
    /// What the sandbox hides from it, if it is sandboxed.
    pub hidden: Option<Vec<PathBuf>>,
    /// How the user named it, quoted for a shell.
    pub command: String,
}

impl Contestant {
    pub fn new(name: String, command: &[OsString], prepared: Prepared, builder: &Builder) -> Self {
        let words = command.iter().map(|word| word.to_string_lossy());
        let separator = command[0].as_encoded_bytes().starts_with(b"-").then_some("--".into());
        Self {
            name,
            prepared,
            hidden: builder.hidden().map(Vec::from),
            command: shell_words::join(separator.into_iter().chain(words)),
        }
    }
}

/// How a case is followed while it is played.
#[derive(Default)]
pub struct Watch<'a> {
    /// Stays empty for a contestant that did not compile.
    pub transcript: Option<&'a mut dyn Write>,
    pub is_live: bool,
    /// How far past its CPU limit, as a share of it, the contestant may run before it is killed. It is TLE all the same.
    pub overrun: f64,
}

/// What a worker thread plays its cases on: keepers for the contestant and an interactor, started when first needed.
#[derive(Default)]
pub struct Table {
    contestant: Option<Launcher>,
    interactor: Option<Launcher>,
}

impl Table {
    /// A failure of the referee is the verdict JE. An error is an interrupt, a program that cannot be started, or a
    /// transcript that cannot be written.
    pub fn play(&mut self, plan: &Plan, index: usize, contestant: &Contestant, watch: Watch) -> Result<CaseResult> {
        let name = plan.case_name(index);
        let mut result = match &contestant.prepared {
            Prepared::CompileError { message, output } => {
                unplayed(name, Fault::new(Verdict::Ce, message, ""), output.clone())
            }
            Prepared::Ready(program) => {
                let deal = plan.deal(index);
                let limits = plan.limits(deal.as_ref(), program.time_factor);
                let writer = watch
                    .transcript
                    .map(|output| transcript::Writer::new(output, plan.game_name(), &name, plan.seed, deal.as_ref()));
                let mut dialogue = Dialogue::new(writer, watch.is_live.then(|| name.clone()));
                let played = launcher(&mut self.contestant).and_then(|launcher| {
                    let scratch = launcher.scratch()?;
                    let seat = Seat {
                        launcher,
                        program,
                        hidden: contestant.hidden.as_deref(),
                        scratch: scratch.path(),
                        overrun: watch.overrun,
                        limits,
                    };
                    match (&plan.source, &deal) {
                        (Source::Outside(problem), _) => {
                            problem.play(index, seat, self::launcher(&mut self.interactor)?, &mut dialogue)
                        }
                        (_, deal) => play_deal(deal.as_ref().expect("a game has deals"), seat, &mut dialogue),
                    }
                });
                let (assessment, process) = played.or_else(|error| self.recover(error, limits))?;
                let result = session::case_result(name, assessment, &process, dialogue.recent());
                dialogue.into_transcript().map(|writer| writer.finish(process.fault.as_ref(), &result)).transpose()?;
                result
            }
        };
        if let Some(explanation) = &mut result.explanation {
            explanation.again = text::escaped(format!(
                "referee {} --case {} {}",
                plan.options,
                shell_words::quote(&result.name),
                contestant.command
            ));
        }
        Ok(result)
    }

    fn recover(&mut self, error: Error, limits: Limits) -> Result<(Assessment, ProcessReport)> {
        *self = Self::default();
        check_interrupt()?;
        if matches!(error, Error::Program(_)) {
            return Err(error);
        }
        Ok((
            Assessment::default(),
            ProcessReport { fault: Some(Fault::of_referee(&error)), limits: limits.into(), ..ProcessReport::default() },
        ))
    }
}

fn launcher(slot: &mut Option<Launcher>) -> Result<&mut Launcher> {
    match slot {
        Some(launcher) => Ok(launcher),
        None => Ok(slot.insert(Launcher::new()?)),
    }
}

/// The result of a case that could not be played at all.
pub(super) fn unplayed(name: String, fault: Fault, details: Vec<String>) -> CaseResult {
    let process = ProcessReport { fault: Some(fault), ..ProcessReport::default() };
    let mut result = session::case_result(name, Assessment::default(), &process, Vec::new());
    result.explanation.get_or_insert_default().details = details;
    result
}

fn play_deal(deal: &Deal, seat: Seat, dialogue: &mut Dialogue) -> Result<(Assessment, ProcessReport)> {
    if let Some(dictionary) = deal.case.dictionary() {
        fs::write(seat.scratch.join("dict.txt"), format!("{}\n{}", dictionary.len(), dictionary.lines()))
            .or_machine("cannot write dict.txt")?;
    }
    let mut opponent = BuiltIn::new(deal, dialogue);
    let limits = seat.limits;
    let process = session::play(seat.start()?, limits, &mut opponent, dialogue)?;
    Ok((opponent.assessment(), process))
}
