//! The report for a spreadsheet.

use super::cells::{self, number};
use super::summary::{self, Grid};
use crate::error::{OrMachine, Result};
use crate::results::{Document, Group, Kind, Submission};
use crate::text::escaped;

pub fn render(document: &Document) -> Result<Vec<u8>> {
    let rows = match document.kind {
        Kind::Run => case_rows(&document.submissions[0]),
        Kind::Class => submission_rows(&document.submissions)?,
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

/// Empty after a failure of the referee, so that no gradebook takes its 0 for a mark.
fn mark(mark: Option<f64>) -> String {
    mark.map(number).unwrap_or_default()
}

/// With parts, each case also has the mark of its part and of the whole.
fn case_rows(run: &Submission) -> Vec<Vec<String>> {
    let figures = cells::figure_names(&run.cases);
    let of_parts: &[&str] = if run.groups.is_empty() { &[] } else { &["part", "part_score", "part_max_score", "mark"] };
    let headings = ["case", "verdict", "score", "rounds"].iter().chain(&figures);
    let headings = headings.chain(&["cpu_ms", "wall_ms", "memory_kib", "message"]).chain(of_parts);
    let mut rows = vec![headings.map(|heading| inert(heading)).collect()];
    let parts: Vec<_> = run.groups.iter().map(|part| (part, mark(run.mark_of(part)))).collect();
    let whole = mark(run.mark());
    for case in &run.cases {
        let mut row =
            vec![inert(&case.name), case.verdict.to_string(), mark(case.mark()), case.rounds.len().to_string()];
        let exact = |name| case.figures.get(name).filter(|_| case.verdict.is_scored())?.as_f64();
        row.extend(figures.iter().map(|&name| exact(name).map_or_else(|| inert(&cells::figure(case, name)), number)));
        row.extend([number(case.cpu_ms), number(case.wall_ms), case.memory_kib.to_string(), inert(&case.message)]);
        if !parts.is_empty() {
            let part = parts.iter().find(|(part, _)| Group::is_within(&case.name, &part.name));
            let part = part.map(|(part, mark)| [inert(&part.name), mark.clone(), number(part.max_score)]);
            row.extend(part.unwrap_or_default().into_iter().chain([whole.clone()]));
        }
        rows.push(row);
    }
    rows
}

fn submission_rows(class: &[Submission]) -> Result<Vec<Vec<String>>> {
    let (grid, parts) = (Grid::new(class)?, summary::groups(class));
    let mut headings = ["rank", "name", "verdict", "score"].map(String::from).to_vec();
    headings.extend(parts.iter().map(|part| inert(&format!("part {}", part.name))));
    headings.extend(grid.names.iter().map(|name| inert(&format!("case {name}"))));
    headings.push("reason".to_owned());
    let mut rows = vec![headings];
    for (submission, places) in class.iter().zip(&grid.rows) {
        let rank = submission.standing().map(|rank| rank.to_string()).unwrap_or_default();
        let mut row =
            vec![rank, inert(&submission.shown_name()), submission.verdict.to_string(), mark(submission.mark())];
        row.extend(parts.iter().map(|part| mark(submission.mark_in(&part.name))));
        row.extend(places.iter().map(|place| mark(place.and_then(|place| submission.cases[place].mark()))));
        row.push(inert(&submission.reason()));
        rows.push(row);
    }
    Ok(rows)
}
