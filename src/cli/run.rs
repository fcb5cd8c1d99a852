//! `referee --game G PROGRAM`: judges one program.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::case_files::CaseFiles;
use super::output::{self, OutputOptions};
use super::problem_options::ProblemOptions;
use super::program_options::ProgramOptions;
use super::watch::Watch;
use super::{Status, surroundings, values};
use crate::base::error::{Result, ensure};
use crate::base::verdict::Verdict;
use crate::engine::{Engine, Environment, Listener};
use crate::play::StreamFiles;
use crate::problem::{DEFAULT_SEED, Plan};
use crate::results::{CaseResult, Document, Submission};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    program: ProgramOptions,
    /// Run again whenever a source is saved, and show what changed
    #[arg(long)]
    watch: bool,
    /// Build with symbols and run-time checks, and allow ten times the time
    #[arg(long)]
    debug: bool,
    /// Stop at the first case that is not AC; with --min-score, PA goes on
    #[arg(long)]
    fail_fast: bool,
    /// Exit with 0 for AC or PA at or over this score, and only then
    #[arg(long, value_name = "X", value_parser = values::score)]
    min_score: Option<f64>,
    #[command(flatten)]
    output: OutputOptions,
    /// Write a transcript of each case to this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    transcript: Option<PathBuf>,
    /// Keep each case's exact input, output and stderr in this folder, as CASE.in, CASE.out and CASE.err
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    save: Option<PathBuf>,
    /// Show the dialogue and the program's stderr as they happen, a case at a time unless -j is given
    #[arg(short, long, help_heading = "Output")]
    verbose: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let hidden = options.program.sandbox.then(|| options.transcript.iter().chain(&options.save).cloned().collect());
    let load = || {
        let environment = options.problem.environment(DEFAULT_SEED, hidden.clone(), |cases| cases)?;
        Ok(if options.debug { environment.with_debug_builds() } else { environment })
    };
    if options.watch {
        let (command, languages) = (&options.program.command, options.problem.languages.path.as_deref());
        let watch = Watch { command, languages, outputs: options.outputs(), shows_changes: !options.output.json };
        return watch.run(load, |environment| judge(options, environment));
    }
    let document = judge(options, &load()?)?;
    Ok(output::status_of(&document.submissions[0], options.min_score))
}

impl Options {
    /// The files and folders that a run writes.
    fn outputs(&self) -> Vec<&Path> {
        [&self.output.html, &self.transcript, &self.save].into_iter().filter_map(Option::as_deref).collect()
    }
}

/// Plays the cases, and prints and records the run.
fn judge(options: &Options, environment: &Environment) -> Result<Document> {
    let is_recorded = super::history::is_kept();
    let needs_settings = is_recorded || options.output.json || options.watch;
    let mut conditions = environment.conditions(needs_settings.then(|| environment.plan.settings()).transpose()?);
    ensure!(options.min_score.is_none() || !conditions.scoring.minimize, "--min-score cannot be used with --minimize");
    let Plan { spec, cases, .. } = &environment.plan;
    let has_folders = options.transcript.is_some() || options.save.is_some();
    let mut outputs =
        options.output.outputs(has_folders, |outputs| options.problem.protect(outputs, spec, &options.program.command));
    let reporter = options.output.claim(&mut outputs)?;
    let files = CaseFiles::claim(&mut outputs, cases, options.transcript.as_deref(), options.save.as_deref())?;

    let others = Vec::from_iter(options.outputs().into_iter().chain(options.problem.languages.path.as_deref()));
    let survey =
        needs_settings.then(|| surroundings::of_run(&environment.plan, &options.program.command, &others, None));
    let survey = survey.transpose()?;

    let contestant = options.program.contestant()?;
    let is_serial = environment.plan.cases.len() == 1 || (options.verbose && options.problem.jobs.given.is_none());
    let jobs = if is_serial { 1 } else { options.problem.jobs() };
    let engine =
        Engine { environment, listener: &Run { options, files }, jobs, is_live: options.verbose, keeps_going: false };
    let run = engine.judge(&[contestant])?.remove(0);
    conditions.settings = survey.zip(conditions.settings).map(|(survey, settings)| survey.finish(settings));
    let document = Document::run(conditions, Submission { arguments: options.program.arguments(), ..run });
    if is_recorded && !crate::process::interrupted() {
        super::history::record(&document);
    }
    reporter.write(&document)?;
    Ok(document)
}

struct Run<'a> {
    options: &'a Options,
    files: CaseFiles,
}

impl Listener for Run<'_> {
    fn wants_transcripts(&self) -> bool {
        self.options.transcript.is_some()
    }

    fn stream_files(&self, case: &str) -> Option<&StreamFiles> {
        self.files.streams(case)
    }

    fn finished(&self, _contestant: usize, case: &CaseResult, transcript: Option<&mut dyn Read>) -> Result<()> {
        self.files.write_transcript(&case.name, transcript)
    }

    fn stops_at(&self, case: &CaseResult) -> bool {
        let Options { fail_fast, min_score, .. } = self.options;
        *fail_fast && if min_score.is_some() { !case.verdict.is_scored() } else { case.verdict != Verdict::Ac }
    }
}
