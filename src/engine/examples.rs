//! Plays a package's example submissions: to derive a time limit that the package does not state, and to check the
//! margins on both sides of the limit.

use std::sync::Arc;
use std::time::Duration;

use super::{Config, Contestant, Engine, Environment, Event, OnError, OnEvent, Sandbox};
use crate::base::error::{Result, ensure};
use crate::base::options::Options;
use crate::base::text::counted;
use crate::base::verdict::Verdict;
use crate::build::KeptResults;
use crate::problem::spec::Spec;
use crate::problem::spec::keys::TIME_LIMIT;
use crate::problem::{ExampleSubmission, Package, Plan};
use crate::process::check_interrupt;
use crate::results::{CaseResult, SubmissionResult};

/// The limit for the submissions from whose times the real limit is derived.
const GENEROUS_TIME_LIMIT: Duration = Duration::from_secs(60);
/// For a package that has nothing to derive a limit from.
const FALLBACK_TIME_LIMIT: Duration = Duration::from_secs(2);

/// Results round a time limit to whole milliseconds, so a share of it may be too high by this much.
const ROUNDING_TOLERANCE: f64 = 0.001;

/// A package, set up to play its own submissions.
pub struct Examples<'a> {
    pub environment: Environment,
    package: Arc<Package>,
    jobs: usize,
    /// See [`Config::explains_failures`].
    pub explains_failures: bool,
    /// Gets the name of a submission after each of its cases.
    pub on_case: &'a (dyn Fn(&str) + Sync),
    /// Runs the engine. A caller that shows the results sets a function of `diagnose`, which explains failures.
    pub run_engine: fn(&Engine, &[Contestant]) -> Result<Vec<SubmissionResult>>,
}

/// A time limit, and the results that it was derived from.
pub struct Derived {
    pub limit: Duration,
    /// Of the submissions that were played on all cases. They show the derived limit.
    pub results: Vec<SubmissionResult>,
}

/// Gives the plan of a package that has no time limit the derived one. Any other plan stays as it is.
pub fn supply_time_limit(plan: &mut Plan, sandbox: &Sandbox, jobs: usize) -> Result<()> {
    let Some(package) = plan.package.clone().filter(|package| package.limits.time.is_none()) else {
        return Ok(());
    };
    if plan.spec.command_line.given(&TIME_LIMIT).is_some() {
        return Ok(());
    }
    let languages = &plan.spec.languages;
    let (judgeable, _) = package.judgeable_submissions(languages)?;
    let timed: Vec<_> = judgeable.iter().filter(|one| !one.fast_on.is_empty()).collect();
    if timed.is_empty() || package.ensure_complete().is_err() {
        let lacking = if timed.is_empty() { "accepted submission" } else { "secret tests" };
        let remedy = format!("it has no {lacking} to derive one from; give --time-limit");
        log::info!("the package has no time limit, so it is {FALLBACK_TIME_LIMIT:?}: {remedy}");
        return plan.set_package_time_limit(FALLBACK_TIME_LIMIT);
    }
    let kept = KeptResults::open()?.text(&package.time_limit_key(&timed, languages)?);
    let limit = match kept.and_then(|text| text.parse().ok()) {
        Some(nanoseconds) => Duration::from_nanos(nanoseconds),
        None => {
            log::info!("deriving the time limit from {}; --time-limit skips this", counted(timed.len(), "submission"));
            // The other limits on the command line are for the user's solver, and must not change what is kept.
            let spec = Spec { command_line: Options::default(), ..plan.spec.clone() };
            let limit = Examples::new(package.clone(), spec, sandbox.clone(), jobs)?.derive(&timed)?.limit;
            log::info!("the time limit is {limit:?}; it is kept until the package changes");
            limit
        }
    };
    plan.set_package_time_limit(limit)
}

