//! The report for a spreadsheet.

use super::cells::number;
use super::spreadsheet::{self, Cell};
use crate::base::error::{OrMachine, Result};
use crate::base::text::escaped;
use crate::results::Document;

pub fn render(document: &Document) -> Result<Vec<u8>> {
    let written = |cell: &Cell| match cell {
        Cell::Text(text) => inert(text),
        Cell::Number(value) => value.map(number).unwrap_or_default(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in spreadsheet::rows(document)? {
        writer.write_record(row.iter().map(written)).or_machine("cannot make the table")?;
    }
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
