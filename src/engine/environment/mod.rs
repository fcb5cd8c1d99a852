//! What cases are played with: the plan, the sandbox and the builders. It builds one contestant, or plays one case.

mod builds;
mod contestant;
mod trial;

use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;

pub use builds::Builds;
pub use contestant::{Contestant, Owner};
use indexmap::{IndexMap, IndexSet};

use crate::base::cause::Cause;
use crate::base::error::{Context, Result};
use crate::base::fault::Fault;
use crate::base::options::Key;
use crate::base::verdict::Verdict;
use crate::build::{Builder, Prepared, Program};
use crate::games::INTERACTOR_GAME;
use crate::play::{self, Dialogue, JoinOutcome, LaunchSpec, SavedStreams, Worker, transcript};
use crate::problem::spec::keys::CONTEST;
use crate::problem::{Case, Plan};
use crate::process::{self, sandbox};
use crate::results::{CaseResult, Conditions, Explanation, Settings};
use crate::scoring::Group;

/// Multiplies the time limits of a debug build.
const DEBUG_TIME_FACTOR: f64 = 10.0;
/// `--debug` is recorded among the settings, since it changes the build and the limits.
const DEBUG: Key<bool> = Key::flag("debug", "");

pub struct Environment {
    /// Its cases, seed and limits may be changed between two uses of the engine.
    pub plan: Plan,
    pub scoring: Group,
    pub sandbox: Sandbox,
    pub build_mode: BuildMode,
    /// What the sandbox enforces on this machine.
    guards: Vec<String>,
    builders: IndexMap<ProgramKind, Builder>,
}

/// Whether contestants are built and played in the sandbox.
#[derive(Clone)]
pub enum Sandbox {
    Off,
    /// It always hides the problem's own files, and these as well.
    On {
        also_hidden: Vec<PathBuf>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum BuildMode {
    Optimised,
    /// With symbols and run-time checks, and with more time.
    Debug,
}

/// Cases of the same kind start the same file of a submission.
#[derive(PartialEq, Eq, Hash)]
struct ProgramKind {
    main: Option<String>,
    game: String,
}

/// What is recorded of one play, and how strictly its time limit is kept.
#[derive(Default)]
pub struct PlayOptions<'a> {
    /// Nothing is written to it if the contestant did not compile.
    pub transcript: Option<&'a mut dyn Write>,
    /// Gets each line of the dialogue and of the contestant's stderr as it comes.
    pub on_line: Option<&'a dyn Fn(&str)>,
    pub saved: Option<SavedStreams>,
    /// Whether the result keeps the dialogue even if it is AC.
    pub keeps_dialogue: bool,
    /// See [`LaunchSpec::overrun`].
    pub overrun: f64,
    /// See [`LaunchSpec::joining`]. It has no effect if anything above needs the bytes.
    pub joining: Option<&'a Cell<JoinOutcome>>,
}

impl Sandbox {
    /// The sandbox as the `--sandbox` flag asks for it.
    pub fn from_flag(is_given: bool) -> Self {
        if is_given { Self::On { also_hidden: Vec::new() } } else { Self::Off }
    }
}

impl ProgramKind {
    fn of(case: &str, plan: &Plan, scoring: &Group) -> Self {
        let game = scoring.group_of(case).game.as_deref().unwrap_or(plan.problem.game());
        Self { main: plan.problem.main(case).map(String::from), game: game.into() }
    }
}

impl Environment {
    /// Fails if the sandbox is asked for and cannot be enforced. From here on, interrupts are caught.
    pub fn new(plan: Plan, sandbox: Sandbox) -> Result<Self> {
        process::catch_interrupts()?;
        let common = Builder::new(&plan.spec.languages)?.including(plan.problem.included_files());
        let (guards, common) = match &sandbox {
            Sandbox::Off => (Vec::new(), common),
            Sandbox::On { also_hidden } => {
                let hidden = [also_hidden.clone(), plan.spec.paths()].concat();
                (enforced_guards(&hidden)?, common.sandboxed(hidden))
            }
        };
        let scoring = Group { contest: plan.spec.top_level().flag(&CONTEST)?, ..plan.problem.scoring() };
        let mut builders = IndexMap::new();
        let games = plan.problem.cases().into_iter().map(|case| ProgramKind::of(&case, &plan, &scoring).game);
        let games = Vec::from_iter(IndexSet::<String>::from_iter(games));
        for kind in plan.cases.iter().map(|case| ProgramKind::of(case, &plan, &scoring)) {
            builders.entry(kind).or_insert_with_key(|kind| {
                let builder = common.playing(&kind.game, games.clone(), kind.main.as_deref());
                // Contest code often reads from a file unless `ONLINE_JUDGE` is defined.
                builder.with_contest_flags(kind.game == INTERACTOR_GAME)
            });
        }
        Ok(Self { plan, scoring, sandbox, build_mode: BuildMode::Optimised, guards, builders })
    }

