//! Looks for the smallest case that fails in the same way.

use std::time::{Duration, Instant};

use super::{Builds, Check, FailedCase};
use crate::base::cause::Cause;
use crate::base::error::{Error, Result};
use crate::base::progress;
use crate::base::verdict::Verdict;
use crate::engine::crashes::lacks_symbols;
use crate::engine::{OVERRUN, Recording, is_narrow_miss};
use crate::play::Worker;
use crate::results::CaseResult;

const MAX_TRIES: usize = 1000;
/// Of the contestant, so that a busy machine shrinks a case as far as an idle one.
const MAX_CPU_MS: f64 = 10_000.0;
const MAX_WALL: Duration = Duration::from_secs(60);

/// What two failures have in common if one mistake is likely to cause both.
#[derive(PartialEq)]
pub enum Symptom {
    Passed,
    /// Its line is found only at the end, since that takes a slower build.
    NativeCrash,
    Fault {
        cause: Cause,
        /// The file and the line.
        crash: Option<(String, u32)>,
    },
}

impl Symptom {
    pub fn of(case: &CaseResult) -> Self {
        match case.verdict {
            Verdict::Ac => Self::Passed,
            _ if lacks_symbols(case) => Self::NativeCrash,
            _ => Self::Fault {
                cause: case.cause().broadly(),
                crash: case.crash().map(|crash| (crash.file.clone(), crash.line)),
            },
        }
    }
}

struct Search<'a> {
    check: &'a Check<'a>,
    worker: &'a mut Worker,
    builds: &'a Builds,
    symptom: Symptom,
    advance: &'a dyn Fn(),
    began: Instant,
    tries: usize,
    cpu_ms: f64,
}

enum Step {
    Smaller(Box<FailedCase>),
    NoneSmaller,
    OutOfTime,
}

impl Check<'_> {
    /// Gives the smallest failure that was found, if any is smaller, and whether the search ran to its end.
    pub(super) fn shrink(
        &self,
        worker: &mut Worker,
        builds: &Builds,
        first: &FailedCase,
    ) -> Result<(Option<FailedCase>, bool)> {
        let (symptom, mut smallest) = (Symptom::of(&first.result), None);
        let is_whole = progress::show(Some("tries at most, for a smaller case"), MAX_TRIES, |advance| {
            let began = Instant::now();
            let mut search = Search { check: self, worker, builds, symptom, advance, began, tries: 0, cpu_ms: 0.0 };
            // Each way is followed as far as it leads. That may open another, so they take turns until all are stuck.
            let (ways, mut way, mut stuck) = (first.example.smaller().len(), 0, 0);
            while stuck < ways {
                match search.step(smallest.as_ref().unwrap_or(first), way) {
                    Ok(Step::Smaller(failure)) => (smallest, stuck) = (Some(*failure), 0),
                    Ok(Step::NoneSmaller) => (way, stuck) = ((way + 1) % ways, stuck + 1),
                    Ok(Step::OutOfTime) | Err(Error::Interrupted) => return Ok(false),
                    Err(error) => return Err(error),
                }
            }
            Ok(true)
        })?;
        Ok((smallest, is_whole))
    }
}

impl Search<'_> {
    fn step(&mut self, FailedCase { template, example, .. }: &FailedCase, way: usize) -> Result<Step> {
        for example in example.smaller().swap_remove(way) {
            if self.tries >= MAX_TRIES || self.cpu_ms >= MAX_CPU_MS || self.began.elapsed() >= MAX_WALL {
                return Ok(Step::OutOfTime);
            }
            let recording = Recording { overrun: OVERRUN, ..Recording::default() };
            let result = self.check.environment.play(self.worker, &template.case(&*example), self.builds, recording)?;
            self.tries += 1;
            self.cpu_ms += result.cpu_ms;
            (self.advance)();
            // A case that is only just too slow may pass when it is repeated.
            if Symptom::of(&result) == self.symptom && !is_narrow_miss(&result) {
                return Ok(Step::Smaller(Box::new(FailedCase { template: template.clone(), example, result })));
            }
        }
        Ok(Step::NoneSmaller)
    }
}
