//! A CSV file in which some cells are replaced, and every other byte is kept.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::text;

pub struct Sheet {
    /// The file as it came, or as UTF-8 if it came as UTF-16.
    bytes: Vec<u8>,
    /// If the file was UTF-16, this gives the bytes of a code unit in the file's byte order.
    utf16: Option<fn(u16) -> [u8; 2]>,
    pub delimiter: u8,
    pub rows: Vec<Row>,
}

/// Where each cell is in the file, with its quotes.
pub struct Row(Vec<Range<usize>>);

/// A new text for a cell.
pub struct Edit<'a> {
    pub row: &'a Row,
    pub column: usize,
    /// The text, which must hold no quote and no line break.
    pub text: String,
}

impl Row {
    pub fn width(&self) -> usize {
        self.0.len()
    }
}

impl Sheet {
    pub fn new(file: &[u8], delimiter: u8) -> Self {
        let utf16: Option<fn(u16) -> [u8; 2]> = match Encoding::for_bom(file) {
            Some((encoding, _)) if encoding == UTF_16LE => Some(u16::to_le_bytes),
            Some((encoding, _)) if encoding == UTF_16BE => Some(u16::to_be_bytes),
            _ => None,
        };
        let bytes = if utf16.is_some() { text::decode(file).as_bytes().to_vec() } else { file.to_vec() };
        Self { rows: split(&bytes, delimiter), bytes, utf16, delimiter }
    }

    /// The text of a cell, without its quotes and surrounding blanks. It is empty if the row is too short.
    pub fn cell(&self, row: &Row, column: usize) -> String {
        let Some(span) = row.0.get(column) else { return String::new() };
        let bytes = &self.bytes[span.clone()];
        // Excel saves CSV in a legacy encoding unless it is asked for UTF-8.
        let text = if str::from_utf8(bytes).is_ok() { text::decode(bytes) } else { WINDOWS_1252.decode(bytes).0 };
        let quoted = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        quoted.map_or_else(|| text.trim().to_owned(), |inner| inner.trim().replace("\"\"", "\""))
    }

    pub fn cells(&self, row: &Row) -> Vec<String> {
        (0..row.width()).map(|column| self.cell(row, column)).collect()
    }

    /// The line on which the row starts, from 1.
    pub fn line(&self, row: &Row) -> usize {
        text::line_at(&self.bytes, row.0[0].start)
    }

    /// Returns the file with these edits made. They must be in the order of the rows, with at most one in a row.
    pub fn edited(&self, edits: &[Edit]) -> Vec<u8> {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for Edit { row, column, text } in edits {
            let row_end = row.0[row.width() - 1].end;
            let span = row.0.get(*column).cloned().unwrap_or(row_end..row_end);
            bytes.extend(&self.bytes[copied..span.start]);
            // Some programs leave out the empty cells at the end of a row.
            bytes.extend(std::iter::repeat_n(self.delimiter, (column + 1).saturating_sub(row.width())));
            let needs_quotes = self.bytes[span.clone()].starts_with(b"\"") || text.as_bytes().contains(&self.delimiter);
            let quote = if needs_quotes { "\"" } else { "" };
            bytes.extend(format!("{quote}{text}{quote}").bytes());
            copied = span.end;
        }
        bytes.extend(&self.bytes[copied..]);
        match self.utf16 {
            Some(unit_bytes) => {
                format!("\u{feff}{}", text::decode(&bytes)).encode_utf16().flat_map(unit_bytes).collect()
            }
            None => bytes,
        }
    }
}

fn split(bytes: &[u8], delimiter: u8) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rows, mut cells, mut start, mut position) = (Vec::new(), Vec::new(), 0, 0);
    let mut unused_text = [0; 1024];
    loop {
        let (result, read, _) = reader.read_field(&bytes[position..], &mut unused_text);
        position += read;
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::End => return rows,
            ReadFieldResult::Field { record_end } => {
                // The bytes that the reader consumed include the one that ends the cell, and any line breaks before the
                // row. If the end of the file ends the cell, there is no such byte, and `read` is 0.
                let end = if read == 0 { position } else { position - 1 };
                let breaks = bytes[start..end].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
                cells.push(start + breaks..end);
                start = position;
                if record_end {
                    rows.push(Row(std::mem::take(&mut cells)));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn written(table: &[Vec<String>], is_windows: bool, has_last_break: bool) -> Vec<u8> {
        let terminator = if is_windows { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new().terminator(terminator).from_writer(Vec::new());
        table.iter().for_each(|row| writer.write_record(row).unwrap());
        let file = writer.into_inner().unwrap();
        if has_last_break { file } else { file.trim_ascii_end().to_vec() }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_edit_changes_its_cell_and_no_other_byte(
            mut table in vec(vec("(a[,\"\n\r;é]{0,3}z)?", 3), 4),
            (row, column) in (0..4_usize, 0..3_usize),
            (is_windows, has_last_break) in any::<(bool, bool)>(),
        ) {
            let sheet = Sheet::new(&written(&table, is_windows, has_last_break), b',');
            prop_assert_eq!(&sheet.rows.iter().map(|row| sheet.cells(row)).collect::<Vec<_>>(), &table);
            let edited = sheet.edited(&[Edit { row: &sheet.rows[row], column, text: "7,5".into() }]);
            table[row][column] = "7,5".into();
            prop_assert_eq!(edited, written(&table, is_windows, has_last_break));
        }
    }
}