impl Examples<'_> {
    pub fn new(package: Arc<Package>, spec: Spec, sandbox: Sandbox, jobs: usize) -> Result<Self> {
        let environment = Environment::new(Plan::of_package(package.clone(), spec)?, sandbox)?;
        Ok(Self {
            environment,
            package,
            jobs,
            explains_failures: false,
            on_case: &|_| {},
            run_engine: without_explanations,
        })
    }

    /// From now on, all cases are played, under this limit.
    pub fn set_time_limit(&mut self, limit: Duration) -> Result<()> {
        let plan = &mut self.environment.plan;
        plan.cases = plan.problem.cases();
        plan.set_package_time_limit(limit)
    }

    pub fn judge(&self, submissions: &[&ExampleSubmission]) -> Result<Vec<SubmissionResult>> {
        let contestant = |one: &&ExampleSubmission| Contestant {
            name: one.name.clone(),
            ..Contestant::new(vec![one.path.clone().into()])
        };
        let on_event: OnEvent = &|event| {
            if let Event::CaseFinished { contestant, .. } = event {
                (self.on_case)(&submissions[contestant].name);
            }
            Ok(())
        };
        let (on_error, explains_failures) = (OnError::GiveVerdict, self.explains_failures);
        let config = Config { on_error, explains_failures, ..Config::with_jobs(self.jobs) };
        let engine = Engine { on_event, ..Engine::new(&self.environment, config) };
        let results = (self.run_engine)(&engine, &Vec::from_iter(submissions.iter().map(contestant)))?;
        check_interrupt().map(|()| results)
    }

    /// Derives the limit from the submissions that must be in time, and keeps it in the cache for later commands.
    pub fn derive(&mut self, timed: &[&ExampleSubmission]) -> Result<Derived> {
        self.set_time_limit(GENEROUS_TIME_LIMIT)?;
        let (on_all, on_some): (Vec<_>, Vec<_>) = timed.iter().partition(|one| one.must_always_be_fast());
        let mut results = self.judge(&on_all)?;
        let mut shares: Vec<_> = on_all.iter().zip(&results).map(|(one, result)| slowest_share(one, result)).collect();
        for one in on_some {
            // It may be too slow on the other cases, so those are not played under the generous limit.
            let plan = &mut self.environment.plan;
            plan.cases = plan.problem.cases();
            plan.cases.retain(|case| one.must_be_fast_on(case));
            if !plan.cases.is_empty() {
                shares.push(slowest_share(one, &self.judge(&[one])?[0]));
            }
        }
        let slowest = shares.into_iter().flatten().map(|(_, share)| share).reduce(f64::max);
        let failures =
            Vec::from_iter(results.iter().map(|result| format!("\n  {} is {}", result.name, result.verdict)));
        ensure!(slowest.is_some(), "no submission gives a time limit; give --time-limit{}", failures.concat());
        let limit = self.package.limits.time_rule.limit(GENEROUS_TIME_LIMIT.mul_f64(slowest.unwrap_or_default()));
        let spec = &self.environment.plan.spec;
        // A limit that was derived under typed options, such as `--memory-limit`, is not kept for other commands.
        if spec.command_line.iter().next().is_none() {
            let key = self.package.time_limit_key(timed, &spec.languages)?;
            KeptResults::open()?.keep_text(&key, &limit.as_nanos().to_string())?;
        }
        let ratio = limit.div_duration_f64(GENEROUS_TIME_LIMIT);
        for case in results.iter_mut().flat_map(|result| &mut result.cases) {
            case.limits.cpu_ms = (case.limits.cpu_ms as f64 * ratio).round() as u64;
        }
        Ok(Derived { limit, results })
    }

    /// Says how a submission comes too close to the time limit, from either side. `result` is its result at `limit`.
    pub fn missed_margin(
        &mut self,
        one: &ExampleSubmission,
        result: &SubmissionResult,
        limit: Duration,
    ) -> Result<Option<String>> {
        let rule = self.package.limits.time_rule;
        let is_too_close = |share: f64| share * rule.multiplier > 1.0 + ROUNDING_TOLERANCE;
        if let Some((case, share)) = slowest_share(one, result).filter(|&(_, share)| is_too_close(share)) {
            let (used, allowed) = (100.0 * share, 100.0 / rule.multiplier);
            return Ok(Some(format!("it takes {used:.0}% of the time limit on {case}, and may take {allowed:.0}%")));
        }
        let longer = limit.mul_f64(rule.margin);
        for scope in &one.slow_on {
            if !self.is_too_slow(one, &|case| scope.covers(case), result, longer)? {
                return Ok(Some(format!(
                    "it must also time out at {} x the limit, but ends within {longer:?}",
                    rule.margin
                )));
            }
        }
        Ok(None)
    }

    /// Plays the cases that timed out again under a longer limit, and then those that were skipped, until one times out.
    fn is_too_slow(
        &mut self,
        one: &ExampleSubmission,
        is_in_scope: &dyn Fn(&str) -> bool,
        result: &SubmissionResult,
        longer: Duration,
    ) -> Result<bool> {
        let with = |verdict| result.cases.iter().filter(move |case| case.verdict == verdict && is_in_scope(&case.name));
        // More time does not help one that is only waiting.
        if with(Verdict::Ile).next().is_some() {
            return Ok(true);
        }
        self.set_time_limit(longer)?;
        let mut skipped = self.environment.plan.problem.cases();
        skipped.retain(|name| is_in_scope(name) && result.cases.iter().all(|case| case.name != *name));
        for case in with(Verdict::Tle).map(|case| case.name.clone()).chain(skipped) {
            self.environment.plan.cases = vec![case];
            if self.judge(&[one])?[0].cases.iter().any(|case| matches!(case.verdict, Verdict::Tle | Verdict::Ile)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn without_explanations(engine: &Engine, contestants: &[Contestant]) -> Result<Vec<SubmissionResult>> {
    Ok(engine.judge(contestants, |_, _| {})?.into_iter().map(|one| one.submission).collect())
}

/// Of the cases on which it must be in time, the one that ended with the greatest share of its CPU limit, and that
/// share. The limit includes any time factor of the language.
fn slowest_share(one: &ExampleSubmission, result: &SubmissionResult) -> Option<(String, f64)> {
    let has_ended =
        |case: &&CaseResult| !matches!(case.verdict, Verdict::Tle | Verdict::Ile | Verdict::Ce | Verdict::Je);
    let timed = result.cases.iter().filter(has_ended).filter(|case| one.must_be_fast_on(&case.name));
    let shares = timed.map(|case| (&case.name, case.cpu_ms / case.limits.cpu_ms.max(1) as f64));
    shares.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(case, share)| (case.clone(), share))
}
