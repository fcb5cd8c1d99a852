//! Looks for the smallest case that fails in the same way.

use std::time::{Duration, Instant};

use super::{Failure, MadeCase};
use crate::base::cause::Cause;
use crate::base::error::{Error, Result};
use crate::base::progress;
use crate::base::verdict::Verdict;
use crate::diagnose::crashes::lacks_symbols;
use crate::engine::{Builds, Environment, OVERRUN, PlayOptions, is_narrow_miss};
use crate::play::Worker;
use crate::results::CaseResult;

const MAX_TRIES: usize = 1000;
/// The search is limited mainly by the contestant's CPU time, so that a busy machine gets as far as an idle one.
const MAX_CPU_MS: f64 = 10_000.0;
const MAX_WALL: Duration = Duration::from_secs(60);

/// What two failures have in common if one mistake is likely to cause both.
#[derive(PartialEq)]
pub enum Symptom {
    Passed,
    /// A crash whose line is not known yet. Finding it takes a slower build, so that is done once, after the search.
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
                cause: case.cause().generalised(),
                crash: case.crash().map(|crash| (crash.file.clone(), crash.line)),
            },
        }
    }
}

struct Search<'a> {
    environment: &'a Environment,
    worker: &'a mut Worker,
    builds: &'a Builds,
    symptom: Symptom,
    advance: &'a dyn Fn(),
    began: Instant,
    tries: usize,
    cpu_ms: f64,
}

enum Step {
    Smaller(Box<Failure>),
    NoneSmaller,
    OutOfTime,
}

pub struct Shrunk {
    /// `None` if no smaller case fails in the same way.
    pub smallest: Option<Failure>,
    /// Whether a limit or an interrupt ended the search.
    pub was_cut_short: bool,
}

/// A game has several ways to make a case smaller, such as fewer rounds or fewer words. Each is used until it finds
/// nothing more. That may give another way something new to try, so they take turns until none finds anything.
pub fn shrink(environment: &Environment, worker: &mut Worker, builds: &Builds, first: &Failure) -> Result<Shrunk> {
    progress::show(Some("tries to find a smaller case"), MAX_TRIES, |advance| {
        let (symptom, began) = (Symptom::of(&first.result), Instant::now());
        let mut search = Search { environment, worker, builds, symptom, advance, began, tries: 0, cpu_ms: 0.0 };
        let ways = first.case.example.smaller().len();
        let (mut smallest, mut way, mut fruitless_ways) = (None, 0, 0);
        while fruitless_ways < ways {
            match search.step(&smallest.as_ref().unwrap_or(first).case, way) {
                Ok(Step::Smaller(failure)) => (smallest, fruitless_ways) = (Some(*failure), 0),
                Ok(Step::NoneSmaller) => (way, fruitless_ways) = ((way + 1) % ways, fruitless_ways + 1),
                Ok(Step::OutOfTime) | Err(Error::Interrupted) => return Ok(Shrunk { smallest, was_cut_short: true }),
                Err(error) => return Err(error),
            }
        }
        Ok(Shrunk { smallest, was_cut_short: false })
    })
}

impl Search<'_> {
    /// Tries the smaller cases that one way gives, until one fails as the first did.
    fn step(&mut self, MadeCase { template, example }: &MadeCase, way: usize) -> Result<Step> {
        for example in example.smaller().swap_remove(way) {
            if self.tries >= MAX_TRIES || self.cpu_ms >= MAX_CPU_MS || self.began.elapsed() >= MAX_WALL {
                return Ok(Step::OutOfTime);
            }
            let case = MadeCase { template: template.clone(), example };
            let options = PlayOptions { overrun: OVERRUN, ..PlayOptions::default() };
            let result = self.environment.play(self.worker, &case.to_play(), self.builds, options)?;
            self.tries += 1;
            self.cpu_ms += result.cpu_ms;
            (self.advance)();
            // A case that is only just too slow may pass when it is repeated.
            if Symptom::of(&result) == self.symptom && !is_narrow_miss(&result) {
                return Ok(Step::Smaller(Box::new(Failure { case, result })));
            }
        }
        Ok(Step::NoneSmaller)
    }
}
