//! `referee verify`: a package's own submissions, against their labels.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::output;
use super::shared_options::{Jobs, LanguagesFile};
use super::{Status, flags};
use crate::base::error::{Context, Result, ensure};
use crate::base::options;
use crate::base::text::{decode, excerpt, shown_path};
use crate::build::{Builder, LanguageTable};
use crate::diagnose;
use crate::engine::{Config, Contestant, Engine, Environment, OnError, Sandbox};
use crate::problem::spec::Spec;
use crate::problem::spec::keys::{OF_LIMITS, TIME_LIMIT};
use crate::problem::{ExampleSubmission, Package, PackageProblem, Plan};
use crate::process::check_interrupt;
use crate::report::verification::{self, TimeLimit, Verified};
use crate::results::{Document, Settings, Submission};

/// The limit for the submissions from whose times the real limit is derived.
const GENEROUS_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// A Kattis, DOMjudge or Polygon package: a folder or a zip
    package: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    languages: LanguagesFile,
    /// Keep the submissions from the user's files, the network and other processes
    #[arg(long)]
    sandbox: bool,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

struct LimitFlags(options::Options);

flags::as_flags!(
    LimitFlags,
    |command| flags::add(command, Some("Limits, in place of the package's"), OF_LIMITS),
    OF_LIMITS.iter()
);

pub fn run(options: &Options) -> Result<Status> {
    let languages = options.languages.applied_to(LanguageTable::default())?;
    let spec = Spec {
        package: Some(options.package.clone()),
        command_line: options.limits.0.clone(),
        languages,
        languages_file: options.languages.path.clone(),
        ..Spec::default()
    };
    let (package, labelled) = open(&options.package, &spec.languages)?;
    let problem = PackageProblem::new(package.clone(), &spec, Some(GENEROUS_TIME_LIMIT))?;
    package.ensure_complete()?;
    let plan = Plan::of(spec.clone(), Box::new(problem));
    let mut environment = Environment::new(plan, Sandbox::from_flag(options.sandbox))?;

    let stated = spec.command_line.get(&TIME_LIMIT)?.or(package.limits.time);
    // Without a stated limit, the submissions that set it are judged first, and the rest under the derived limit.
    let (first, rest): (Vec<_>, Vec<_>) = labelled.iter().partition(|one| one.sets_time_limit || stated.is_some());
    ensure!(!first.is_empty(), "no accepted submission gives a time limit; give --time-limit");
    let first_limit = stated.unwrap_or(GENEROUS_TIME_LIMIT);
    let mut results = judge(&environment, &first, options.jobs.count())?;
    let rule = package.limits.time_rule;
    let slowest = results.iter().map(share_of_limit).fold(0.0, f64::max);
    let limit = stated.unwrap_or_else(|| rule.limit(first_limit.mul_f64(slowest)));
    restate_limits(&mut results, limit.div_duration_f64(first_limit));
    environment.plan.problem = Box::new(PackageProblem::new(package, &spec, Some(limit))?);
    results.extend(judge(&environment, &rest, options.jobs.count())?);

    let verified = first.iter().chain(&rest).zip(&results);
    let verified: Vec<_> = verified
        .map(|(one, result)| Verified { result, expected: &one.label, mismatch: one.mismatch(result) })
        .collect();
    let settings = options.json.then(|| settings(&environment.plan)).transpose()?;
    let class = Document::class(environment.conditions(settings), results.clone());
    let time_limit = TimeLimit { limit, multiplier: stated.is_none().then_some(rule.multiplier) };
    output::print_with(!options.json, |stdout| match options.json {
        true => Ok(verification::write_json(&class, &verified, time_limit, stdout)?),
        false => Ok(verification::write(&verified, time_limit, stdout)?),
    })?;
    Ok(if verified.iter().all(|one| one.mismatch.is_none()) { Status::Passed } else { Status::Failed })
}

fn settings(plan: &Plan) -> Result<Settings> {
    let survey = plan.survey(plan.unrelated_to_run(&[], output::is_our_output)?)?;
    Ok(survey.finish(plan.settings()?))
}

fn open(path: &Path, languages: &LanguageTable) -> Result<(Arc<Package>, Vec<ExampleSubmission>)> {
    let mut package = Package::open(path, languages)?;
    let labelled = judgeable(&package, languages).with_context(|| shown_path(path))?;
    package.included.entries = labelled.iter().filter_map(|one| Some((one.path.clone(), one.entry.clone()?))).collect();
    Ok((package.into(), labelled))
}

fn judge(environment: &Environment, labelled: &[&ExampleSubmission], jobs: usize) -> Result<Vec<Submission>> {
    let contestant = |one: &&ExampleSubmission| Contestant {
        name: one.name.clone(),
        ..Contestant::new(vec![one.path.clone().into()])
    };
    let engine = Engine::new(environment, Config { on_error: OnError::GiveVerdict, ..Config::with_jobs(jobs) });
    let results = diagnose::judge_without_crash_lines(&engine, &Vec::from_iter(labelled.iter().map(contestant)))?;
    check_interrupt().map(|()| results)
}

/// The package's submissions that can be judged here. The user is told which are left out, and why.
fn judgeable(package: &Package, languages: &LanguageTable) -> Result<Vec<ExampleSubmission>> {
    let builder = Builder::new(languages, None)?;
    let mut all = package.submissions.clone()?;
    all.sort_by_key(|one| !one.sets_time_limit);
    all.retain(|one| {
        let cause = if one.checks.is_empty() {
            "it has no label"
        } else if !builder.has_language_for(&one.path) {
            "the table of languages has none for it"
        } else if is_python_2(&one.path) {
            "it is for Python 2"
        } else {
            return true;
        };
        log::info!("{} is left out: {cause}", one.name);
        false
    });
    let scopes: BTreeSet<_> = all.iter().flat_map(|one| &one.checks).filter_map(|check| check.scope.as_ref()).collect();
    for scope in scopes.into_iter().filter(|scope| !package.has_tests_in(scope)) {
        log::warn!("`{}` in submissions.yaml matches no test", excerpt(scope));
    }
    ensure!(!all.is_empty(), "it has no labelled submission");
    Ok(all)
}

fn is_python_2(path: &Path) -> bool {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(100).read_to_end(&mut head));
    decode(&head).lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

/// The greatest share of its CPU limit that a case used without passing it. The limit includes any time factor.
fn share_of_limit(result: &Submission) -> f64 {
    let shares = result.cases.iter().map(|case| case.cpu_ms / case.limits.cpu_ms.max(1) as f64);
    shares.filter(|&share| share <= 1.0).fold(0.0, f64::max)
}

/// Makes the cases that were played under the generous limit show the derived one.
fn restate_limits(results: &mut [Submission], ratio: f64) {
    for case in results.iter_mut().flat_map(|result| &mut result.cases) {
        case.limits.cpu_ms = (case.limits.cpu_ms as f64 * ratio).round() as u64;
    }
}
