//! Sets up one case, has it played, and turns what happened into its result.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use super::{Plan, Source};
use crate::error::Result;
use crate::program::{Builder, Prepared};
use crate::results::CaseResult;
use crate::session::{Dialogue, Input, LaunchSpec, Test, Worker, unplayed};
use crate::verdict::{Fault, Verdict};
use crate::{text, transcript};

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

#[derive(Default)]
pub struct Table(Worker);

impl Table {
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
                let dialogue = Dialogue::new(writer, watch.is_live.then(|| name.clone()));
                let launch =
                    LaunchSpec { program, hidden: contestant.hidden.as_deref(), limits, overrun: watch.overrun };
                self.0.play(name, launch, dialogue, |session| match &plan.source {
                    Source::Outside(problem) => {
                        let test = &problem.tests[index];
                        let test = Test { input: Input::File(test.input.clone()), answer: test.answer.clone() };
                        session.against_interactor(&problem.judges, &test)
                    }
                    Source::Game { .. } => session.against_game(deal.as_ref().expect("a game has deals")),
                })?
            }
        };
        if let Some(explanation) = &mut result.explanation {
            let case = shell_words::quote(&result.name);
            explanation.again = text::escaped(format!("referee {} --case {case} {}", plan.options, contestant.command));
        }
        Ok(result)
    }
}
