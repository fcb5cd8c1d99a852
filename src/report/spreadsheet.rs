//! The table that CSV and Excel's workbook show: a row per case of a run, or per submission of a class.

use super::cells;
use super::summary::{self, Grid};
use crate::base::error::Result;
use crate::results::{Document, Kind, SubmissionResult};
use crate::scoring::Group;

/// The headings of the last columns in the table of a class.
pub const DETAILS: [&str; 4] = ["id", "late", "entry", "language"];

#[derive(Clone)]
pub enum Cell {
    Text(String),
    /// Text of several lines.
    Lines(Vec<String>),
    /// A name or an id, which must stay as it is even if it is all digits.
    Identifier(String),
    /// A number. The cell is empty if there is no mark, so that no gradebook reads it as 0.
    Number(Option<f64>),
}

/// The first row has the headings. In a class, those who are held for review come first.
pub fn rows(document: &Document) -> Result<Vec<Vec<Cell>>> {
    match document.kind {
        Kind::Run => Ok(case_rows(document)),
        Kind::Class => submission_rows(&document.submissions, &document.conditions.scoring),
    }
}

fn text(text: impl ToString) -> Cell {
    Cell::Text(text.to_string())
}

fn number(value: f64) -> Cell {
    Cell::Number(Some(value))
}

/// One row for each case of a run. If there are parts, each row also has the mark of its part and of the whole.
fn case_rows(document: &Document) -> Vec<Vec<Cell>> {
    let (run, scoring) = (&document.submissions[0], &document.conditions.scoring);
    let figures = cells::figure_names(&run.cases);
    let of_parts: &[&str] = if run.groups.is_empty() { &[] } else { &["part", "part_score", "part_max_score", "mark"] };
    let headings = ["case", "verdict", "score", "rounds"].iter().chain(&figures);
    let headings = headings.chain(&["cpu_ms", "wall_ms", "memory_kib", "message"]).chain(of_parts);
    let mut rows = vec![headings.map(text).collect()];
    let parts: Vec<_> = run.groups.iter().map(|part| (part, run.mark_of(part, scoring))).collect();
    let whole = run.mark();
    for case in &run.cases {
        let mut row = vec![
            text(&case.name),
            text(case.verdict),
            Cell::Number(cells::case_mark(case, scoring)),
            number(case.rounds.len() as f64),
        ];
        let exact = |name| case.figures.get(name).filter(|_| case.verdict.is_scored())?.as_f64();
        row.extend(figures.iter().map(|&name| exact(name).map_or_else(|| text(cells::figure(case, name)), number)));
        let usage = [case.cpu_ms, case.wall_ms, case.memory_kib as f64];
        row.extend(usage.map(|amount| Cell::Number((!document.conceals(case)).then_some(amount))));
        row.push(text(&case.message));
        if !parts.is_empty() {
            row.extend(match parts.iter().find(|(part, _)| Group::is_within(&case.name, &part.name)) {
                Some(&(part, mark)) => [text(&part.name), Cell::Number(mark), Cell::Number(part.maximum())],
                None => [text(""), text(""), text("")],
            });
            row.push(Cell::Number(whole));
        }
        rows.push(row);
    }
    rows
}

fn submission_rows(class: &[SubmissionResult], scoring: &Group) -> Result<Vec<Vec<Cell>>> {
    let (grid, parts) = (Grid::new(class)?, summary::groups(class));
    let mut headings = ["rank", "name", "verdict", "score"].map(text).to_vec();
    headings.extend(scoring.contest.then(|| text("cpu_ms")));
    headings.extend(parts.iter().map(|part| text(format!("part {}", part.name))));
    headings.extend(grid.names.iter().map(|name| text(format!("case {name}"))));
    headings.extend(["reason", "review", "to_paste", "remarks"].iter().chain(&DETAILS).map(text));
    let mut ranked: Vec<_> = class.iter().zip(&grid.rows).collect();
    ranked.sort_by_key(|(submission, _)| submission.review.is_none());
    let mut rows = vec![headings];
    for (submission, places) in ranked {
        let SubmissionResult { upload, entry, language, review, .. } = submission;
        let optional = |value: &Option<String>| text(value.as_deref().unwrap_or_default());
        let rank = Cell::Number(submission.rank.map(|rank| rank as f64));
        let name = Cell::Identifier(submission.shown_name());
        let mut row = vec![rank, name, text(submission.verdict), Cell::Number(submission.mark())];
        row.extend(scoring.contest.then_some(Cell::Number(submission.cpu_ms)));
        // A held submission's scores are left empty, so that nobody adds them up to a mark.
        let mark = |mark: Option<f64>| Cell::Number(mark.filter(|_| review.is_none()));
        row.extend(parts.iter().map(|part| mark(submission.mark_in(&part.name, scoring))));
        row.extend(
            places
                .iter()
                .map(|place| mark(place.and_then(|place| cells::case_mark(&submission.cases[place], scoring)))),
        );
        row.extend([
            text(submission.reason()),
            optional(review),
            if review.is_some() { Cell::Lines(submission.lines_to_paste()) } else { text("") },
            text(submission.remarks(scoring).join(" ")),
            Cell::Identifier(upload.id.clone().unwrap_or_default()),
        ]);
        row.push(text(upload.late.map_or("", |is_late| if is_late { "yes" } else { "no" })));
        row.extend([optional(entry), optional(language)]);
        rows.push(row);
    }
    Ok(rows)
}
