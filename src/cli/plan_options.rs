//! The options of every command that judges programs: the problem, its cases and its limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::game_options::GameOptions;
use super::values;
use super::venue::Venue;
use crate::error::{Context, Result, bail, ensure};
use crate::games::{GAMES, Game};
use crate::process::{self, EarlyKeeper, sandbox};
use crate::program::{Builder, LanguageTable, Prepared, Program};
use crate::run::{LimitOptions, OutsideProblem, Plan, Source};
use crate::session::{Convention, Judges};
use crate::text::{self, shown_path};
use crate::{choice, units};

pub const DEFAULT_SEED: u64 = 1;
const DEFAULT_MEMORY_KIB: u64 = 512 << 10;
const MAX_CASES: usize = 1_000_000;
const MAX_JOBS: usize = 256;
const OUTSIDE: &str = "Someone else's problem";

#[derive(Args)]
#[group(skip)]
pub struct PlanOptions {
    /// The game to referee
    #[arg(long, value_parser = values::game(), required_unless_present = "interactor")]
    pub game: Option<&'static dyn Game>,
    /// Cases played at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = values::count_up_to(MAX_JOBS))]
    pub jobs: Option<usize>,
    /// A TOML file that extends or overrides the table of languages
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,

    /// A seed always deals the same cases [default: 1; a fresh one for grade]
    #[arg(long, value_name = "N", help_heading = "Cases")]
    pub seed: Option<u64>,
    /// The number of cases; past the default ones, their shapes repeat with new deals
    #[arg(long, value_name = "N", value_parser = values::count_up_to(MAX_CASES), help_heading = "Cases")]
    pub cases: Option<usize>,
    /// Play only this case
    #[arg(long, value_name = "NAME", help_heading = "Cases")]
    pub case: Option<String>,
    /// The rejected guesses allowed in a round [default: 1000, and in the word game the words too]
    #[arg(long, value_name = "N", help_heading = "Cases")]
    max_misses: Option<u64>,

    #[arg(long, value_name = "TIME", value_parser = units::time, help = time_limit_help(), help_heading = "Limits")]
    time_limit: Option<Duration>,
    /// Wall time for a case [default: 3 x the CPU limit + 2s]
    #[arg(long, value_name = "TIME", value_parser = units::time, help_heading = "Limits")]
    wall_limit: Option<Duration>,
    /// Resident memory [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = units::memory, help_heading = "Limits")]
    memory_limit: Option<u64>,

    #[command(flatten)]
    dealing: GameOptions,

    /// Its interactor: an executable, a source file or a folder
    #[arg(long, value_name = "PROG", requires_all = ["convention", "tests"], help_heading = OUTSIDE)]
    #[arg(conflicts_with_all = ["game", "rounds", "dict", "max_misses"])]
    pub interactor: Option<PathBuf>,
    /// How the interactor is called and how it answers
    #[arg(long, value_name = "NAME", conflicts_with = "game", help_heading = OUTSIDE)]
    convention: Option<Convention>,
    /// The folder of its *.in and *.ans files
    #[arg(long, value_name = "DIR", conflicts_with = "game", help_heading = OUTSIDE)]
    pub tests: Option<PathBuf>,
    /// A testlib checker, run on the interactor's output
    #[arg(long, value_name = "PROG", conflicts_with = "game", help_heading = OUTSIDE)]
    pub checker: Option<PathBuf>,
}

fn time_limit_help() -> String {
    let games: Vec<_> = GAMES.iter().map(|game| format!("{:?} for {}", game.time_limit(), game.name())).collect();
    format!("CPU time for a case, such as 1.5s [default: per 20 rounds, {}; 2s with an interactor]", games.join(", "))
}

