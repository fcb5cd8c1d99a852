//! Compares each recorded run with the best score that any run has had in each of its cases.

use std::collections::HashMap;

use serde::Serialize;

use super::{Record, Sources};
use crate::base::verdict::Verdict;
use crate::results::CaseResult;
use crate::results::contest::share_of_best;

#[derive(Serialize)]
pub struct Standing<'a> {
    pub number: u64,
    pub time: &'a str,
    pub command: &'a str,
    pub note: Option<&'a str>,
    /// A short digest of its sources, if they can be restored.
    pub version: Option<String>,
    pub verdict: Verdict,
    /// None if the referee failed.
    pub score: Option<f64>,
    /// Runs with the same settings form a series, numbered from 1. A run is compared only with its own series.
    pub series: usize,
    /// The mean over its cases of the score as a percentage of the best score.
    pub percent_of_best: f64,
    pub cases: Vec<BestCase<'a>>,
}

#[derive(Serialize)]
pub struct BestCase<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub score: f64,
    /// The best score in this case. There is none until some run has played it legally.
    pub best: Option<f64>,
    /// The number of the first run that had the best score.
    pub best_run: Option<u64>,
    /// The score as a share of the best score, from 0 to 1.
    #[serde(skip)]
    pub share: f64,
    #[serde(skip)]
    pub is_lower_better: bool,
}

#[derive(Clone, Copy)]
struct Best {
    score: f64,
    run: u64,
}

pub fn standings(records: &[Record]) -> Vec<Standing<'_>> {
    let series = series(records);
    let minimizes = |record: &Record, case: &CaseResult| record.conditions.scoring.group_of(&case.name).minimize;
    let mut bests: HashMap<(usize, &str), Best> = HashMap::new();
    for (record, &series) in records.iter().zip(&series) {
        for case in record.run.cases.iter().filter(|case| case.verdict.is_scored()) {
            let this = Best { score: case.score, run: record.number };
            let best = bests.entry((series, &case.name)).or_insert(this);
            let is_better = if minimizes(record, case) { this.score < best.score } else { this.score > best.score };
            if is_better {
                *best = this;
            }
        }
    }
    let standings = records.iter().zip(series).map(|(record, series)| {
        let cases = record.run.cases.iter().map(|case| {
            let best = bests.get(&(series, case.name.as_str()));
            let is_lower_better = minimizes(record, case);
            let share = best.map_or(0.0, |best| share(case, best.score, is_lower_better));
            let (best, best_run) = best.map(|best| (best.score, best.run)).unzip();
            BestCase {
                name: &case.name,
                verdict: case.verdict,
                score: case.score,
                best,
                best_run,
                share,
                is_lower_better,
            }
        });
        let cases: Vec<BestCase> = cases.collect();
        let dealt = cases.len().saturating_add(record.run.left_out()).max(1);
        Standing {
            number: record.number,
            time: &record.time,
            command: &record.command,
            note: record.note.as_deref(),
            version: record.sources.as_ref().and_then(Sources::version),
            verdict: record.run.verdict,
            score: record.run.mark(),
            series,
            percent_of_best: 100.0 * cases.iter().fold(0.0, |sum, case| sum + case.share) / dealt as f64,
            cases,
        }
    });
    standings.collect()
}

/// The numbers of the runs that have the best score of their series on their cases, in order. Of equal scores the latest
/// counts. Only runs with sources take part, since the point of keeping one is to restore it.
pub fn best_runs(records: &[Record]) -> Vec<u64> {
    let mut bests: HashMap<(usize, Vec<&str>), Best> = HashMap::new();
    for (record, series) in records.iter().zip(series(records)) {
        let has_files = record.sources.as_ref().and_then(Sources::version).is_some();
        let Some(score) = record.run.mark().filter(|_| has_files) else { continue };
        let this = Best { score: if record.conditions.scoring.minimize { -score } else { score }, run: record.number };
        let cases = record.run.cases.iter().map(|case| case.name.as_str()).collect();
        let best = bests.entry((series, cases)).or_insert(this);
        if this.score >= best.score {
            *best = this;
        }
    }
    let mut numbers: Vec<u64> = bests.values().map(|best| best.run).collect();
    numbers.sort_unstable();
    numbers
}

/// The series of each run, counted from 1.
fn series(records: &[Record]) -> Vec<usize> {
    let mut first_of_each_series: Vec<&Record> = Vec::new();
    let numbers = records.iter().map(|record| {
        let known =
            first_of_each_series.iter().position(|first| first.conditions.mismatch(&record.conditions).is_none());
        1 + known.unwrap_or_else(|| {
            first_of_each_series.push(record);
            first_of_each_series.len() - 1
        })
    });
    numbers.collect()
}

fn share(case: &CaseResult, best: f64, minimize: bool) -> f64 {
    if case.verdict.is_scored() { share_of_best(case.score, best, minimize) } else { 0.0 }
}
