//! `referee replay FILE`: judges a transcript again.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::output::{self, OutputOptions};
use super::problem_options::ProblemOptions;
use super::{Status, inputs, values, with_keeper};
use crate::base::error::{Context, Result, ensure};
use crate::base::text::shown_path;
use crate::diagnose::{Replay, replay};
use crate::problem::{Plan, spec};

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("jobs", |jobs| jobs.hide(true)), mut_arg("case", |case| case.hide(true)))]
pub struct Options {
    /// A transcript, from --transcript or a grade folder; an interactor's also needs its problem
    file: PathBuf,
    #[command(flatten)]
    problem: ProblemOptions,
    /// Exit with 0 only if the verdict is AC or PA and the score is at least X
    #[arg(long, value_name = "X", value_parser = values::score)]
    min_score: Option<f64>,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    ensure!(options.problem.case.is_empty(), "--case cannot be used with replay; the transcript names its case");
    let path = shown_path(&options.file);
    let file = File::open(&options.file).with_context(|| format!("cannot read {path}"))?;
    let claim = |spec: Option<&spec::Spec>| {
        options.output.claim(&mut options.output.outputs(false, |outputs| {
            outputs.reads(&options.file);
            spec.into_iter().for_each(|spec| inputs::protect(outputs, spec, &[]));
        }))
    };
    let (reporter, run) = match replay(file).context(&path)? {
        Replay::Judged(run) => (claim(None)?, *run),
        Replay::NeedsProblem(recording) => with_keeper(|| -> Result<_> {
            ensure!(
                options.problem.changes_problem() || Path::new(spec::FILE_NAME).exists(),
                "{path}: only the interactor itself can judge this case again; give --problem, or --interactor and the \
                 other options that the case was played with"
            );
            let plan = Plan::new(options.problem.spec()?, recording.seed(), |cases| cases)?;
            Ok((claim(Some(&plan.spec))?, recording.judge(plan).context(&path)?))
        })?,
    };
    let status = output::status_of(&run.submissions[0], options.min_score);
    reporter.write(&run)?;
    Ok(status)
}
