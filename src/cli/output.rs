//! Where results go: stdout, and perhaps a page.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Status;
use super::case_files::TRANSCRIPT;
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::files;
use crate::base::outputs::{OutputFile, Outputs};
use crate::base::text::shown_path;
use crate::base::verdict::Verdict;
use crate::course::feedback;
use crate::report::{self, Format};
use crate::results::{Document, SubmissionResult};

#[derive(clap::Args)]
#[group(skip)]
pub struct OutputOptions {
    /// Print one JSON document in place of the table
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Also write a report page that works offline
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
    /// Let an output replace a file that we did not write; an input is never replaced
    #[arg(long, help_heading = "Output")]
    force: bool,
}

/// The outputs of a command that prints results, after they have been claimed.
pub struct Reporter {
    format: Format,
    page: Option<OutputFile>,
}

impl OutputOptions {
    /// Makes the [`Outputs`] of a command. Finding the command's inputs takes time, so `add_inputs` is called only if
    /// the command will write a file.
    pub fn outputs(&self, has_other_outputs: bool, add_inputs: impl FnOnce(&mut Outputs)) -> Outputs {
        let mut outputs = Outputs::new(self.force);
        if has_other_outputs || self.html.is_some() {
            add_inputs(&mut outputs);
        }
        outputs
    }

    /// Checks that the outputs may be written. Call it before anything is played, so that no work is lost.
    pub fn claim(&self, outputs: &mut Outputs) -> Result<Reporter> {
        let page = self.html.as_ref().map(|path| outputs.claim(path, Format::Html.kind())).transpose()?;
        Ok(Reporter { format: if self.json { Format::Json } else { Format::Text }, page })
    }
}

impl Reporter {
    pub fn write(&self, document: &Document) -> Result<()> {
        let printed = print(self.format, document);
        if let Some(page) = &self.page {
            page.write(report::page::render(document)?.as_bytes())?;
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

/// Ignores the error that comes when a reader such as `head` closes our stdout, so that the exit status still tells the
/// result of the run.
fn unless_reader_left(written: Result<()>) -> Result<()> {
    match written {
        Err(Error::ClosedOutput) => Ok(()),
        written => written,
    }
}

/// Recognises any report, transcript or zip of feedback that we have written, by its content.
pub fn is_our_output(path: &Path) -> bool {
    report::is_our_output(path) || [TRANSCRIPT, feedback::ZIP].iter().any(|kind| (kind.is_ours)(path))
}

/// Writes new files, each given by its path and its text. If any of them exists, none is written, and the error ends
/// with `remedy`.
pub fn create_files(new: &[(PathBuf, &str)], remedy: &str) -> Result<()> {
    for (path, _) in new {
        ensure!(path.symlink_metadata().is_err(), "{} exists already; {remedy}", shown_path(path));
    }
    new.iter().try_for_each(|(path, text)| {
        files::write_new(path, text.as_bytes()).with_context(|| format!("cannot write {}", shown_path(path)))
    })
}

pub fn status_of(run: &SubmissionResult, min_score: Option<f64>) -> Status {
    let has_passed = match min_score {
        // Rounding can leave the mean of equal scores just under that score.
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
