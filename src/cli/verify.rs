//! `referee verify`: a package's own submissions, against their labels.

use std::collections::{BTreeSet, HashSet};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::output;
use super::shared_options::{Jobs, LanguagesFile};
use super::{Status, flags};
use crate::base::error::{Context, Result, ensure};
use crate::base::options;
use crate::base::text::{counted, excerpt, shown_path};
use crate::build::LanguageTable;
use crate::diagnose;
use crate::engine::{Examples, Sandbox};
use crate::problem::spec::Spec;
use crate::problem::spec::keys::{OF_LIMITS, TIME_LIMIT};
use crate::problem::{ExampleSubmission, Package, Plan};
use crate::report::verification::{self, TimeLimit, Verified};
use crate::results::{Document, Settings};

/// The longest that a log goes without a line while cases are being finished.
const LOG_INTERVAL: Duration = Duration::from_secs(15);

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
    let package = Arc::new(Package::open(&options.package, &spec.languages)?);
    package.ensure_complete()?;
    let labelled = judgeable(&package, &spec.languages).with_context(|| shown_path(&options.package))?;
    let typed = spec.command_line.get(&TIME_LIMIT)?;
    let stated = typed.or(package.limits.time);

    let log = ProgressLog::new(labelled.len());
    let on_case = |name: &str| log.note_case(name);
    let mut examples = Examples::new(package.clone(), spec, Sandbox::from_flag(options.sandbox), options.jobs.count())?;
    (examples.on_case, examples.run_engine) = (&on_case, diagnose::judge_without_crash_lines);
    // The table shows no dialogues.
    examples.explains_failures = options.json;
    // Without a stated limit, the submissions that set it are judged first, and the rest under the derived limit.
    let (limit, mut results) = match stated {
        Some(limit) => (limit, Vec::new()),
        None => {
            let derived = examples.derive(&Vec::from_iter(labelled.iter().filter(|one| !one.fast_on.is_empty())))?;
            (derived.limit, derived.results)
        }
    };
    examples.set_time_limit(limit)?;
    // `judgeable` has put the submissions that `derive` gives results for at the start of `labelled`.
    results.extend(examples.judge(&Vec::from_iter(&labelled[results.len()..]))?);

    let mut verified = Vec::new();
    for (one, result) in labelled.iter().zip(&results) {
        let mut mismatch = one.mismatch(result);
        if mismatch.is_none()
            && let Some(miss) = examples.missed_margin(one, result, limit)?
        {
            // A package requires its submissions to be well under or well over its own time limit. If the limit came
            // from elsewhere, missing that margin is only a warning.
            match typed.is_some() || package.limits.is_time_from_domjudge {
                true => log::warn!("{}: {miss}", one.name),
                false => mismatch = Some(miss),
            }
        }
        verified.push(Verified { result, expected: &one.label, mismatch });
    }
    // `missed_margin` may have left a longer limit and fewer cases in the plan.
    examples.set_time_limit(limit)?;
    let (environment, rule) = (&examples.environment, package.limits.time_rule);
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

/// The package's submissions that can be judged here, first those that set the time limit on all cases. The user is
/// told which are left out, and why.
fn judgeable(package: &Package, languages: &LanguageTable) -> Result<Vec<ExampleSubmission>> {
    let (mut all, left_out) = package.judgeable_submissions(languages)?;
    left_out.iter().for_each(|note| log::info!("{note}"));
    all.sort_by_key(|one| !one.must_always_be_fast());
    let checks = all.iter().flat_map(|one| &one.checks);
    let scopes: BTreeSet<_> = checks.filter_map(|check| check.scope.0.as_ref()).collect();
    for scope in scopes {
        ensure!(package.has_tests_in(scope), "`{}` in submissions.yaml matches no test", excerpt(scope));
    }
    ensure!(!all.is_empty(), "it has no labelled submission");
    Ok(all)
}

/// Shows progress as lines, where there is no terminal to draw a bar on.
struct ProgressLog {
    submissions: usize,
    state: Mutex<LogState>,
}

struct LogState {
    begun: HashSet<String>,
    cases: usize,
    last_line: Instant,
}

impl ProgressLog {
    fn new(submissions: usize) -> Self {
        Self { submissions, state: Mutex::new(LogState { begun: HashSet::new(), cases: 0, last_line: Instant::now() }) }
    }

    fn note_case(&self, submission: &str) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.cases += 1;
        let is_due = state.begun.insert(submission.into()) || state.last_line.elapsed() > LOG_INTERVAL;
        if is_due && !std::io::stderr().is_terminal() {
            let (begun, cases) = (state.begun.len(), counted(state.cases, "case"));
            log::info!("judging {submission} ({begun} of {} begun, {cases} so far)", self.submissions);
            state.last_line = Instant::now();
        }
    }
}