    pub fn with_debug_builds(mut self) -> Self {
        self.builders.values_mut().for_each(|builder| *builder = builder.with_debug_builds(true));
        Self { build_mode: BuildMode::Debug, ..self }
    }

    /// Describes this environment for a report.
    pub fn conditions(&self, mut settings: Option<Settings>) -> Conditions {
        if let Some(settings) = &mut settings {
            settings.set(&DEBUG, (self.build_mode == BuildMode::Debug).then_some("on"));
        }
        let Plan { problem, seed, .. } = &self.plan;
        let (game, seed, sandbox) = (problem.game().into(), seed.to_string(), self.guards.clone());
        Conditions { game, seed, sandbox, settings, scoring: self.scoring.clone() }
    }

    /// Whether all cases of the plan start the same file of a submission.
    pub fn starts_one_program(&self) -> bool {
        self.builders.len() == 1
    }

    /// Plays one case. If the referee fails during the play, the verdict is JE. An error means an interrupt, a program
    /// that could not be built or started, or a transcript that could not be written.
    pub fn play(&self, worker: &mut Worker, case: &Case, builds: &Builds, options: PlayOptions) -> Result<CaseResult> {
        match builds.prepared(self.builder_of(&case.name).unwrap_or_default())? {
            Prepared::Ready(program) => self.play_program(worker, case, program, options),
            Prepared::CompileError { message, output } => {
                // This replaces the streams of an earlier run, which must not be mistaken for this run's.
                options.saved.map(SavedStreams::finish).transpose()?;
                Ok(play::unplayed(case.name.clone(), Fault::new(Cause::DoesNotBuild, message), output.clone()))
            }
        }
    }

    /// Gives `None` if the language has no debug build, or if that cannot be built or played here.
    pub fn play_debug_build(&self, worker: &mut Worker, case: &Case, builds: &Builds) -> Option<CaseResult> {
        let builder = self.builder_of(&case.name).unwrap_or_default();
        let program = builds.prepared(builder).ok()?.program()?;
        let debug = with_debug_time(self.builders[builder].debug_build(program).ok()??);
        self.play_program(worker, case, debug.program()?, PlayOptions::default()).ok()
    }

    /// The position of the builder for a case. A part that `--case` has left out has none.
    fn builder_of(&self, case: &str) -> Option<usize> {
        self.builders.get_index_of(&ProgramKind::of(case, &self.plan, &self.scoring))
    }

    fn play_program(
        &self,
        worker: &mut Worker,
        case: &Case,
        program: &Program,
        options: PlayOptions,
    ) -> Result<CaseResult> {
        let PlayOptions { transcript, on_line, saved, keeps_dialogue, overrun, joining } = options;
        // All builders have the same sandbox.
        let (isolation, limits) = (self.builders[0].isolation(), case.limits(program.time_factor));
        program.check_room_for(limits.memory_kib)?;
        let head = || transcript::head(case.game(), &case.name, case.seed.unwrap_or(self.plan.seed), case.deal());
        let writer = transcript.map(|output| transcript::Writer::new(output, head()));
        let dialogue = Dialogue::default().written_to(writer).shown_by(on_line).saved_to(saved).kept(keeps_dialogue);
        let joining = joining.filter(|_| !dialogue.is_wanted());
        let launch = LaunchSpec { program, isolation, limits, overrun, joining };
        let mut result = case.play_on(worker, launch, dialogue)?;
        if let (Verdict::Tle, Some(hint), Some(explanation)) =
            (result.verdict, program.slowness_hint, &mut result.explanation)
        {
            add_hint(explanation, hint);
        }
        Ok(result)
    }
}

pub(super) fn add_hint(explanation: &mut Explanation, hint: &str) {
    explanation.hint = if explanation.hint.is_empty() { hint.into() } else { format!("{}; {hint}", explanation.hint) };
}

/// Lists what the sandbox enforces on this machine, and warns of what it does not.
fn enforced_guards(hidden: &[PathBuf]) -> Result<Vec<String>> {
    let layer = sandbox::check(hidden).context(
        "the sandbox cannot be enforced here; to go without it, leave out --sandbox or give grade --no-sandbox",
    )?;
    if let Some(warning) = layer.warning() {
        log::warn!("{warning}");
    }
    Ok(layer.guards())
}

/// Gives a debug build the time that its checks need.
fn with_debug_time(mut prepared: Prepared) -> Prepared {
    if let Prepared::Ready(program) = &mut prepared {
        program.time_factor *= DEBUG_TIME_FACTOR;
    }
    prepared
}
