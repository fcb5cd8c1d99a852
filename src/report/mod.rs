//! Shows results in one of several formats, a file each.
//!
//! Results may come from a file that anyone wrote, so every format escapes their text again.

mod cells;
mod csv;
mod explanation;
mod gradescope;
mod junit;
mod table;
mod text;

use std::io::{self, Write};

use anyhow::Result;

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
        Format::Html => anyhow::bail!("the page is not written yet"),
    }
    Ok(output.flush()?)
}

fn write_json(value: &impl serde::Serialize, output: &mut impl Write) -> io::Result<()> {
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

/// Such as `word, seed 1`.
fn deal(document: &Document) -> String {
    let (game, seed) = match document {
        Document::Run(run) => (&run.game, &run.seed),
        Document::Class(class) => (&class.game, &class.seed),
    };
    escaped(format!("{game}, seed {seed}"))
}

impl Entry<'_> {
    /// Such as `6 cases: 4 AC, 2 TLE`.
    fn tally(&self) -> String {
        let mut parts = verdict_counts(self.cases.iter().map(|case| case.verdict));
        if self.unplayed > 0 {
            parts.push(format!("{} not played", self.unplayed));
        }
        format!("{}: {}", counted(self.cases.len().saturating_add(self.unplayed), "case"), parts.join(", "))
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

fn sandbox(enforced: &[String]) -> String {
    if enforced.is_empty() { "no sandbox".to_owned() } else { escaped(format!("sandbox: {}", enforced.join(", "))) }
}
