//! The report for a spreadsheet.

use super::cells;
use super::entry::{Entry, Grid, entries};
use crate::error::{OrMachine, Result};
use crate::results::{CaseResult, Document, first_unjudged};
use crate::text::escaped;

pub fn render(document: &Document) -> Result<Vec<u8>> {
    let rows = match document {
        Document::Run(run) => case_rows(&run.cases),
        Document::Class(_) => submission_rows(&entries(document))?,
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).or_machine("cannot make the table")?;
    writer.into_inner().or_machine("cannot make the table")
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let is_formula =
            part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    escaped(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

fn number(value: f64) -> String {
    ((value * 1e6).round() / 1e6).to_string()
}

/// Empty after a failure of the referee, so that no gradebook takes its 0 for a mark.
fn mark(score: f64, cases: &[CaseResult]) -> String {
    if first_unjudged(cases).is_some() { String::new() } else { number(score) }
}

fn case_mark(case: &CaseResult) -> String {
    mark(case.score, std::slice::from_ref(case))
}

fn case_rows(cases: &[CaseResult]) -> Vec<Vec<String>> {
    let figures = cells::figure_names(cases);
    let headings = ["case", "verdict", "score", "rounds"].iter().chain(&figures);
    let headings = headings.chain(&["cpu_ms", "wall_ms", "memory_kib", "message"]);
    let mut rows = vec![headings.map(|heading| inert(heading)).collect()];
    for case in cases {
        let mut row = vec![inert(&case.name), case.verdict.to_string(), case_mark(case), case.rounds.len().to_string()];
        row.extend(figures.iter().map(|&name| match case.figures.get(name).and_then(|figure| figure.as_f64()) {
            Some(value) => number(value),
            None => inert(&cells::figure(case, name)),
        }));
        row.extend([number(case.cpu_ms), number(case.wall_ms), case.memory_kib.to_string(), inert(&case.message)]);
        rows.push(row);
    }
    rows
}

fn submission_rows(entries: &[Entry]) -> Result<Vec<Vec<String>>> {
    let grid = Grid::new(entries)?;
    let mut headings = ["rank", "name", "verdict", "score"].map(String::from).to_vec();
    headings.extend(grid.names.iter().map(|name| inert(&format!("case {name}"))));
    headings.push("reason".to_owned());
    let mut rows = vec![headings];
    for (entry, places) in entries.iter().zip(&grid.rows) {
        let mut row =
            vec![entry.rank.to_string(), inert(&entry.name), entry.verdict.to_string(), mark(entry.score, entry.cases)];
        row.extend(places.iter().map(|place| place.map(|place| case_mark(&entry.cases[place])).unwrap_or_default()));
        row.push(inert(&entry.reason()));
        rows.push(row);
    }
    Ok(rows)
}
