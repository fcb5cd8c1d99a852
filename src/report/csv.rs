//! The report as CSV, written so that a spreadsheet neither alters an id nor runs a name as a formula.

use super::cells::number;
use super::spreadsheet::{self, Cell};
use crate::base::error::{OrMachine, Result};
use crate::base::text::escaped;
use crate::results::Document;

pub fn render(document: &Document) -> Result<Vec<u8>> {
    let written = |cell: &Cell| match cell {
        Cell::Identifier(digits) if would_lose_digits(digits) => format!("=\"{digits}\""),
        Cell::Text(text) | Cell::Identifier(text) => inert(text),
        Cell::Lines(lines) => Vec::from_iter(lines.iter().map(|line| inert(line))).join("\n"),
        Cell::Number(value) => value.map(number).unwrap_or_default(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in spreadsheet::rows(document)? {
        writer.write_record(row.iter().map(written)).or_machine("cannot make the table")?;
    }
    let table = writer.into_inner().or_machine("cannot make the table")?;
    // Without a byte-order mark, Excel reads the file in a legacy encoding. That is harmless only for ASCII.
    Ok(if table.is_ascii() { table } else { ["\u{feff}".as_bytes(), &table].concat() })
}

/// Whether Excel would alter this id. Excel reads digits as a number even if they are in quotes, so it drops leading
/// zeros and shows a long id as `1.2E+11`.
fn would_lose_digits(text: &str) -> bool {
    const MAX_DIGITS: usize = 11;
    text.bytes().all(|byte| byte.is_ascii_digit())
        && (text.len() > MAX_DIGITS || (text.len() > 1 && text.starts_with('0')))
}

/// Puts `'` before text that a spreadsheet would run as a formula. Some split cells at semicolons, so the text after
/// each is guarded too.
fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let is_formula =
            part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    escaped(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
