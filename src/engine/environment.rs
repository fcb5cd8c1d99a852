//! All that cases are played with: the plan, the sandbox, and what builds the contestants.

use std::cell::RefCell;
use std::io::{BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use tempfile::SpooledTempFile;

use super::{Contestant, OVERRUN, TRANSCRIPT_IN_MEMORY, first_moves};
use crate::base::error::{Context, Error, OrMachine, Result};
use crate::base::options::Key;
use crate::base::text::escaped;
use crate::base::verdict::{Fault, Verdict};
use crate::build::{Builder, Chosen, Prepared, Program};
use crate::play::transcript;
use crate::play::{self, Dialogue, LaunchSpec, SavedStreams, Worker};
use crate::problem::{Case, Plan};
use crate::process::{self, EarlyKeeper, sandbox, shell};
use crate::results::{CaseResult, Conditions, EntryPoint, Group, Settings};

/// Multiplies the time limits of a debug build.
const DEBUG_TIME_FACTOR: f64 = 10.0;
/// A setting, since it changes the build and the limits.
const DEBUG: Key<bool> = Key::flag("debug", "");

pub struct Environment {
    pub plan: Plan,
    /// What the sandbox enforces; empty without one.
    pub guards: Vec<String>,
    builders: IndexMap<ProgramKind, Builder>,
    pub scoring: Group,
    /// The options that a command needs, beside the plan's, to play a case in the same way.
    options: Vec<String>,
    /// Whether every case is played on the debug build.
    is_debug: bool,
    _keeper: EarlyKeeper,
}

/// Cases that agree in this start the same file of a submission.
#[derive(PartialEq, Eq, Hash)]
struct ProgramKind {
    main: Option<String>,
    game: String,
}

impl ProgramKind {
    fn of(case: &str, plan: &Plan, scoring: &Group) -> Self {
        let game = scoring.group_of(case).game.as_deref().unwrap_or(plan.problem.game());
        Self { main: plan.problem.main(case).map(String::from), game: game.into() }
    }
}

/// A contestant's program for each of the environment's builders, or why there is none.
pub struct Builds(Vec<Result<Chosen>>);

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
        let common = Builder::new(&plan.spec.languages, hidden)?.adding(plan.problem.additions());
        for kind in plan.cases.iter().map(|case| ProgramKind::of(case, &plan, &scoring)) {
            builders.entry(kind).or_insert_with_key(|kind| common.playing(&kind.game, kind.main.as_deref()));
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

    /// Builds it if it is source. An error shows when a case needs that program.
    pub fn build(&self, contestant: &Contestant) -> Builds {
        let worker = RefCell::new(Worker::default());
        let build = |(kind, builder): (&ProgramKind, &Builder)| {
            let speaks = |program: &Program| self.speaks(&mut worker.borrow_mut(), kind, builder, program);
            let fingerprint = contestant.fingerprint.clone().transpose()?;
            let mut chosen = builder.choose(&contestant.command, fingerprint.as_deref(), &speaks)?;
            if let (Prepared::Ready(program), true) = (&chosen.prepared, self.is_debug) {
                // A program that was chosen by trial has only its usual build so far.
                chosen.prepared = slowed(builder.debug_build(program)?.unwrap_or(chosen.prepared));
            }
            Ok(chosen)
        };
        Builds(self.builders.iter().map(build).collect())
    }

    /// Tries a program on the problem's first case of its kind, so that `--case` does not change which file is chosen.
    fn speaks(&self, worker: &mut Worker, kind: &ProgramKind, builder: &Builder, program: &Program) -> Result<bool> {
        let Plan { problem, cases, .. } = &self.plan;
        let mut names = problem.cases().into_iter().chain(cases.iter().cloned());
        let first = names.find(|case| ProgramKind::of(case, &self.plan, &self.scoring) == *kind);
        let case = problem.case(&first.expect("each kind is that of a case"));
        let mut transcript = SpooledTempFile::new(TRANSCRIPT_IN_MEMORY);
        let recording = Recording { transcript: Some(&mut transcript), overrun: OVERRUN, ..Recording::default() };
        match self.play_program(worker, &case, builder, program, recording) {
            Err(Error::Program(_)) => Ok(false),
            Ok(result) if result.verdict == Verdict::Je => Err(Error::Machine(result.message)),
            result => {
                let is_scored = result?.verdict.is_scored();
                let is_game = case.deal().is_some();
                let answered =
                    transcript.rewind().and_then(|()| first_moves::was_answered(BufReader::new(transcript), is_game));
                // A game of one round scores a program that exits without a word.
                Ok(answered.or_machine("cannot read a transcript back")? || (is_scored && !is_game))
            }
        }
    }

    /// A failure of the referee in play is the verdict JE. An error is an interrupt, a program that could not be built
    /// or started, or a transcript that cannot be written.
    pub fn play(&self, worker: &mut Worker, case: &Case, builds: &Builds, recording: Recording) -> Result<CaseResult> {
        let place = self.builder_index(case);
        match &builds.0[place].as_ref().map_err(Clone::clone)?.prepared {
            Prepared::Ready(program) => self.play_program(worker, case, &self.builders[place], program, recording),
            Prepared::CompileError { message, output } => {
                // The streams of an earlier run must not pass for this one's.
                recording.saved.map(SavedStreams::finish).transpose()?;
                Ok(play::unplayed(case.name.clone(), Fault::new(Verdict::Ce, message, ""), output.clone()))
            }
        }
    }

    /// `None` if there is no debug build, or it cannot be built or played here.
    pub(super) fn play_debug_build(&self, worker: &mut Worker, case: &Case, builds: &Builds) -> Option<CaseResult> {
        let place = self.builder_index(case);
        let builder = &self.builders[place];
        let Prepared::Ready(program) = &builds.0[place].as_ref().ok()?.prepared else { return None };
        let Prepared::Ready(debug) = slowed(builder.debug_build(program).ok()??) else { return None };
        self.play_program(worker, case, builder, &debug, Recording::default()).ok()
    }

    fn builder_index(&self, case: &Case) -> usize {
        self.builders.get_index_of(&ProgramKind::of(&case.name, &self.plan, &self.scoring)).unwrap_or_default()
    }

    fn play_program(
        &self,
        worker: &mut Worker,
        case: &Case,
        builder: &Builder,
        program: &Program,
        recording: Recording,
    ) -> Result<CaseResult> {
        let Recording { transcript, is_live, saved, overrun } = recording;
        let head = || transcript::head(case.game(), &case.name, case.seed.unwrap_or(self.plan.seed), case.deal());
        let writer = transcript.map(|output| transcript::Writer::new(output, head()));
        let dialogue = Dialogue::new(writer, is_live.then(|| case.name.clone())).saved_to(saved);
        let (hidden, limits) = (builder.hidden(), case.limits(program.time_factor));
        let launch = LaunchSpec { program, hidden, limits, overrun };
        worker.play(case.name.clone(), launch, dialogue, |session| case.play(session))
    }

    /// The command that plays a case again.
    pub fn again(&self, case: &Case, contestant: &Contestant) -> String {
        self.command(self.plan.options_of(case), Some(&case.name), contestant)
    }

    /// The command that plays what these options deal, or one case of that, in this environment.
    pub(super) fn command(&self, dealing: Vec<String>, case: Option<&str>, contestant: &Contestant) -> String {
        let case = case.into_iter().flat_map(|name| ["--case".into(), name.into()]).collect();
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
        let _ = writeln!(std::io::stderr(), "warning: {warning}");
    }
    Ok(layer.guards())
}

fn slowed(mut prepared: Prepared) -> Prepared {
    if let Prepared::Ready(program) = &mut prepared {
        program.time_factor *= DEBUG_TIME_FACTOR;
    }
    prepared
}

impl Builds {
    pub fn entry(&self) -> Option<EntryPoint> {
        let listed = |field: fn(&Chosen) -> &str| {
            Vec::from_iter(IndexSet::<&str>::from_iter(self.0.iter().flatten().map(field))).join(", ")
        };
        let entry =
            EntryPoint { file: listed(|it| &it.entry), language: listed(|it| &it.language), ..EntryPoint::default() };
        self.0.iter().any(Result::is_ok).then_some(entry)
    }

    pub(super) fn source_folders(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().flatten().filter_map(|chosen| match &chosen.prepared {
            Prepared::Ready(program) => program.source_folder.as_deref(),
            Prepared::CompileError { .. } => None,
        })
    }

    pub fn first_error(&self) -> Option<&Error> {
        self.0.iter().find_map(|build| build.as_ref().err())
    }
}
