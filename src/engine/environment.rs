//! All that cases are played with: the plan, the sandbox, and what builds the contestants.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::error::{Context, Error, OrMachine, Result};
use crate::problem::{Case, Plan};
use crate::process::{self, EarlyKeeper, sandbox};
use crate::program::{Builder, Prepared};
use crate::results::{CaseResult, Conditions, Settings};
use crate::session::{self, Dialogue, LaunchSpec, Worker};
use crate::text::{escaped, shown_path};
use crate::transcript;
use crate::verdict::{Fault, Verdict};

pub struct Environment {
    pub plan: Plan,
    /// What the sandbox enforces; empty without one.
    pub guards: Vec<String>,
    /// One for each `main` that the cases name.
    builders: IndexMap<Option<String>, Builder>,
    /// The options that a command needs, beside the plan's, to play a case in the same way.
    options: Vec<String>,
    _keeper: EarlyKeeper,
}

/// A program to be judged.
#[derive(Clone)]
pub struct Contestant {
    pub name: String,
    /// PROGRAM and its arguments.
    pub command: Vec<OsString>,
    /// How the user names it, quoted for a shell.
    pub typed: String,
}

/// A contestant's program for each of the environment's builders, or why there is none.
pub struct Builds(Vec<Result<Prepared>>);

/// How a case is followed while it is played.
#[derive(Default)]
pub struct Recording<'a> {
    /// Stays empty for a contestant that did not compile.
    pub transcript: Option<&'a mut dyn Write>,
    pub is_live: bool,
    /// See [`LaunchSpec::overrun`].
    pub overrun: f64,
}

impl Contestant {
    /// It is named after its last word that is a file, or else its first.
    pub fn new(command: Vec<OsString>) -> Self {
        let file = command.iter().map(Path::new).rfind(|path| path.is_file()).unwrap_or(Path::new(&command[0]));
        let name = shown_path(file.file_stem().map_or(file, Path::new));
        let separator = command[0].as_encoded_bytes().starts_with(b"-").then_some("--".into());
        let typed = shell_words::join(separator.into_iter().chain(command.iter().map(|word| word.to_string_lossy())));
        Self { name, command, typed }
    }

    pub fn reference() -> Result<Self> {
        let program = std::env::current_exe().or_machine("cannot find the referee's own program")?;
        Ok(Self {
            name: "reference".into(),
            command: vec![program.into(), "contestant".into()],
            typed: "--reference".into(),
        })
    }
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
        let guards = hidden.as_ref().map(|_| sandbox::check()).transpose().context(
            "the sandbox cannot be enforced here; to go without it, leave out --sandbox or give grade --no-sandbox",
        )?;
        let languages = languages.into_iter().flat_map(|path| ["--languages".into(), path.to_string_lossy().into()]);
        let options = languages.chain(hidden.as_ref().map(|_| "--sandbox".into())).collect();

        let hidden = hidden.map(|hidden| [hidden, plan.spec.paths()].concat());
        let mut builders = IndexMap::new();
        for main in plan.cases.iter().map(|case| plan.problem.main(case).map(String::from)) {
            if !builders.contains_key(&main) {
                builders.insert(main.clone(), Builder::new(&plan.spec.languages, main, hidden.clone())?);
            }
        }
        Ok(Self { plan, guards: guards.unwrap_or_default(), builders, options, _keeper })
    }

    pub fn conditions(&self, settings: Option<Settings>) -> Conditions {
        let Plan { problem, seed, .. } = &self.plan;
        let (game, seed, sandbox) = (problem.game().into(), seed.to_string(), self.guards.clone());
        Conditions { game, seed, sandbox, settings, scoring: problem.scoring() }
    }

    /// Builds it if it is source. An error shows when a case needs that program.
    pub fn build(&self, contestant: &Contestant) -> Builds {
        Builds(self.builders.values().map(|builder| builder.prepare(&contestant.command)).collect())
    }

    /// A failure of the referee in play is the verdict JE. An error is an interrupt, a program that could not be built
    /// or started, or a transcript that cannot be written.
    pub fn play(&self, worker: &mut Worker, case: &Case, builds: &Builds, recording: Recording) -> Result<CaseResult> {
        let main = self.plan.problem.main(&case.name).map(String::from);
        let place = self.builders.get_index_of(&main).unwrap_or_default();
        let program = match builds.0[place].as_ref().map_err(Clone::clone)? {
            Prepared::Ready(program) => program,
            Prepared::CompileError { message, output } => {
                return Ok(session::unplayed(case.name.clone(), Fault::new(Verdict::Ce, message, ""), output.clone()));
            }
        };
        let Recording { transcript, is_live, overrun } = recording;
        let head = || transcript::head(case.game(), &case.name, case.seed.unwrap_or(self.plan.seed), case.deal());
        let writer = transcript.map(|output| transcript::Writer::new(output, head()));
        let dialogue = Dialogue::new(writer, is_live.then(|| case.name.clone()));
        let (hidden, limits) = (self.builders[place].hidden(), case.limits(program.time_factor));
        let launch = LaunchSpec { program, hidden, limits, overrun };
        worker.play(case.name.clone(), launch, dialogue, |session| case.play(session))
    }

    /// The command that plays a case again.
    pub fn again(&self, case: &Case, contestant: &Contestant) -> String {
        let options = [self.plan.options_of(case), self.options.clone(), vec!["--case".into(), case.name.clone()]];
        escaped(format!("referee {} {}", shell_words::join(options.concat()), contestant.typed))
    }
}

impl Builds {
    pub fn first_error(&self) -> Option<&Error> {
        self.0.iter().find_map(|build| build.as_ref().err())
    }
}
