//! Shows results in one of several formats, a file each.
//!
//! Results may come from a file that anyone wrote, so every format escapes their text again.

mod cells;
pub mod comparison;
mod csv;
mod explanation;
mod gradescope;
mod junit;
mod page;
pub mod saved;
mod summary;
mod table;
mod text;

use std::io::{self, Write};

use crate::error::Result;
use crate::results::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A table, and why cases failed
    Text,
    /// Everything, as `--json` gives it
    Json,
    /// For a spreadsheet: a row per case, or per submission of a class
    Csv,
    /// JUnit XML, for a CI service
    Junit,
    /// Gradescope's results.json
    Gradescope,
    /// One page that works offline
    Html,
}

/// Text comes with colour codes, for `anstream` to keep or strip. A failed write is an [`io::Error`].
pub fn write(format: Format, document: &Document, output: &mut dyn Write) -> Result<()> {
    let mut output = io::BufWriter::with_capacity(1 << 16, output);
    match format {
        Format::Text => text::write(document, &mut output)?,
        Format::Json => write_json(document, &mut output)?,
        Format::Csv => output.write_all(&csv::render(document)?)?,
        Format::Junit => output.write_all(junit::render(document)?.as_bytes())?,
        Format::Gradescope => write_json(&gradescope::results(document)?, &mut output)?,
        Format::Html => output.write_all(page::render(document)?.as_bytes())?,
    }
    Ok(output.flush()?)
}

pub fn write_json(value: &impl serde::Serialize, output: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *output, value)?;
    writeln!(output)
}
