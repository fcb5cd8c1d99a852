//! Shows results in one of several formats, a file each.
//!
//! Results may come from a file that anyone wrote, so every format escapes their text again.

mod cells;
pub mod comparison;
mod csv;
mod explanation;
mod gradescope;
mod junit;
mod page;
pub mod saved;
mod table;
mod text;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use anyhow::{Result, ensure};

use crate::results::{CaseResult, Document};
use crate::text::{counted, escaped};
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A table, and why cases failed
    Text,
    /// Everything, as `--json` gives it
    Json,
    /// For a spreadsheet: a row per case, or per submission of a class
    Csv,
    /// JUnit XML, for a CI service
    Junit,
    /// Gradescope's results.json
    Gradescope,
    /// One page that works offline
    Html,
}

/// Text comes with colour codes, for `anstream` to keep or strip. A failed write is an [`io::Error`].
pub fn write(format: Format, document: &Document, output: &mut dyn Write) -> Result<()> {
    let mut output = io::BufWriter::with_capacity(1 << 16, output);
    match format {
        Format::Text => text::write(document, &mut output)?,
        Format::Json => write_json(document, &mut output)?,
        Format::Csv => output.write_all(&csv::render(document)?)?,
        Format::Junit => output.write_all(junit::render(document)?.as_bytes())?,
        Format::Gradescope => write_json(&gradescope::results(document), &mut output)?,
        Format::Html => output.write_all(page::render(document)?.as_bytes())?,
    }
    Ok(output.flush()?)
}

pub fn write_json(value: &impl serde::Serialize, output: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *output, value)?;
    writeln!(output)
}

/// A run or one submission of a class, for the formats that treat them alike.
struct Entry<'a> {
    /// Escaped, and never empty.
    name: String,
    rank: usize,
    verdict: Verdict,
    score: f64,
    unplayed: usize,
    cases: &'a [CaseResult],
}

fn entries(document: &Document) -> Vec<Entry<'_>> {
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

impl Document {
    /// The game and the seed.
    fn deal(&self) -> (&str, &str) {
        match self {
            Self::Run(run) => (&run.game, &run.seed),
            Self::Class(class) => (&class.game, &class.seed),
        }
    }

    fn sandbox(&self) -> &[String] {
        match self {
            Self::Run(run) => &run.sandbox,
            Self::Class(class) => &class.sandbox,
        }
    }
}

/// Such as `word, seed 1`.
fn deal(document: &Document) -> String {
    let (game, seed) = document.deal();
    escaped(format!("{game}, seed {seed}"))
}

fn sandbox(document: &Document) -> String {
    match document.sandbox() {
        [] => "no sandbox".to_owned(),
        enforced => escaped(format!("sandbox: {}", enforced.join(", "))),
    }
}

/// Such as `3 submissions: 2 AC, 1 CE`.
fn class_tally(entries: &[Entry]) -> String {
    tally(counted(entries.len(), "submission"), verdict_counts(entries.iter().map(|entry| entry.verdict)))
}

fn tally(whole: String, parts: Vec<String>) -> String {
    if parts.is_empty() { whole } else { format!("{whole}: {}", parts.join(", ")) }
}

/// A row of cases for each entry, with a column for each case that any of them played.
struct Grid<'a> {
    names: Vec<&'a str>,
    /// Where each column's case is among the entry's cases.
    rows: Vec<Vec<Option<usize>>>,
}

impl<'a> Grid<'a> {
    const MAX_CELLS: usize = 10_000_000;

    fn new(entries: &[Entry<'a>]) -> Result<Self> {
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
    fn tally(&self) -> String {
        let mut parts = verdict_counts(self.cases.iter().map(|case| case.verdict));
        if self.unplayed > 0 {
            parts.push(format!("{} not played", self.unplayed));
        }
        tally(counted(self.cases.len().saturating_add(self.unplayed), "case"), parts)
    }

    /// The message of the case that decided the verdict; empty for AC.
    fn reason(&self) -> String {
        match self.cases.iter().find(|case| case.verdict == self.verdict) {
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
fn verdict_counts(verdicts: impl Iterator<Item = Verdict>) -> Vec<String> {
    let mut verdicts: Vec<Verdict> = verdicts.collect();
    verdicts.sort_by_key(|&verdict| verdict as u8);
    verdicts.chunk_by(|a, b| a == b).map(|alike| format!("{} {}", alike.len(), alike[0])).collect()
}
