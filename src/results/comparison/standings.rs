//! The order of any number of contestants on the same cases, and how sure the first one's lead is.

use serde::Serialize;

use super::{Basis, Side, compare};
use crate::results::speed::{self, Speed};
use crate::results::{CaseResult, Conditions, Document, SubmissionResult};

#[derive(Debug, Serialize)]
pub struct Standing {
    pub name: String,
    pub rank: Option<usize>,
    pub score: Option<f64>,
    /// The CPU time of all its cases.
    pub cpu_ms: f64,
    pub failed: Vec<CaseResult>,
    /// How it compares with the contestant in first place. That contestant has `None` here.
    pub against_first: Option<Gap>,
}

/// A contestant as A, compared with the first as B.
#[derive(Debug, Serialize)]
pub struct Gap {
    pub better: Option<Side>,
    pub basis: Basis,
    pub difference: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub faster: Option<Side>,
    pub speed: Option<Speed>,
}

/// Ranks the runs by score, and equal scores by time.
pub fn standings(conditions: &Conditions, runs: &[SubmissionResult]) -> Vec<Standing> {
    let mut ranked = Document::class(conditions.clone(), runs.into()).submissions;
    if !conditions.scoring.contest {
        speed::break_ties(&mut ranked);
    }
    let gap = |run: &SubmissionResult| {
        let found = compare(conditions, run, &ranked[0]);
        let (better, basis, difference, interval) = (found.better, found.basis, found.difference, found.interval);
        Gap { better, basis, difference, interval, faster: found.faster, speed: found.speed }
    };
    let standing = |(position, run): (usize, &SubmissionResult)| Standing {
        name: run.name.clone(),
        rank: run.rank,
        score: run.score,
        cpu_ms: run.played_cpu_ms(),
        failed: run.cases.iter().filter(|case| !case.verdict.is_scored()).cloned().collect(),
        against_first: (position > 0).then(|| gap(run)),
    };
    ranked.iter().enumerate().map(standing).collect()
}
