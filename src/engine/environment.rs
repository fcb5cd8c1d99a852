//! All that cases are played with: the plan, the sandbox, and what builds the contestants.

use std::io::Write;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::Contestant;
pub use super::builds::Builds;
use crate::base::cause::Cause;
use crate::base::error::{Context, Result};
use crate::base::fault::Fault;
use crate::base::options::Key;
use crate::base::text::escaped;
use crate::build::{Builder, Prepared, Program};
use crate::play::transcript;
use crate::play::{self, Dialogue, LaunchSpec, SavedStreams, Worker};
use crate::problem::{Case, Plan};
use crate::process::{self, EarlyKeeper, sandbox, shell};
use crate::results::{CaseResult, Conditions, Group, Settings};

/// Multiplies the time limits of a debug build.
const DEBUG_TIME_FACTOR: f64 = 10.0;
/// A setting, since it changes the build and the limits.
const DEBUG: Key<bool> = Key::flag("debug", "");

pub struct Environment {
    pub plan: Plan,
    /// What the sandbox enforces; empty without one.
    pub guards: Vec<String>,
    pub(super) builders: IndexMap<ProgramKind, Builder>,
    pub scoring: Group,
    /// The options that a command needs, beside the plan's, to play a case in the same way.
    options: Vec<String>,
    /// Whether every case is played on the debug build.
    pub(super) is_debug: bool,
    _keeper: EarlyKeeper,
}

/// Cases that agree in this start the same file of a submission.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ProgramKind {
    main: Option<String>,
    game: String,
}

impl ProgramKind {
    fn of(case: &str, plan: &Plan, scoring: &Group) -> Self {
        let game = scoring.group_of(case).game.as_deref().unwrap_or(plan.problem.game());
        Self { main: plan.problem.main(case).map(String::from), game: game.into() }
    }
}

/// How a case is followed while it is played.
#[derive(Default)]
pub struct Recording<'a> {
    /// Stays empty for a contestant that did not compile.
    pub transcript: Option<&'a mut dyn Write>,
    pub is_live: bool,
    pub saved: Option<SavedStreams>,
    /// See [`LaunchSpec::overrun`].
    pub overrun: f64,
}

impl Environment {
    /// From here on, interrupts are caught. `hidden` turns the sandbox on, and names what it hides beside the
    /// problem's own files. `languages` is the file that the plan's table of languages came from.
    pub fn new(
        hidden: Option<Vec<PathBuf>>,
        languages: Option<&Path>,
        load_plan: impl FnOnce() -> Result<Plan>,
    ) -> Result<Self> {
        let _keeper = EarlyKeeper::fork();
        let plan = load_plan()?;
        process::catch_interrupts()?;
        let languages = languages.into_iter().flat_map(|path| ["--languages".into(), path.to_string_lossy().into()]);
        let options = languages.chain(hidden.as_ref().map(|_| "--sandbox".into())).collect();

        let hidden = hidden.map(|hidden| [hidden, plan.spec.paths()].concat());
        let guards = hidden.as_deref().map(checked_guards).transpose()?;
        let (mut builders, scoring) = (IndexMap::new(), plan.problem.scoring());
        let common = Builder::new(&plan.spec.languages, hidden)?.including(plan.problem.additions());
        let games = plan.problem.cases().into_iter().map(|case| ProgramKind::of(&case, &plan, &scoring).game);
        let games = Vec::from_iter(IndexSet::<String>::from_iter(games));
        for kind in plan.cases.iter().map(|case| ProgramKind::of(case, &plan, &scoring)) {
            builders
                .entry(kind)
                .or_insert_with_key(|kind| common.playing(&kind.game, games.clone(), kind.main.as_deref()));
        }
        Ok(Self { plan, guards: guards.unwrap_or_default(), builders, scoring, options, is_debug: false, _keeper })
    }

    pub fn with_debug_builds(mut self) -> Self {
        self.options.push("--debug".into());
        self.builders.values_mut().for_each(|builder| *builder = builder.with_debug_builds(true));
        Self { is_debug: true, ..self }
    }

