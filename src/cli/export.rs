//! `referee export`: a problem for another judge, or for students.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::problem_options::ProblemOptions;
use super::{Status, inputs};
use crate::base::chance;
use crate::base::error::{Result, ensure};
use crate::base::outputs::Outputs;
use crate::base::text::{counted, escaped, shown_path};
use crate::course::{gradescope, handout};
use crate::engine::{Environment, Sandbox};
use crate::export::folder::NewFolder;
use crate::export::kattis::{self, ContestSystem, Judging};
use crate::export::portability_warning;
use crate::problem::spec::keys::{GAME, SEED, WALL_LIMIT};
use crate::process::shell;

/// The options of a run that `export` refuses. A package cannot hold them, and the other formats read them from
/// `referee.toml`.
const UNUSED: [&str; 6] = ["jobs", "interactor", "convention", "tests", "checker", "minimize"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A problem package for Kattis; without --scoring, DOMjudge takes it too
    Kattis,
    /// A problem package for DOMjudge
    Domjudge,
    /// For students: the public parts, a statement, and skeletons or the judge
    Handout,
    /// The zip of an autograder
    Gradescope,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_args = refuse_unused)]
pub struct Options {
    /// A new or empty folder; Kattis wants its name to be of a-z and 0-9
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to write
    #[arg(long, default_value = "kattis")]
    format: Format,
    /// Make a package that accepts PA with its score, in place of one that accepts only AC
    #[arg(long)]
    scoring: bool,
    #[command(flatten)]
    problem: ProblemOptions,
}

/// Hides an option of [`UNUSED`], and makes it conflict with DIR. As DIR is required, clap then always refuses it.
fn refuse_unused(option: clap::Arg) -> clap::Arg {
    if UNUSED.contains(&option.get_id().as_str()) { option.hide(true).conflicts_with("folder") } else { option }
}

pub fn run(options: &Options) -> Result<Status> {
    ensure!(options.problem.spec()?.package.is_none(), "a package cannot be exported; give a game or a referee.toml");
    // The seed is fresh, because anyone could deal the secret cases from the default one.
    let environment = options.problem.environment(chance::fresh_seed()?, Sandbox::Off)?;
    NewFolder::ensure_unused(&options.folder)?;
    let mut outputs = Outputs::new(false);
    inputs::protect(&mut outputs, &environment.plan.spec, &[]);
    outputs.check_folder(&options.folder)?;
    if !matches!(options.format, Format::Kattis | Format::Domjudge) {
        ensure!(!options.scoring, "--scoring goes with --format kattis or domjudge");
        ensure!(
            environment.plan.cases == environment.plan.problem.cases(),
            "--case goes with --format kattis or domjudge"
        );
    }
    let lines = match options.format {
        Format::Kattis | Format::Domjudge => write_package(&environment, options)?,
        Format::Handout => write_handout(&environment, &options.folder)?,
        Format::Gradescope => write_autograder(&environment, &options.folder)?,
    };
    if let Some(warning) = portability_warning().filter(|_| options.format != Format::Handout) {
        log::warn!("{warning}");
    }
    writeln!(std::io::stdout(), "{}", lines.join("\n"))?;
    Ok(Status::Passed)
}

/// Writes a package, and returns the lines that tell the user what to do next.
fn write_package(environment: &Environment, options: &Options) -> Result<Vec<String>> {
    let Options { folder, format, scoring, problem } = options;
    let plan = &environment.plan;
    ensure!(
        plan.spec.resolved()?.iter().all(|part| part.given(&GAME).is_some()),
        "only a built-in game can be exported as a package; a game of your own takes --format handout or gradescope"
    );
    ensure!(problem.languages.path.is_none(), "--languages cannot be used with --format kattis or domjudge");
    ensure!(
        plan.spec.command_line.given(&WALL_LIMIT).is_none(),
        "--wall-limit cannot be used with --format kattis or domjudge"
    );
    let judging = if *scoring { Judging::Scoring } else { Judging::PassFail };
    let system = if *format == Format::Domjudge { ContestSystem::Domjudge } else { ContestSystem::Kattis };
    let time_limit = kattis::write(environment, judging, system, folder)?;

    let cases = counted(plan.cases.len(), "secret case");
    let mut lines = vec![
        format!("Wrote {}: a sample and {cases}, for a time limit of {time_limit:?}. Try it:", shown_path(folder)),
        format!("  referee verify {}", escaped(shell::quote(&folder.to_string_lossy()).as_bytes())),
    ];
    if *scoring && system == ContestSystem::Kattis {
        lines.push("It is for Kattis only. For DOMjudge, add --format domjudge.".into());
    }
    if plan.spec.top_level().given(&SEED).is_none() {
        lines.push(format!("To deal the same cases again, give --seed {}. Keep it secret.", plan.seed));
    }
    Ok(lines)
}

fn write_handout(environment: &Environment, folder: &Path) -> Result<Vec<String>> {
    let judge_files = handout::write(environment, folder)?;
    let mut lines = vec![format!("Wrote {}, for the students. Its README.md is the statement.", shown_path(folder))];
    if !judge_files.is_empty() {
        lines.push("It holds the judge, so students can read how it works. These files were copied:".into());
        lines.extend(judge_files.iter().map(|name| format!("  {}", escaped(name))));
    }
    Ok(lines)
}

fn write_autograder(Environment { plan, .. }: &Environment, folder: &Path) -> Result<Vec<String>> {
    gradescope::write(plan, folder)?;
    let zip = shown_path(&folder.join(gradescope::ZIP_NAME));
    let mut lines = vec![format!("Wrote {zip}, to upload as the autograder. Each upload gets new cases.")];
    if plan.spec.resolved()?.iter().any(|part| part.given(&SEED).is_some()) {
        lines.push("The seed was left out, as students could build the answers to its cases into an upload.".into());
    }
    if plan.problem.scoring().groups.iter().any(|part| part.hidden) {
        lines.push("It holds the hidden parts, so keep it from students.".into());
    }
    Ok(lines)
}
