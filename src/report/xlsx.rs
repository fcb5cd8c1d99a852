//! The report as an Excel workbook. Its cells have types, so Excel cannot mistake a name for a formula or a number, or
//! read it in the wrong encoding, as it can with CSV.

use rust_xlsxwriter::{DocProperties, Format, Workbook, XlsxError};

use super::spreadsheet::{self, Cell, DETAILS};
use crate::base::error::{OrMachine, Result, ensure};
use crate::base::text::clipped;
use crate::results::{Document, Kind};

/// Excel's own limits.
const MAX_ROWS: usize = 1 << 20;
const MAX_COLUMNS: usize = 1 << 14;
/// The most characters in a cell, which is far below Excel's limit.
const MAX_TEXT: usize = 4000;
/// The widest column in pixels, so that one long reason does not fill the window.
const MAX_WIDTH: u32 = 500;

pub fn render(document: &Document) -> Result<Vec<u8>> {
    let mut rows = spreadsheet::rows(document)?;
    if document.kind == Kind::Class {
        // People want the details beside the name. The CSV has them last, since scripts count its columns.
        rows.iter_mut().for_each(|row| row[2..].rotate_right(DETAILS.len()));
    }
    ensure!(
        rows.len() <= MAX_ROWS && rows[0].len() <= MAX_COLUMNS,
        "the table is over Excel's limit of {MAX_ROWS} rows and {MAX_COLUMNS} columns; use --format csv"
    );
    workbook(&rows).or_machine("cannot make the workbook")
}

fn workbook(rows: &[Vec<Cell>]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // This marks the workbook as ours, so that the next one may replace it.
    workbook.set_properties(&DocProperties::new().set_author("referee"));
    let sheet = workbook.add_worksheet().set_name("Results")?;
    sheet.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 0)?;
    for (cells, row) in rows.iter().zip(0..) {
        for (cell, column) in cells.iter().zip(0..) {
            match cell {
                Cell::Text(text) | Cell::Identifier(text) => {
                    sheet.write_string(row, column, clipped(text.as_bytes(), MAX_TEXT))?
                }
                Cell::Lines(lines) => {
                    let lines: String = lines.join("\n").chars().take(MAX_TEXT).collect();
                    sheet.write_string_with_format(row, column, lines, &Format::new().set_text_wrap())?
                }
                Cell::Number(number) => sheet.write(row, column, *number)?,
            };
        }
    }
    sheet.autofilter(0, 0, rows.len() as u32 - 1, rows[0].len() as u16 - 1)?;
    sheet.set_autofit_max_width(MAX_WIDTH).autofit();
    workbook.save_to_buffer()
}
