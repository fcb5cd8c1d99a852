//! A page for each student, in the folders of Moodle's download, so that Moodle takes them back as a zip.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::base::error::{Context, OrMachine, Result};
use crate::base::text::shown_path;
use crate::report::page;
use crate::results::{Document, Submission};

const PAGE_NAME: &str = "feedback.html";
/// In characters, so that a folder's name stays under the 255 bytes that file systems allow.
const MAX_NAME: usize = 40;
const MAX_ID: usize = 16;

/// Writes all that it is given, so give it [`Document::for_students`]. A path that ends in `.zip` becomes a zip.
pub fn write(Document { conditions, submissions, .. }: &Document, out: &Path) -> Result<()> {
    let mut taken = HashSet::new();
    let mut pages = submissions.iter().map(|submission| -> Result<(String, String)> {
        let folder = folder_name(submission, &mut taken);
        Ok((folder, page::render(&Document::run(conditions.clone(), submission.clone()))?))
    });
    let written = if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        write_zip(pages, out)
    } else {
        pages.try_for_each(|page| {
            let (folder, page) = page?;
            fs::create_dir_all(out.join(&folder))?;
            Ok(fs::write(out.join(folder).join(PAGE_NAME), page)?)
        })
    };
    written.with_context(|| format!("cannot write {}", shown_path(out)))
}

fn write_zip(pages: impl Iterator<Item = Result<(String, String)>>, out: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(fs::File::create(out)?);
    for page in pages {
        let (folder, page) = page?;
        zip.start_file(format!("{folder}/{PAGE_NAME}"), SimpleFileOptions::default())
            .or_machine("cannot add a page")?;
        zip.write_all(page.as_bytes())?;
    }
    zip.finish().map(drop).or_machine("cannot finish the zip")
}

/// Moodle reads only the id, which follows the first `_`. `taken` has the names so far, in lower case.
fn folder_name(submission: &Submission, taken: &mut HashSet<String>) -> String {
    let name = file_name(&submission.name, MAX_NAME);
    let (name, ending) = match &submission.id {
        Some(id) => (name.replace('_', " "), format!("_{}_assignsubmission_file", file_name(id, MAX_ID))),
        None => (name, String::new()),
    };
    let numbered = (2..).map(|number| format!("{name} ({number}){ending}"));
    let mut names = std::iter::once(format!("{name}{ending}")).chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
}

/// A name that is one file's on any system.
fn file_name(text: &str, length: usize) -> String {
    let is_allowed = |character: &char| !character.is_control() && !r#"/\:*?"<>|"#.contains(*character);
    let name: String = text.chars().filter(is_allowed).take(length).collect();
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() { "student".into() } else { name.into() }
}
