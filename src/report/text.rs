//! The report for a terminal.

use std::io::{self, Write};

use super::cells::{self, verdict_style};
use super::entry::{Entry, class_tally, deal, entries, sandbox};
use super::explanation::{Full, Headline};
use super::table::{self, Cell};
use crate::results::{CaseResult, Document};
use crate::text::{clipped, counted, escaped, excerpt};
use crate::verdict::Verdict;

/// Past this many, only a new verdict is explained in full.
const MAX_EXPLAINED: usize = 4;
const MAX_HEADLINES: usize = 5;
const REASON_WIDTH: usize = 80;

pub fn write(document: &Document, output: &mut dyn Write) -> io::Result<()> {
    let entries = entries(document);
    match document {
        Document::Run(_) => write_run(&entries[0], &deal(document), output),
        Document::Class(_) => write_class(&entries, document, output),
    }
}

fn verdict_cell(verdict: Verdict) -> Cell {
    Cell::left(verdict).styled(verdict_style(verdict))
}

fn write_run(run: &Entry, deal: &str, output: &mut dyn Write) -> io::Result<()> {
    let figures: Vec<_> = cells::figure_names(run.cases).into_iter().map(|name| (name, escaped(name))).collect();
    let row = |case: &CaseResult| {
        let rounds = if case.rounds.is_empty() { String::new() } else { case.rounds.len().to_string() };
        let if_ran = |text: String| Cell::right(if case.verdict == Verdict::Ce { String::new() } else { text });
        let remark = if case.verdict == Verdict::Ac { excerpt(&case.message) } else { String::new() };
        let mut row = vec![
            ("case", Cell::left(escaped(&case.name))),
            ("verdict", verdict_cell(case.verdict)),
            ("rounds", Cell::right(rounds)),
        ];
        row.extend(figures.iter().map(|(name, heading)| (heading.as_str(), Cell::right(cells::figure(case, name)))));
        row.extend([
            ("score", Cell::right(cells::score(case.score))),
            ("time", if_ran(cells::time(case.cpu_ms))),
            ("memory", if_ran(cells::memory(case.memory_kib))),
            ("message", Cell::left(remark)),
        ]);
        row
    };
    table::write(run.cases.iter().map(row).collect(), output)?;
    write_failures(run.cases.iter().filter(|case| case.verdict != Verdict::Ac), output)?;
    let style = verdict_style(run.verdict);
    let score = cells::score(run.score);
    writeln!(output, "\n{style}{}{style:#}  score {score}  ({deal}; {})", run.verdict, run.tally())
}

/// Explains the first case of each kind of failure, and gives the others a line at most.
pub fn write_failures<'a>(cases: impl Iterator<Item = &'a CaseResult>, output: &mut dyn Write) -> io::Result<()> {
    let hint = |case: &'a CaseResult| case.explanation.as_ref().map(|explanation| &explanation.hint);
    let (mut explained, mut others) = (Vec::<&CaseResult>::new(), Vec::new());
    for case in cases {
        let is_full = explained.len() >= MAX_EXPLAINED;
        if explained.iter().any(|shown| shown.verdict == case.verdict && (is_full || hint(shown) == hint(case))) {
            others.push(case);
        } else {
            writeln!(output, "\n{}", Full(case))?;
            explained.push(case);
        }
    }
    if others.is_empty() {
        return Ok(());
    }
    writeln!(output)?;
    let count = others.len();
    others
        .retain(|case| explained.iter().all(|shown| (shown.verdict, &shown.message) != (case.verdict, &case.message)));
    if count > others.len() {
        writeln!(output, "{} with the same message", counted(count - others.len(), "more case"))?;
    }
    for case in others.iter().take(MAX_HEADLINES) {
        writeln!(output, "{}", Headline(case))?;
    }
    if others.len() > MAX_HEADLINES {
        writeln!(output, "and {}", counted(others.len() - MAX_HEADLINES, "more case"))?;
    }
    if !others.is_empty() {
        writeln!(output, "(to see one of these in full, play it alone with --case NAME)")?;
    }
    Ok(())
}

fn write_class(entries: &[Entry], document: &Document, output: &mut dyn Write) -> io::Result<()> {
    let row = |entry: &Entry| {
        let accepted = entry.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        vec![
            ("rank", Cell::right(entry.rank)),
            ("name", Cell::left(&entry.name)),
            ("verdict", verdict_cell(entry.verdict)),
            ("score", Cell::right(cells::score(entry.score))),
            ("accepted", Cell::right(format!("{accepted}/{}", entry.cases.len()))),
            ("reason", Cell::left(clipped(entry.reason().as_bytes(), REASON_WIDTH))),
        ]
    };
    table::write(entries.iter().map(row).collect(), output)?;
    writeln!(output, "\n{}  ({}; {})", class_tally(entries), deal(document), sandbox(document))
}