impl PlanOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Loads and checks all input, and from then on catches interrupts. `hidden` turns the sandbox on, and names what
    /// it hides beside the problem's own files. `default_cases` maps the problem's number of cases to the command's.
    pub fn venue(
        &self,
        seed: u64,
        hidden: Option<Vec<PathBuf>>,
        default_cases: impl FnOnce(usize) -> usize,
    ) -> Result<Venue> {
        let _keeper = EarlyKeeper::fork();
        let (source, count) = match self.game {
            Some(game) => {
                let dealer = self.dealing.dealer(game, false)?;
                let count = self.cases.unwrap_or_else(|| default_cases(dealer.default_cases()));
                process::catch_interrupts()?;
                (Source::Game { game, dealer, max_misses: self.max_misses }, count)
            }
            None => {
                process::catch_interrupts()?;
                let problem = self.outside_problem()?;
                let count = self.cases.unwrap_or(usize::MAX).min(problem.tests.len());
                (Source::Outside(problem), count)
            }
        };
        let sandbox = hidden.as_ref().map(|_| sandbox::check()).transpose();
        let sandbox = sandbox.context(
            "the sandbox cannot be enforced here; to go without it, leave out --sandbox or give grade --no-sandbox",
        )?;
        let limits = LimitOptions {
            cpu: self.time_limit,
            wall: self.wall_limit,
            memory_kib: self.memory_limit.unwrap_or(DEFAULT_MEMORY_KIB),
        };
        let options = shell_words::join(self.words(seed, hidden.is_some()));
        let mut plan = Plan { source, seed, cases: 0..count, limits, sandbox: sandbox.unwrap_or_default(), options };
        if let Some(name) = &self.case {
            // The command that a failure shows leaves `--cases` out, so a game deals any case that is asked for.
            let reach = if self.game.is_some() && self.cases.is_none() { MAX_CASES } else { count };
            let index = (0..reach).find(|&index| plan.case_name(index) == *name);
            let index = index.with_context(|| {
                format!(
                    "there is no case \"{}\": they run from {} to {}",
                    text::excerpt(name),
                    plan.case_name(0),
                    plan.case_name(count - 1)
                )
            })?;
            plan.cases = index..index + 1;
        }
        let hidden = hidden.map(|hidden| {
            hidden
                .into_iter()
                .chain([&self.tests, &self.interactor, &self.checker].into_iter().flatten().cloned())
                .collect()
        });
        Ok(Venue { plan, builder: Builder::new(&self.language_table()?, None, hidden)?, _keeper })
    }

    fn language_table(&self) -> Result<LanguageTable> {
        Ok(self.languages.as_deref().map(LanguageTable::read).transpose()?.unwrap_or_default())
    }

    fn outside_problem(&self) -> Result<OutsideProblem> {
        self.dealing.refuse_others(None)?;
        let (Some(interactor), Some(convention), Some(tests)) = (&self.interactor, self.convention, &self.tests) else {
            bail!("give --game, or --interactor with --convention and --tests");
        };
        ensure!(
            self.checker.is_none() || convention == Convention::Testlib,
            "--checker goes with --convention testlib"
        );
        let tests = OutsideProblem::tests_in(tests)?;
        let builder = Builder::new(&self.language_table()?, None, None)?;
        let build = |path: &Path| -> Result<Program> {
            match builder.prepare(&[OutsideProblem::entry_point(path)?.into()])? {
                Prepared::Ready(program) => Ok(program),
                Prepared::CompileError { message, output } => {
                    bail!("{}: {message}\n{}", shown_path(path), output.join("\n"))
                }
            }
        };
        Ok(OutsideProblem {
            tests,
            judges: Judges {
                convention,
                interactor: build(interactor)?,
                checker: self.checker.as_deref().map(build).transpose()?,
            },
        })
    }

    /// The options that play a case again in the same way.
    fn words(&self, seed: u64, is_sandboxed: bool) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
        let time = |time: Option<Duration>| time.map(|time| format!("{}s", time.as_secs_f64()));
        let options = [
            ("--game", self.game.map(|game| game.name().into())),
            ("--seed", self.game.map(|_| seed.to_string())),
            ("--interactor", path(&self.interactor)),
            ("--convention", self.convention.as_ref().map(choice::name)),
            ("--tests", path(&self.tests)),
            ("--checker", path(&self.checker)),
            ("--max-misses", self.max_misses.map(|misses| misses.to_string())),
            ("--time-limit", time(self.time_limit)),
            ("--wall-limit", time(self.wall_limit)),
            ("--memory-limit", self.memory_limit.map(|kib| format!("{}M", kib as f64 / 1024.0))),
            ("--languages", path(&self.languages)),
        ];
        let given = options.into_iter().filter_map(|(option, value)| Some([option.into(), value?])).flatten();
        given
            .chain(self.game.map(|game| self.dealing.words(game)).unwrap_or_default())
            .chain(is_sandboxed.then(|| "--sandbox".into()))
            .collect()
    }
}