    pub fn conditions(&self, mut settings: Option<Settings>) -> Conditions {
        if let Some(settings) = &mut settings {
            settings.set(&DEBUG, self.is_debug.then_some("on"));
        }
        let Plan { problem, seed, .. } = &self.plan;
        let (game, seed, sandbox) = (problem.game().into(), seed.to_string(), self.guards.clone());
        Conditions { game, seed, sandbox, settings, scoring: self.scoring.clone() }
    }

    /// A failure of the referee in play is the verdict JE. An error is an interrupt, a program that could not be built
    /// or started, or a transcript that cannot be written.
    pub fn play(&self, worker: &mut Worker, case: &Case, builds: &Builds, recording: Recording) -> Result<CaseResult> {
        match builds.prepared(self.builder_of(&case.name).unwrap_or_default())? {
            Prepared::Ready(program) => self.play_program(worker, case, program, recording),
            Prepared::CompileError { message, output } => {
                // The streams of an earlier run must not pass for this one's.
                recording.saved.map(SavedStreams::finish).transpose()?;
                Ok(play::unplayed(case.name.clone(), Fault::new(Cause::DoesNotBuild, message), output.clone()))
            }
        }
    }

    /// `None` if there is no debug build, or it cannot be built or played here.
    pub(super) fn play_debug_build(&self, worker: &mut Worker, case: &Case, builds: &Builds) -> Option<CaseResult> {
        let builder = self.builder_of(&case.name).unwrap_or_default();
        let debug = slowed(self.builders[builder].debug_build(builds.prepared(builder).ok()?.program()?).ok()??);
        self.play_program(worker, case, debug.program()?, Recording::default()).ok()
    }

    /// The position of the builder for a case. A part that `--case` has left out has none.
    pub(super) fn builder_of(&self, case: &str) -> Option<usize> {
        self.builders.get_index_of(&ProgramKind::of(case, &self.plan, &self.scoring))
    }

    pub(super) fn play_program(
        &self,
        worker: &mut Worker,
        case: &Case,
        program: &Program,
        recording: Recording,
    ) -> Result<CaseResult> {
        let Recording { transcript, is_live, saved, overrun } = recording;
        // All builders have the same sandbox.
        let (hidden, limits) = (self.builders[0].hidden(), case.limits(program.time_factor));
        program.check_room_for(limits.memory_kib)?;
        let head = || transcript::head(case.game(), &case.name, case.seed.unwrap_or(self.plan.seed), case.deal());
        let writer = transcript.map(|output| transcript::Writer::new(output, head()));
        let dialogue = Dialogue::new(writer, is_live.then(|| case.name.clone())).saved_to(saved);
        let launch = LaunchSpec { program, hidden, limits, overrun };
        worker.play(case.name.clone(), launch, dialogue, |session| case.play(session))
    }

    /// The command that plays a case again.
    pub fn again(&self, case: &Case, contestant: &Contestant) -> String {
        self.command(self.plan.options_of(case), Some(&case.name), contestant)
    }

    /// The command that plays what these options deal, or one case of that, in this environment.
    pub(super) fn command(&self, mut dealing: Vec<String>, case: Option<&str>, contestant: &Contestant) -> String {
        let case = case.into_iter().flat_map(|name| ["--case".into(), name.into()]).collect();
        // Where the parts start different files, the teacher's choice is not for all of them.
        if let Some(main) = contestant.main.as_ref().filter(|_| self.builders.len() == 1) {
            if let Some(at) = dealing.iter().position(|word| word == "--main") {
                dealing.drain(at..at + 2);
            }
            dealing.extend(["--main".into(), main.clone()]);
        }
        let options = [dealing, self.options.clone(), case];
        escaped(format!("referee {} {}", shell::join(options.concat()), contestant.typed))
    }
}

/// What the sandbox enforces here. It warns of what it does not.
fn checked_guards(hidden: &[PathBuf]) -> Result<Vec<String>> {
    let layer = sandbox::check(hidden).context(
        "the sandbox cannot be enforced here; to go without it, leave out --sandbox or give grade --no-sandbox",
    )?;
    if let Some(warning) = layer.warning() {
        log::warn!("{warning}");
    }
    Ok(layer.guards())
}

/// Gives a debug build the time that its checks need.
pub(super) fn slowed(mut prepared: Prepared) -> Prepared {
    if let Prepared::Ready(program) = &mut prepared {
        program.time_factor *= DEBUG_TIME_FACTOR;
    }
    prepared
}
