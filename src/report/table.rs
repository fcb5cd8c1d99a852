//! Lines up columns for a terminal.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// The greatest width to which a column is padded. A longer cell is printed in full and shifts the rest of its row to
/// the right, so that the other rows stay narrow.
const MAX_WIDTH: usize = 40;

pub struct Cell {
    text: String,
    style: Style,
    flush_right: bool,
}

impl Cell {
    pub fn left(text: impl ToString) -> Self {
        Self { text: text.to_string(), style: Style::new(), flush_right: false }
    }

    pub fn right(text: impl ToString) -> Self {
        Self { flush_right: true, ..Self::left(text) }
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }
}

/// Writes a table. Each cell comes with its column's heading, and the headings of the first row are printed. A column
/// that is empty in all rows is left out.
pub fn write(rows: Vec<Vec<(&str, Cell)>>, output: &mut dyn Write) -> io::Result<()> {
    let Some(first) = rows.first() else { return Ok(()) };
    let heading = |(name, cell): &(&str, Cell)| Cell { text: name.to_string(), style: Style::new().bold(), ..*cell };
    let headings: Vec<Cell> = first.iter().map(heading).collect();
    let width = |column: usize| {
        let widest = rows.iter().map(|row| row[column].1.text.width()).max().filter(|&width| width > 0)?;
        Some(widest.max(headings[column].text.width()).min(MAX_WIDTH))
    };
    let widths: Vec<Option<usize>> = (0..headings.len()).map(width).collect();
    write_row(headings.iter(), &widths, output)?;
    rows.iter().try_for_each(|row| write_row(row.iter().map(|(_, cell)| cell), &widths, output))
}

fn write_row<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    widths: &[Option<usize>],
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut line = String::new();
    for (Cell { text, style, flush_right }, width) in cells.zip(widths) {
        let Some(width) = width else { continue };
        let padding = width.saturating_sub(text.width());
        let (before, after) = if *flush_right { (padding, 0) } else { (0, padding) };
        line += &format!("{:before$}{style}{text}{style:#}{:after$}  ", "", "");
    }
    writeln!(output, "{}", line.trim_end())
}
