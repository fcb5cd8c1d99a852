//! `referee grade`: every submission in a folder or a download.

use std::path::PathBuf;

use super::output::{self, OutputOptions, Reporter};
use super::problem_options::ProblemOptions;
use super::{Status, inputs};
use crate::base::error::{Result, ensure};
use crate::base::files::resolved;
use crate::base::text::shown_path;
use crate::course::download::{Class, CourseSystem};
use crate::course::grading::{Grading, Regrade};
use crate::engine::Sandbox;
use crate::problem::Plan;
use crate::results::grade_folder::{self, Shard};
use crate::results::{Document, comparison};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// A folder with a source file, a folder or an executable for each submission; or a course system's zip
    folder: PathBuf,
    /// How uploads are named: canvas, moodle, blackboard or plain [default: detected]
    #[arg(long, value_name = "SYSTEM")]
    from: Option<CourseSystem>,
    /// The grade folder, which stores the results; running the same command again resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Score each case as a share of the best that any entrant made on it, and rank equal totals by time
    #[arg(long)]
    contest: bool,
    /// Grade only shard I of N, counted from 1; `referee report` merges the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play again a submission by its name or id, those that `failed` a case, or `all`; only `all` accepts new settings
    #[arg(long, value_name = "WHICH")]
    regrade: Vec<String>,
    /// Drop the submissions that are in the grade folder, but no longer in the input
    #[arg(long)]
    prune: bool,
    /// Take this student's upload from the input, even if a newer one has been graded
    #[arg(long, value_name = "NAME")]
    revert: Vec<String>,
    /// Run submissions outside the sandbox, with all your rights
    #[arg(long)]
    no_sandbox: bool,
    /// Run submissions in the sandbox, which is the default
    #[arg(long = "sandbox", conflicts_with = "no_sandbox")]
    _sandbox: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    let grading = Grading {
        input: &options.folder,
        out: &options.out,
        shard: options.shard,
        regrade: options.regrade.iter().map(|word| Regrade::new(word)).collect(),
        prunes: options.prune,
        reverted: &options.revert,
        jobs: options.problem.jobs(),
        is_our_output: output::is_our_output,
    };
    let mut class = Class::read(&options.folder, options.from, &options.out)?;
    let sandbox = if options.no_sandbox { Sandbox::Off } else { Sandbox::On { also_hidden: grading.students_files() } };
    let mut environment = options.problem.environment(grading.default_seed()?, sandbox)?;
    environment.scoring.contest |= options.contest;
    ensure!(
        !(environment.scoring.contest && environment.scoring.is_package()),
        "--contest cannot be used with a package, whose own rules give the score"
    );
    grading.prepare(&mut class, &environment.plan)?;
    let reporter = options.claim_outputs(&environment.plan)?;
    let document = grading.grade(class, &mut environment)?;
    reporter.write(&document)?;
    Ok(warn_about(&document))
}

impl Options {
    /// Refuses outputs that would harm the class, the problem or the grade folder.
    fn claim_outputs(&self, plan: &Plan) -> Result<Reporter> {
        let mut outputs = self.output.outputs(true, |outputs| inputs::protect(outputs, &plan.spec, &[]));
        outputs.forbid_writes_in(&self.folder, "the class");
        outputs.check_folder(&self.out)?;
        let (input, out) = (shown_path(&self.folder), shown_path(&self.out));
        ensure!(
            !grade_folder::is_own_part(&resolved(&self.out), &resolved(&self.folder)),
            "{input} is where {out} keeps its own files; move the class out of it, or give the download again: \
             what you have changed under uploads is kept, and is graded"
        );
        grade_folder::protect(&self.out, &mut outputs);
        self.output.claim(&mut outputs)
    }
}

/// Warns of what a teacher must know before using the marks, and returns the exit status.
fn warn_about(class: &Document) -> Status {
    if let Some(margin) = comparison::luck_margin(class) {
        let cause = match margin {
            f64::INFINITY => "one case cannot tell luck from skill".into(),
            _ => format!("luck moves a mark by about {margin:.1} either way"),
        };
        log::warn!("the cases are too few to separate this class: {cause}; give more cases or rounds");
    }
    let mut status = Status::Passed;
    for submission in class.submissions.iter().filter(|each| each.is_unjudged() && each.score.is_none()) {
        let cause = submission.first_unjudged().map(|case| &case.message).or(submission.grader_failure.as_ref());
        let (name, cause) = (&submission.name, cause.map_or("", String::as_str));
        log::error!("{name} has no valid score until this is fixed and grade is run again: {cause}");
        status = Status::RefereeFailed;
    }
    status
}
