//! `referee export --game G DIR`.

use std::io::Write;
use std::path::PathBuf;

use super::Status;
use super::problem_options::ProblemOptions;
use crate::error::Result;
use crate::export::{self, Judging};
use crate::problem::DEFAULT_SEED;
use crate::spec::keys::SEED;
use crate::text::{counted, escaped, shown_path};

/// The options of a run that a package has no place for.
const UNUSED: [&str; 8] =
    ["jobs", "languages", "wall-limit", "interactor", "convention", "tests", "checker", "minimize"];

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_args = refuse_unused)]
pub struct Options {
    /// A new or empty folder; judges want its name to be of a-z and 0-9
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make a scoring problem, which accepts PA with its score, in place of one that accepts only AC
    #[arg(long)]
    scoring: bool,
    #[command(flatten)]
    problem: ProblemOptions,
}

fn refuse_unused(option: clap::Arg) -> clap::Arg {
    if UNUSED.contains(&option.get_id().as_str()) { option.hide(true).conflicts_with("folder") } else { option }
}

pub fn run(Options { folder, scoring, problem }: &Options) -> Result<Status> {
    let environment = problem.environment(DEFAULT_SEED, None, |cases| cases)?;
    let judging = if *scoring { Judging::Scoring } else { Judging::PassFail };
    let time_limit = export::write(&environment, judging, folder)?;

    let part = |name| escaped(shell_words::quote(&folder.join(name).to_string_lossy()).as_bytes());
    let mut output = std::io::stdout().lock();
    let cases = counted(environment.plan.cases.len(), "secret case");
    writeln!(
        output,
        "Wrote {}: a sample and {cases}, for a time limit of {time_limit:?}. Try it:",
        shown_path(folder)
    )?;
    writeln!(
        output,
        "  referee --interactor {} --convention kattis --tests {} --time-limit {}s {}",
        part(export::OUTPUT_VALIDATOR),
        part("data"),
        time_limit.as_secs_f64(),
        part(export::ACCEPTED)
    )?;
    if environment.plan.spec.top_level().given(&SEED).is_none() {
        writeln!(
            output,
            "Anyone can deal the cases of the default seed. For a contest, give a --seed that is hard to guess."
        )?;
    }
    Ok(Status::Passed)
}
