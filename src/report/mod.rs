//! Turns results into reports. [`Format`] lists the formats, and each has a module of its own.
//!
//! Results may come from a file that anyone wrote, so every format escapes their text again.

mod cells;
pub mod comparison;
mod csv;
mod explanation;
mod failures;
mod format;
mod gradescope;
pub mod history;
mod junit;
pub mod page;
mod parts;
mod recognition;
mod review;
mod spreadsheet;
mod student;
mod summary;
mod table;
mod text;
mod total;
pub mod verification;
mod xlsx;

use std::io::{self, Write};

pub use format::Format;
pub use recognition::{is_our_output, is_unedited_page};

use crate::base::error::Result;
use crate::results::Document;

/// Writes a report. The text format has colour codes, which `anstream` can keep or strip.
pub fn write(format: Format, document: &Document, output: &mut dyn Write) -> Result<()> {
    let mut output = io::BufWriter::with_capacity(1 << 16, output);
    (format.definition().write)(document, &mut output)?;
    Ok(output.flush()?)
}

pub fn write_json(value: &impl serde::Serialize, output: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *output, value)?;
    writeln!(output)
}
