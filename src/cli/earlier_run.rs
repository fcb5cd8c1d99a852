//! An argument of `compare` that names earlier results in place of a program: a run of the history, or a JSON file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::base::error::{Result, bail, ensure};
use crate::base::text::{counted, escaped};
use crate::results::history::{self, Sources};
use crate::results::json;
use crate::results::{Conditions, Kind, SubmissionResult};
use crate::scoring::Group;

#[derive(Clone)]
pub struct EarlierRun {
    pub conditions: Conditions,
    pub run: SubmissionResult,
    /// The solver's files, if the history still has them. With those it can be played again.
    pub sources: Option<Sources>,
}

impl EarlierRun {
    /// Gives `None` if the word names a program. A number names a run of the history, unless a file has that name.
    pub fn named(word: &str) -> Result<Option<Self>> {
        let path = Path::new(word);
        if let (Ok(number), false) = (word.parse(), path.exists()) {
            let history::Record { command, conditions, run, sources, .. } = history::read(number)?;
            let name = escaped(format!("run {number}: {command}"));
            return Ok(Some(Self {
                conditions,
                run: SubmissionResult { name, ..run },
                sources: sources.filter(Sources::are_kept),
            }));
        }
        // A word with a blank, such as `solver tuned.json`, is a command unless there is such a file.
        let is_path = path.is_file() || !word.contains(' ');
        if !is_path || !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Ok(None);
        }
        let mut document = json::read(path)?.document;
        ensure!(
            document.kind == Kind::Run,
            "{word} holds a class; save one member with `referee report --format json --submission NAME`"
        );
        let run = SubmissionResult { name: escaped(word), ..document.submissions.remove(0) };
        Ok(Some(Self { conditions: document.conditions, run, sources: None }))
    }

    /// Fails unless it can be compared with results under `conditions`, which the message calls `other`.
    pub fn ensure_like(&self, conditions: &Conditions, other: &str) -> Result<()> {
        match self.conditions.mismatch(conditions) {
            Some(mismatch) => bail!("\"{}\" cannot be compared with {other}: {mismatch}", self.run.name),
            None => Ok(()),
        }
    }
}

/// Reduces the runs to the cases that all of them played, in the same order. If `chosen` names cases or parts, only
/// those are kept.
pub fn paired(all: Vec<EarlierRun>, chosen: &[String]) -> Result<(Conditions, Vec<SubmissionResult>)> {
    all[1..].iter().try_for_each(|other| all[0].ensure_like(&other.conditions, &format!("\"{}\"", other.run.name)))?;
    let conditions = all[0].conditions.clone();
    let runs: Vec<SubmissionResult> = all.into_iter().map(|earlier| earlier.run).collect();
    if !conditions.scoring.scores_any_selection() {
        let is_whole = chosen.is_empty() && runs.iter().all(|run| run.case_count() == runs[0].case_count());
        ensure!(is_whole, "a package scores a run as a whole, so only whole runs of the same cases can be compared");
        return Ok((conditions, runs));
    }
    let is_chosen = |case: &str| {
        chosen.is_empty()
            || chosen.iter().any(|name| case == name || Group::is_within(case, name.trim_end_matches('/')))
    };
    let mut common: Vec<String> = runs[0].cases.iter().map(|case| case.name.clone()).collect();
    for run in &runs {
        let played: HashSet<&String> = run.cases.iter().map(|case| &case.name).collect();
        common.retain(|case| played.contains(case) && is_chosen(case));
    }
    ensure!(!common.is_empty(), "the runs have no case in common");
    if chosen.is_empty() && runs.iter().any(|run| run.cases.len() > common.len()) {
        log::warn!("only what every run played counts: {}", counted(common.len(), "case"));
    }
    let shortened = |SubmissionResult { name, cases, timings, .. }: SubmissionResult| {
        let mut by_name: HashMap<_, _> = cases.into_iter().map(|case| (case.name.clone(), case)).collect();
        let cases = common.iter().filter_map(|case| by_name.remove(case)).collect();
        SubmissionResult { timings, ..SubmissionResult::new(name, &conditions.scoring, cases, &[]) }
    };
    let runs = runs.into_iter().map(shortened).collect();
    Ok((conditions, runs))
}
