//! Tells our own earlier reports from other files, so that a new report may replace them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use strum::VariantArray;
use zip::ZipArchive;

use super::Format;
use super::page::seal;
use crate::base::outputs::start_of;
use crate::base::text::{self, MIB};

/// The columns of a class, beside those of its cases and parts.
const CSV_HEADINGS: &str = "rank name verdict score reason review to_paste remarks id late entry language cpu_ms";
/// A larger file is not read in full, and so is not recognised.
const MAX_REPORT_SIZE: u64 = 1024 * MIB;
/// The property that marks a workbook as ours. Excel replaces it with the name of whoever saves the file, so a workbook
/// that a teacher has edited is not recognised, and is not replaced.
const WORKBOOK_SIGNATURE: &str = "<cp:lastModifiedBy>referee</cp:lastModifiedBy>";

/// Whether a file is one of our reports, in any format. A page counts even if it has been edited.
pub fn is_our_output(path: &Path) -> bool {
    Format::VARIANTS.iter().any(|format| (format.kind().is_ours)(path)) || is_start_of_page(&start_of(path))
}

pub(super) fn is_table(path: &Path) -> bool {
    let start = start_of(path);
    let headings: Vec<&str> = start.lines().next().unwrap_or_default().split_whitespace().collect();
    let has_headings = matches!(headings[..], ["case", "verdict", ..] | ["rank", "name", ..] | ["name", ..])
        && (headings.contains(&"verdict") || headings.last() == Some(&"time"));
    // Our last line sums up, as in `AC  score 100.00  (word, seed 1; 1 case: 1 AC)`.
    let text = has_headings.then(|| text::read_at_most(path, MAX_REPORT_SIZE).ok()).flatten().unwrap_or_default();
    let is_summary = |line: &str| line.contains("  (") && line.contains("; ") && line.ends_with(')');
    text::decode(&text).lines().last().is_some_and(is_summary) || start.starts_with(super::review::HEADING)
}

pub(super) fn is_json(path: &Path) -> bool {
    let start = start_of(path);
    let after_format = start.strip_prefix(r#"{"format":"#).map(|rest| rest.trim_start_matches(char::is_numeric));
    after_format.is_some_and(|rest| rest.starts_with(r#","game":"#) && rest.contains(r#","sandbox":["#))
}

/// Recognises our CSV by its first headings and its last one. A file to which someone has appended a column is
/// therefore not ours. Other edits, such as changed cells or a column in the middle, are not noticed.
pub(super) fn is_csv(path: &Path) -> bool {
    let start = start_of(path);
    let headings = start.lines().next().unwrap_or_default();
    let is_of_class = headings.starts_with("rank,name,");
    let is_of_run = headings.starts_with("case,verdict,score,rounds,");
    let is_ours = |heading: &str| {
        CSV_HEADINGS.split(' ').any(|ours| ours == heading)
            || ["case ", "part "].iter().any(|it| heading.starts_with(it))
    };
    match headings.rsplit(',').next().filter(|_| headings.split(',').all(is_ours) || is_of_run) {
        Some("reason" | "language") => is_of_class,
        Some("message" | "mark") => is_of_run,
        _ => false,
    }
}

pub(super) fn is_junit(path: &Path) -> bool {
    start_of(path).lines().nth(1).is_some_and(|line| line.starts_with(r#"<testsuites name="referee: "#))
}

pub(super) fn is_gradescope(path: &Path) -> bool {
    let start = start_of(path);
    start.starts_with('{') && start.contains(r#""output_format":"text","test_output_format":"text""#)
}

pub(super) fn is_page(path: &Path) -> bool {
    is_start_of_page(&start_of(path)) && File::open(path).is_ok_and(is_unedited_page)
}

/// Whether this is one of our pages, as we wrote it.
pub fn is_unedited_page(content: impl Read) -> bool {
    let mut page = String::new();
    content.take(MAX_REPORT_SIZE).read_to_string(&mut page).is_ok()
        && is_start_of_page(&page)
        && seal::is_unedited(&page)
}

/// Whether a text begins as each of our pages does.
fn is_start_of_page(start: &str) -> bool {
    start.starts_with("<!DOCTYPE html>") && start.contains("<header data-deal=") && start.contains(">referee · ")
}

pub(super) fn is_workbook(path: &Path) -> bool {
    let properties = || {
        let mut text = String::new();
        let mut zip = ZipArchive::new(File::open(path).ok()?).ok()?;
        zip.by_name("docProps/core.xml").ok()?.take(MIB).read_to_string(&mut text).ok()?;
        Some(text)
    };
    properties().is_some_and(|text| text.contains(WORKBOOK_SIGNATURE))
}
