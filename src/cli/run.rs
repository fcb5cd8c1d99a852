//! `referee --game G PROGRAM`: judges one program.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::case_files::CaseFiles;
use super::output::{self, OutputOptions};
use super::problem_options::ProblemOptions;
use super::program_options::ProgramOptions;
use super::watch::Watch;
use super::{Status, history, inputs, snapshot, values, with_keeper};
use crate::base::error::{Result, ensure};
use crate::base::text::shown_path;
use crate::diagnose;
use crate::engine::{Config, Engine, Environment, Event, OnError, Sandbox, StopRule};
use crate::problem::spec::keys::TESTS;
use crate::problem::{DEFAULT_SEED, Plan, Survey};
use crate::results::Document;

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
    /// Stop at the first case that is not AC; with --min-score, PA does not stop it
    #[arg(long)]
    fail_fast: bool,
    /// Exit with 0 only if the verdict is AC or PA and the score is at least X
    #[arg(long, value_name = "X", value_parser = values::score)]
    min_score: Option<f64>,
    #[command(flatten)]
    output: OutputOptions,
    /// A remark on this run, which `referee history` shows
    #[arg(long, value_name = "TEXT", help_heading = "Output")]
    note: Option<String>,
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
    if options.watch {
        let (command, outputs) = (&options.program.command, options.outputs());
        let watch = Watch { command, outputs, shows_changes: !options.output.json };
        return watch.run(|| options.environment(), |environment| judge(options, environment));
    }
    let document = with_keeper(|| judge(options, &options.environment()?))?;
    Ok(output::status_of(&document.submissions[0], options.min_score))
}

impl Options {
    fn environment(&self) -> Result<Environment> {
        self.refuse_list_of_tests()?;
        // The sandbox hides these folders, because the program could otherwise read one case's secrets from them while
        // it plays the next.
        let also_hidden = self.transcript.iter().chain(&self.save).cloned().collect();
        let sandbox = if self.program.sandbox { Sandbox::On { also_hidden } } else { Sandbox::Off };
        let environment = self.problem.environment(DEFAULT_SEED, sandbox)?;
        Ok(if self.debug { environment.with_debug_builds() } else { environment })
    }

    /// After the shell has expanded `--tests tests/*.in`, the second test would be taken for the program.
    fn refuse_list_of_tests(&self) -> Result<()> {
        if let (Some(test), [program, _, ..]) = (self.problem.typed().path(&TESTS), &self.program.command[..]) {
            let program = Path::new(program);
            let is_alike = test.parent() == program.parent() && test.extension() == program.extension();
            ensure!(
                !(is_alike && test.extension().is_some() && test.is_file()),
                "--tests takes one file or a folder, but {} looks like a second test; name their folder",
                shown_path(program)
            );
        }
        Ok(())
    }

    /// The files and folders that a run writes.
    fn outputs(&self) -> Vec<&Path> {
        [&self.output.html, &self.transcript, &self.save].into_iter().filter_map(Option::as_deref).collect()
    }

    fn config<'a>(&'a self, plan: &Plan, files: &'a CaseFiles) -> Config<'a> {
        let is_serial = plan.cases.len() == 1 || (self.verbose && self.problem.jobs.given.is_none());
        Config {
            jobs: if is_serial { 1 } else { self.problem.jobs() },
            stop_rule: match (self.fail_fast, self.min_score) {
                (false, _) => StopRule::Never,
                (true, None) => StopRule::FirstNotAccepted,
                (true, Some(_)) => StopRule::FirstWithoutScore,
            },
            on_error: OnError::Stop,
            shows_progress: !self.verbose,
            sends_transcripts: self.transcript.is_some(),
            keeps_dialogues: self.output.html.is_some(),
            sends_lines: self.verbose,
            explains_failures: true,
            stream_files: Some(&files.streams),
            output_folders: [self.transcript.as_deref(), self.save.as_deref()],
        }
    }

    fn survey(&self, plan: &Plan) -> Result<Survey> {
        let mut unrelated = plan.unrelated_to_run(&self.program.command, output::is_our_output)?;
        unrelated.paths.extend(self.outputs().into_iter().map(PathBuf::from));
        plan.survey(unrelated)
    }
}

/// Plays the cases, and prints and records the run.
fn judge(options: &Options, environment: &Environment) -> Result<Document> {
    let (plan, is_recorded) = (&environment.plan, history::is_kept());
    ensure!(
        is_recorded || options.note.is_none(),
        "--note is for a recorded run, and only runs beside a referee.toml are recorded; write one with `referee init`"
    );
    // Finding the settings may read every test, so it is done only for results that may be compared later.
    let needs_settings = is_recorded || options.output.json || options.watch;
    let mut conditions = environment.conditions(needs_settings.then(|| plan.settings()).transpose()?);
    ensure!(options.min_score.is_none() || !conditions.scoring.minimize, "--min-score cannot be used with --minimize");

    let has_folders = options.transcript.is_some() || options.save.is_some();
    let add_inputs = |outputs: &mut _| inputs::protect(outputs, &plan.spec, &options.program.command);
    let mut outputs = options.output.outputs(has_folders, add_inputs);
    let reporter = options.output.claim(&mut outputs)?;
    let files = CaseFiles::claim(&mut outputs, &plan.cases, options.transcript.as_deref(), options.save.as_deref())?;
    let survey = needs_settings.then(|| options.survey(plan)).transpose()?;

    // The sources are read before the build, since the user may save the next version while this one plays.
    let snapshot = is_recorded.then(|| snapshot::take(&options.program.command, &plan.spec));

    let on_event = &|event: Event| handle(event, &files);
    let engine = Engine { environment, config: options.config(plan, &files), earlier: None, on_event };
    let run = diagnose::judge(&engine, &[options.program.contestant()?])?.remove(0);

    conditions.settings = survey.zip(conditions.settings).map(|(survey, settings)| survey.finish(settings));
    let document = Document::run(conditions, options.program.describe(run));
    if let Some(snapshot) = snapshot.filter(|_| !crate::process::interrupted()) {
        history::record(&document, options.note.as_deref(), snapshot);
    }
    // The verdict of a run without cases would be PA, which a person would read as a verdict on the solver.
    if crate::process::interrupted() && document.submissions[0].cases.is_empty() && !options.output.json {
        log::info!("interrupted; no case was finished");
    } else {
        reporter.write(&document)?;
    }
    Ok(document)
}

fn handle(event: Event, files: &CaseFiles) -> Result<()> {
    match event {
        // It is one write, so that the lines of cases that run side by side do not mix.
        Event::Line { case, text } => Ok(std::io::stderr().write_all(format!("case {case}  {text}\n").as_bytes())?),
        Event::CaseFinished { result, transcript, .. } => files.write_transcript(&result.name, transcript),
        Event::Built { .. } | Event::GraderAnswered { .. } | Event::CrashLocated { .. } => Ok(()),
    }
}
