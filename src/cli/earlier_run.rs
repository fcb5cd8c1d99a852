//! A side of `compare` that was played before: a run of the history, or saved JSON.

use std::collections::HashMap;
use std::path::Path;

use crate::base::error::{Result, bail, ensure};
use crate::base::text::{counted, escaped};
use crate::results::history;
use crate::results::json;
use crate::results::{Conditions, Kind, Submission};
use crate::scoring::Group;

pub struct EarlierRun {
    pub conditions: Conditions,
    pub run: Submission,
}

impl EarlierRun {
    /// Gives `None` if the word names a program. A number names a run of the history, unless a file has that name.
    pub fn named(word: &str) -> Result<Option<Self>> {
        let path = Path::new(word);
        if let (Ok(number), false) = (word.parse(), path.exists()) {
            let history::Record { command, conditions, run, .. } = history::read(number)?;
            let name = escaped(format!("run {number}: {command}"));
            return Ok(Some(Self { conditions, run: Submission { name, ..run } }));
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
        let run = Submission { name: escaped(word), ..document.submissions.remove(0) };
        Ok(Some(Self { conditions: document.conditions, run }))
    }

    /// Fails unless it can be compared with results under `conditions`, which the message calls `other`.
    pub fn ensure_like(&self, conditions: &Conditions, other: &str) -> Result<()> {
        match self.conditions.mismatch(conditions) {
            Some(mismatch) => bail!("\"{}\" cannot be compared with {other}: {mismatch}", self.run.name),
            None => Ok(()),
        }
    }
}

/// Both runs, with only the cases that both played, in one order. `chosen` may name some cases or parts.
pub fn paired(mut a: EarlierRun, mut b: EarlierRun, chosen: &[String]) -> Result<(Conditions, Vec<Submission>)> {
    a.ensure_like(&b.conditions, &format!("\"{}\"", b.run.name))?;
    if !a.conditions.scoring.scores_any_selection() {
        let dealt = |run: &Submission| run.cases.len().saturating_add(run.left_out());
        let is_whole = chosen.is_empty() && dealt(&a.run) == dealt(&b.run);
        ensure!(is_whole, "a package scores a run as a whole, so only whole runs of the same cases can be compared");
        return Ok((a.conditions, vec![a.run, b.run]));
    }
    let is_chosen = |case: &str| {
        chosen.is_empty()
            || chosen.iter().any(|name| case == name || Group::is_within(case, name.trim_end_matches('/')))
    };
    let played = a.run.cases.len().max(b.run.cases.len());
    let mut of_b: HashMap<_, _> = b.run.cases.drain(..).map(|case| (case.name.clone(), case)).collect();
    let of_a = a.run.cases.drain(..).filter(|case| is_chosen(&case.name));
    let (of_a, of_b): (Vec<_>, Vec<_>) = of_a.filter_map(|case| of_b.remove(&case.name).map(|its| (case, its))).unzip();
    ensure!(!of_a.is_empty(), "the two runs have no case in common");
    if of_a.len() < played && chosen.is_empty() {
        log::warn!("only what both runs played counts: {}", counted(of_a.len(), "case"));
    }
    let runs = [(a.run.name, of_a), (b.run.name, of_b)];
    let runs = runs.map(|(name, cases)| Submission::new(name, &a.conditions.scoring, cases, &[]));
    Ok((a.conditions, runs.into()))
}
