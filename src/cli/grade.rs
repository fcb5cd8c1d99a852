//! `referee grade`: every submission in a folder.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Status;
use super::output::OutputOptions;
use super::plan_options::PlanOptions;
use crate::error::{Context, Error, Result, ensure};
use crate::results::{ClassResult, Document, first_unjudged};
use crate::run::Grader;
use crate::run::store::{self, Enrolled, Manifest, Settings, Shard, Store};
use crate::text::{counted, escaped, shown_path};
use crate::{chance, program};

const MAX_RESULTS: usize = 1_000_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Holds a source file, a folder or an executable for each submission
    folder: PathBuf,
    /// Where results are stored; the same command carries on from there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Grade only part I of N, counted from 1; `referee report` merges the parts
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Give submissions all your rights
    #[arg(long)]
    no_sandbox: bool,
    /// The default here
    #[arg(long = "sandbox", conflicts_with = "no_sandbox")]
    _sandbox: bool,
    #[command(flatten)]
    plan: PlanOptions,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    let mut submissions = program::submissions(&options.folder)?;
    let out = options.out.canonicalize().ok();
    submissions.retain(|submission| out.is_none() || submission.path.canonicalize().ok() != out);
    ensure!(!submissions.is_empty(), "{} holds no submissions", shown_path(&options.folder));

    let hidden = (!options.no_sandbox).then(|| vec![options.folder.clone(), options.out.clone()]);
    let venue = options.plan.venue(seed(options)?, hidden, |cases| cases)?;
    ensure!(
        submissions.len() * venue.plan.cases.len() <= MAX_RESULTS,
        "submissions x cases is over the limit of {MAX_RESULTS}"
    );
    let judges: Vec<&Path> = options.plan.interactor.iter().chain(&options.plan.checker).map(Path::new).collect();
    let enrol = |submission: &program::Submission| Enrolled {
        name: submission.name.clone(),
        // Building it will fail too, and say why.
        fingerprint: program::fingerprint(&submission.path).unwrap_or_default(),
    };
    let manifest = Manifest {
        format: store::FORMAT,
        settings: Settings::new(&venue.plan, &judges, options.plan.languages.as_deref())?,
        shard: options.shard,
        sandbox: venue.plan.sandbox.clone(),
        submissions: submissions.iter().map(enrol).collect(),
    };
    let store = Store::open(&options.out, &manifest)?;
    options.output.check()?;

    let paths: Vec<&Path> = submissions.iter().map(|submission| submission.path.as_path()).collect();
    let grader = Grader { plan: &venue.plan, builder: &venue.builder, store: &store, jobs: options.plan.jobs() };
    let (class, played) = grader.grade(&manifest, &paths).inspect_err(|error| {
        if matches!(error, Error::Interrupted) {
            note("interrupted; finished cases are kept, and the same command carries on");
        }
    })?;
    let kept = class.submissions.len() * venue.plan.cases.len() - played;
    if kept > 0 {
        note(&format!("{} played, {kept} kept from before", counted(played, "case")));
    }
    let unjudged = unjudged(&class);
    options.output.write(&Document::Class(class))?;
    unjudged.iter().for_each(|line| note(line));
    Ok(if unjudged.is_empty() { Status::Passed } else { Status::RefereeFailed })
}

fn seed(options: &Options) -> Result<u64> {
    match (options.plan.seed, Store::manifest(&options.out)?) {
        (Some(seed), _) => Ok(seed),
        (None, Some(earlier)) => earlier
            .settings
            .seed
            .parse()
            .ok()
            .with_context(|| format!("{}: its seed is damaged", shown_path(&options.out))),
        (None, None) => chance::fresh_seed(),
    }
}

/// A line for each submission that the referee failed on.
fn unjudged(class: &ClassResult) -> Vec<String> {
    let failures = class.submissions.iter().filter_map(|submission| {
        let case = first_unjudged(&submission.cases)?;
        Some(escaped(format!(
            "error: {} has no valid score until this is mended and grade is run again: {}",
            submission.name, case.message
        )))
    });
    failures.collect()
}

fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
