//! A run and a class in one shape, and the summaries that several formats give of them.

use std::collections::{HashMap, HashSet};

use crate::error::{Result, ensure};
use crate::results::{CaseResult, Document, first_unjudged};
use crate::text::{counted, escaped};
use crate::verdict::Verdict;

/// A run or one submission of a class, for the formats that treat them alike.
pub struct Entry<'a> {
    /// Escaped, and never empty.
    pub name: String,
    pub rank: usize,
    pub verdict: Verdict,
    pub score: f64,
    pub unplayed: usize,
    pub cases: &'a [CaseResult],
}

pub fn entries(document: &Document) -> Vec<Entry<'_>> {
    let shown = |name: &str| if name.is_empty() { "contestant".to_owned() } else { escaped(name) };
    match document {
        Document::Run(run) => vec![Entry {
            name: shown(&run.name),
            rank: 1,
            verdict: run.verdict,
            score: run.score,
            unplayed: run.unplayed,
            cases: &run.cases,
        }],
        Document::Class(class) => (class.submissions.iter())
            .map(|submission| Entry {
                name: shown(&submission.name),
                rank: submission.rank,
                verdict: submission.verdict,
                score: submission.score,
                unplayed: 0,
                cases: &submission.cases,
            })
            .collect(),
    }
}

/// Such as `word, seed 1`.
pub fn deal(document: &Document) -> String {
    let (game, seed) = document.deal();
    escaped(format!("{game}, seed {seed}"))
}

pub fn sandbox(document: &Document) -> String {
    match document.sandbox() {
        [] => "no sandbox".to_owned(),
        enforced => escaped(format!("sandbox: {}", enforced.join(", "))),
    }
}

/// Such as `3 submissions: 2 AC, 1 CE`.
pub fn class_tally(entries: &[Entry]) -> String {
    tally(counted(entries.len(), "submission"), verdict_counts(entries.iter().map(|entry| entry.verdict)))
}

fn tally(whole: String, parts: Vec<String>) -> String {
    if parts.is_empty() { whole } else { format!("{whole}: {}", parts.join(", ")) }
}

/// A row of cases for each entry, with a column for each case that any of them played.
pub struct Grid<'a> {
    pub names: Vec<&'a str>,
    /// Where each column's case is among the entry's cases.
    pub rows: Vec<Vec<Option<usize>>>,
}

impl<'a> Grid<'a> {
    const MAX_CELLS: usize = 10_000_000;

    pub fn new(entries: &[Entry<'a>]) -> Result<Self> {
        let mut seen = HashSet::new();
        let names = entries.iter().flat_map(|entry| entry.cases).map(|case| case.name.as_str());
        let names: Vec<&str> = names.filter(|&name| seen.insert(name)).collect();
        ensure!(names.len() * entries.len() <= Self::MAX_CELLS, "the table would have over {} cells", Self::MAX_CELLS);
        let row = |entry: &Entry| {
            let places: HashMap<&str, usize> = entry.cases.iter().map(|case| case.name.as_str()).zip(0..).collect();
            names.iter().map(|name| places.get(name).copied()).collect()
        };
        Ok(Self { rows: entries.iter().map(row).collect(), names })
    }
}

impl Entry<'_> {
    /// Such as `6 cases: 4 AC, 2 TLE`.
    pub fn tally(&self) -> String {
        let mut parts = verdict_counts(self.cases.iter().map(|case| case.verdict));
        if self.unplayed > 0 {
            parts.push(format!("{} not played", self.unplayed));
        }
        tally(counted(self.cases.len().saturating_add(self.unplayed), "case"), parts)
    }

    /// The message of a case that the referee failed on, or else of the one that decided the verdict; empty for AC.
    pub fn reason(&self) -> String {
        match first_unjudged(self.cases).or_else(|| self.cases.iter().find(|case| case.verdict == self.verdict)) {
            None => String::new(),
            Some(case) => match case.verdict {
                Verdict::Ac => String::new(),
                Verdict::Ce => escaped(&case.message),
                _ => escaped(format!("case {}: {}", case.name, case.message)),
            },
        }
    }
}

/// Such as `4 AC` and `2 TLE`.
pub fn verdict_counts(verdicts: impl Iterator<Item = Verdict>) -> Vec<String> {
    let mut verdicts: Vec<Verdict> = verdicts.collect();
    verdicts.sort_by_key(|&verdict| verdict as u8);
    verdicts.chunk_by(|a, b| a == b).map(|alike| format!("{} {}", alike.len(), alike[0])).collect()
}
