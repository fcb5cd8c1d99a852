//! The table that CSV and Excel's workbook show: a row per case of a run, or per submission of a class.

use super::cells;
use super::summary::{self, Grid};
use crate::base::error::Result;
use crate::results::{Document, Group, Kind, Submission};

#[derive(Clone)]
pub enum Cell {
    Text(String),
    /// Empty after a failure of the referee, so that no gradebook takes its 0 for a mark.
    Number(Option<f64>),
}

/// The first row has the headings.
pub fn rows(document: &Document) -> Result<Vec<Vec<Cell>>> {
    match document.kind {
        Kind::Run => Ok(case_rows(&document.submissions[0])),
        Kind::Class => submission_rows(&document.submissions),
    }
}

pub fn text(text: impl ToString) -> Cell {
    Cell::Text(text.to_string())
}

fn number(value: f64) -> Cell {
    Cell::Number(Some(value))
}

/// With parts, each case also has the mark of its part and of the whole.
fn case_rows(run: &Submission) -> Vec<Vec<Cell>> {
    let figures = cells::figure_names(&run.cases);
    let of_parts: &[&str] = if run.groups.is_empty() { &[] } else { &["part", "part_score", "part_max_score", "mark"] };
    let headings = ["case", "verdict", "score", "rounds"].iter().chain(&figures);
    let headings = headings.chain(&["cpu_ms", "wall_ms", "memory_kib", "message"]).chain(of_parts);
    let mut rows = vec![headings.map(text).collect()];
    let parts: Vec<_> = run.groups.iter().map(|part| (part, run.mark_of(part))).collect();
    let whole = run.mark();
    for case in &run.cases {
        let mut row =
            vec![text(&case.name), text(case.verdict), Cell::Number(case.mark()), number(case.rounds.len() as f64)];
        let exact = |name| case.figures.get(name).filter(|_| case.verdict.is_scored())?.as_f64();
        row.extend(figures.iter().map(|&name| exact(name).map_or_else(|| text(cells::figure(case, name)), number)));
        row.extend([number(case.cpu_ms), number(case.wall_ms), number(case.memory_kib as f64), text(&case.message)]);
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

fn submission_rows(class: &[Submission]) -> Result<Vec<Vec<Cell>>> {
    let (grid, parts) = (Grid::new(class)?, summary::groups(class));
    let mut headings = ["rank", "name", "verdict", "score"].map(text).to_vec();
    headings.extend(parts.iter().map(|part| text(format!("part {}", part.name))));
    headings.extend(grid.names.iter().map(|name| text(format!("case {name}"))));
    headings.push(text("reason"));
    let mut rows = vec![headings];
    for (submission, places) in class.iter().zip(&grid.rows) {
        let rank = Cell::Number(submission.standing().map(|rank| rank as f64));
        let mut row =
            vec![rank, text(submission.shown_name()), text(submission.verdict), Cell::Number(submission.mark())];
        row.extend(parts.iter().map(|part| Cell::Number(submission.mark_in(&part.name))));
        row.extend(places.iter().map(|place| Cell::Number(place.and_then(|place| submission.cases[place].mark()))));
        row.push(text(submission.reason()));
        rows.push(row);
    }
    Ok(rows)
}
