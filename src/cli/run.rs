//! `referee --game G PROGRAM`: judges one program.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::output::{self, OutputOptions};
use super::problem_options::ProblemOptions;
use super::program_options::ProgramOptions;
use super::watch::Watch;
use super::{Status, values};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::shown_path;
use crate::base::verdict::Verdict;
use crate::engine::{Engine, Environment, Listener};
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
        let outputs = [&options.output.html, &options.transcript, &options.save];
        let outputs = outputs.into_iter().filter_map(Option::as_deref).collect();
        let watch = Watch { command, languages, outputs, shows_changes: !options.output.json };
        return watch.run(load, |environment| judge(options, environment));
    }
    let document = judge(options, &load()?)?;
    Ok(output::status_of(&document.submissions[0], options.min_score))
}

/// Plays the cases, and prints and records the run.
fn judge(options: &Options, environment: &Environment) -> Result<Document> {
    let is_recorded = super::history::is_kept();
    let needs_settings = is_recorded || options.output.json || options.watch;
    let conditions = environment.conditions(needs_settings.then(|| environment.plan.settings()).transpose()?);
    ensure!(options.min_score.is_none() || !conditions.scoring.minimize, "--min-score cannot be used with --minimize");
    options.output.check()?;
    options.save.iter().try_for_each(|folder| refuse_saving_over_tests(&environment.plan, folder))?;
    for folder in options.transcript.iter().chain(&options.save) {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", shown_path(folder)))?;
    }

    let contestant = options.program.contestant()?;
    let is_serial = environment.plan.cases.len() == 1 || (options.verbose && options.problem.jobs.given.is_none());
    let jobs = if is_serial { 1 } else { options.problem.jobs() };
    let engine = Engine { environment, listener: options, jobs, is_live: options.verbose, keeps_going: false };
    let run = engine.judge(&[contestant])?.remove(0);
    let document = Document::run(conditions, Submission { arguments: options.program.arguments(), ..run });
    if is_recorded && !crate::process::interrupted() {
        super::history::record(&document);
    }
    options.output.write(&document)?;
    Ok(document)
}

/// A saved input has the name of a test's file, `CASE.in`.
fn refuse_saving_over_tests(Plan { problem, cases, .. }: &Plan, folder: &Path) -> Result<()> {
    let replaced: HashSet<_> = cases.iter().flat_map(|case| folder.join(format!("{case}.in")).canonicalize()).collect();
    let mut tests =
        problem.cases().into_iter().filter_map(|name| problem.case(&name).input_file()?.canonicalize().ok());
    if !replaced.is_empty()
        && let Some(test) = tests.find(|test| replaced.contains(test))
    {
        bail!("--save would overwrite the test {}; name another folder", shown_path(&test));
    }
    Ok(())
}

impl Listener for Options {
    fn wants_transcripts(&self) -> bool {
        self.transcript.is_some()
    }

    fn save_folder(&self) -> Option<&Path> {
        self.save.as_deref()
    }

    fn finished(&self, _contestant: usize, case: &CaseResult, transcript: Option<&mut dyn Read>) -> Result<()> {
        let Some(folder) = &self.transcript else { return Ok(()) };
        let path = folder.join(format!("{}.txt", case.name));
        let Some(transcript) = transcript else {
            // One from an earlier run would pass for this one's.
            let _ = fs::remove_file(&path);
            return Ok(());
        };
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| File::create(&path))
            .and_then(|mut file| io::copy(transcript, &mut file));
        written.map(drop).with_context(|| format!("cannot write {}", shown_path(&path)))
    }

    fn stops_at(&self, case: &CaseResult) -> bool {
        self.fail_fast && if self.min_score.is_some() { !case.verdict.is_scored() } else { case.verdict != Verdict::Ac }
    }
}
