//! Plays every case that a grade folder lacks.

use std::io::{Read, Seek};
use std::ops::ControlFlow::Continue;
use std::path::Path;

use tempfile::SpooledTempFile;

use super::store::{Enrolled, Manifest, Store};
use super::{Contestant, Plan, Table, Watch, pool};
use crate::error::{Error, Result};
use crate::process::check_interrupt;
use crate::program::{Builder, Prepared};
use crate::results::{CaseResult, ClassResult, SubmissionResult};
use crate::session::unplayed;
use crate::text;
use crate::verdict::{Fault, Verdict};

/// Beside other cases, a contestant may run this share past its CPU limit. If that is enough, its miss was narrow.
const OVERRUN: f64 = 0.5;
const TRANSCRIPT_IN_MEMORY: usize = 4 << 20;

pub struct Grader<'a> {
    pub plan: &'a Plan,
    pub builder: &'a Builder,
    pub store: &'a Store,
    pub jobs: usize,
}

struct Candidate<'a> {
    enrolled: &'a Enrolled,
    path: &'a Path,
    /// By position in the plan.
    cases: Vec<Option<CaseResult>>,
}

/// Or why the referee could not get it ready.
type Built = Result<Contestant, Fault>;

/// A candidate and a case, by position.
#[derive(Clone, Copy)]
struct Task {
    candidate: usize,
    case: usize,
}

impl Grader<'_> {
    /// `paths` go with the manifest's submissions. Also gives the number of cases that had to be played.
    pub fn grade(&self, manifest: &Manifest, paths: &[&Path]) -> Result<(ClassResult, usize)> {
        let ours = manifest.submissions.iter().zip(paths).filter(|(enrolled, _)| manifest.is_in_shard(enrolled));
        let mut candidates: Vec<Candidate> = ours
            .map(|(enrolled, path)| {
                // The referee's own failure is no result.
                let stored = |case: &String| self.store.find(enrolled, case).filter(|case| case.verdict != Verdict::Je);
                Candidate { enrolled, path, cases: manifest.settings.cases.iter().map(stored).collect() }
            })
            .collect();
        let to_play = missing(&candidates).len();
        let built = pool::map(self.jobs, candidates.len(), Some("builds"), |(): &mut (), number| {
            let candidate = &candidates[number];
            Ok(Continue(candidate.cases.iter().any(Option::is_none).then(|| self.build(candidate))))
        })?;
        for (jobs, label) in [(self.jobs, "cases"), (1, "narrow misses, alone")] {
            check_interrupt()?;
            let tasks = missing(&candidates);
            let is_alone = jobs.min(tasks.len()) == 1;
            let played = pool::map(jobs, tasks.len(), Some(label), |table: &mut Table, number| {
                let task = tasks[number];
                let built = built[task.candidate].as_ref().expect("it has a missing case, so it was built");
                Ok(Continue((task, self.play(table, candidates[task.candidate].enrolled, built, task.case, is_alone)?)))
            })?;
            played.into_iter().for_each(|(task, result)| candidates[task.candidate].cases[task.case] = result);
        }
        check_interrupt()?;
        let results = candidates
            .into_iter()
            .map(|each| SubmissionResult::new(each.enrolled.name.clone(), each.cases.into_iter().flatten().collect()));
        Ok((manifest.ranking(results.collect()), to_play))
    }

    fn build(&self, candidate: &Candidate) -> Built {
        let command = [candidate.path.into()];
        let prepared = match self.builder.prepare(&command) {
            Ok(prepared) => prepared,
            Err(Error::Program(message)) => {
                Prepared::CompileError { message: text::escaped(message), output: Vec::new() }
            }
            Err(error) => return Err(Fault::of_referee(&error)),
        };
        Ok(Contestant::new(candidate.enrolled.name.clone(), &command, prepared, self.builder))
    }

    /// Plays a case and stores it, unless it must be tried again alone.
    fn play(
        &self,
        table: &mut Table,
        enrolled: &Enrolled,
        built: &Built,
        position: usize,
        is_alone: bool,
    ) -> Result<Option<CaseResult>> {
        let index = self.plan.cases.start + position;
        let failed = |fault| unplayed(self.plan.case_name(index), fault, Vec::new());
        let mut transcript = SpooledTempFile::new(TRANSCRIPT_IN_MEMORY);
        let watch =
            Watch { transcript: Some(&mut transcript), is_live: false, overrun: if is_alone { 0.0 } else { OVERRUN } };
        let (result, was_played) =
            match built.as_ref().map(|contestant| table.play(self.plan, index, contestant, watch)) {
                Err(fault) => (failed(fault.clone()), false),
                Ok(Err(Error::Program(message))) => (failed(Fault::new(Verdict::Ce, message, "")), false),
                Ok(played) => (played.map_err(|error| error.context(self.store.cannot_store()))?, true),
            };
        if !is_alone && is_narrow_miss(&result) {
            return Ok(None);
        }
        let has_transcript = was_played && !matches!(result.verdict, Verdict::Ac | Verdict::Ce);
        transcript.rewind()?;
        self.store.keep(enrolled, &result, has_transcript.then_some(&mut transcript as &mut dyn Read))?;
        Ok(Some(result))
    }
}

fn missing(candidates: &[Candidate]) -> Vec<Task> {
    let of = |(candidate, each): (usize, &Candidate)| {
        (0..each.cases.len())
            .filter(|&case| each.cases[case].is_none())
            .map(|case| Task { candidate, case })
            .collect::<Vec<_>>()
    };
    candidates.iter().enumerate().flat_map(of).collect()
}

/// Over a time limit, but not stopped at the end of its overrun.
fn is_narrow_miss(result: &CaseResult) -> bool {
    let limit = result.limits.cpu_ms as f64;
    (result.verdict == Verdict::Tle || result.cpu_ms > limit) && result.cpu_ms <= limit * (1.0 + OVERRUN)
}
