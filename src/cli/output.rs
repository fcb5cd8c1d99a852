//! Where results go: stdout, and perhaps a page.

use std::fs::{File, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Status;
use crate::base::error::{Context, Error, Result, bail};
use crate::base::text::{escaped, shown_path};
use crate::base::verdict::Verdict;
use crate::report::{self, Format};
use crate::results::{Document, Submission};

#[derive(clap::Args)]
#[group(skip)]
pub struct OutputOptions {
    /// Print one JSON document in place of the table
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Also write a report page that works offline
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
}

impl OutputOptions {
    /// Finds a destination that cannot be written before the work is done, and changes no file.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        let was_there = path.symlink_metadata().is_ok();
        OpenOptions::new()
            .append(true)
            .create(true)
            .open(path)
            .with_context(|| format!("cannot write {}", shown_path(path)))?;
        Ok(if was_there { Ok(()) } else { std::fs::remove_file(path) }?)
    }

    pub fn write(&self, document: &Document) -> Result<()> {
        let printed = print(if self.json { Format::Json } else { Format::Text }, document);
        if let Some(path) = &self.html {
            let written = File::create(path)
                .map_err(Into::into)
                .and_then(|mut file| report::write(Format::Html, document, &mut file));
            unless_reader_left(written).with_context(|| format!("cannot write {}", shown_path(path)))?;
        }
        printed
    }
}

pub fn print(format: Format, document: &Document) -> Result<()> {
    print_with(format == Format::Text, |stdout| report::write(format, document, stdout))
}

pub fn print_with(has_colours: bool, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let written =
        if has_colours { write(&mut anstream::stdout().lock()) } else { write(&mut std::io::stdout().lock()) };
    unless_reader_left(written).context("cannot write to stdout")
}

/// A reader that has left, such as `head`, is no error, so the exit status still tells the result.
fn unless_reader_left(written: Result<()>) -> Result<()> {
    match written {
        Err(Error::ClosedOutput) => Ok(()),
        written => written,
    }
}

/// Never overwrites a file.
pub fn create_file(path: &Path, content: &str, remedy: &str) -> Result<()> {
    match File::create_new(path).and_then(|mut file| file.write_all(content.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already; {remedy}", shown_path(path))
        }
        written => written.with_context(|| format!("cannot write {}", shown_path(path))),
    }
}

/// A line for the user beside the results. A closed stderr is no reason to stop.
pub fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", escaped(line));
}

pub fn status_of(run: &Submission, min_score: Option<f64>) -> Status {
    let has_passed = match min_score {
        // A mean of equal scores may come out a last bit short.
        Some(least) => run.verdict.is_scored() && run.score.is_some_and(|score| score + 1e-9 >= least),
        None => run.verdict == Verdict::Ac,
    };
    if crate::process::interrupted() {
        Status::Interrupted
    } else if run.is_unjudged() {
        Status::RefereeFailed
    } else if has_passed {
        Status::Passed
    } else {
        Status::Failed
    }
}
