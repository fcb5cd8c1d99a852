//! Makes a page for each student, under a path by which Moodle gives it to that student and to nobody else.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::gradebook::{Author, Roster};
use crate::base::error::{OrMachine, Result};
use crate::base::outputs::Kind;
use crate::base::text::with_slashes;
use crate::report::{is_unedited_page, page};
use crate::results::{Document, SubmissionResult};

pub const PAGE_NAME: &str = "feedback.html";
/// Says what made the zip.
const ZIP_COMMENT: &str = "referee feedback";
pub const ZIP: Kind = Kind { name: "a zip of feedback", is_ours: is_our_zip };
/// The most characters of a name and an id in a folder's name, which keeps it under the 255 bytes that file systems
/// allow.
const MAX_NAME: usize = 40;
const MAX_ID: usize = 16;

/// Makes the pages, each with its relative path. They show everything in `document`, so pass it through
/// [`Document::for_students`] first.
///
/// With a roster, each member of a group gets the group's page. Only Moodle's worksheet tells a participant's number
/// from a group's, so without it no page of a Moodle class is addressed by a number.
pub fn pages(document: &Document, roster: Option<&Roster>) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let Document { conditions, submissions, .. } = document;
    let authors = roster.map(|roster| roster.authors(submissions)).transpose()?.unwrap_or_default();
    let is_for_moodle = roster.is_some_and(Roster::is_moodle_worksheet);
    let (mut pages, mut taken) = (Vec::new(), HashSet::new());
    for (place, submission) in submissions.iter().enumerate() {
        let page = page::render(&Document::run(conditions.clone(), submission.clone()))?;
        let of_author = |&Author { name, id }: &Author| match is_for_moodle {
            true => PageFolder::addressed(name, id),
            false => PageFolder::unaddressed(name, Some(id)),
        };
        let mut folders: Vec<_> = authors.get(place).into_iter().flatten().map(of_author).collect();
        if folders.is_empty() {
            if roster.is_some() {
                log::warn!("the page of {} is addressed to nobody in the roster", submission.shown_name());
            }
            folders.push(PageFolder::of(submission, roster.is_some()));
        }
        pages.extend(folders.iter().map(|it| (Path::new(&it.unused(&mut taken)).join(PAGE_NAME), page.clone().into())));
    }
    if roster.is_none() && submissions.iter().any(|each| each.upload.id.is_some() && !is_from_other_system(each)) {
        log::info!("for pages that Moodle gives to their students, add --roster with the grading worksheet");
    }
    Ok(pages)
}

pub fn zipped(pages: &[(PathBuf, Vec<u8>)]) -> Result<Vec<u8>> {
    const FAILED: &str = "cannot make the zip";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(ZIP_COMMENT).or_machine(FAILED)?;
    for (path, page) in pages {
        zip.start_file(String::from_utf8_lossy(&with_slashes(path)), SimpleFileOptions::default())
            .or_machine(FAILED)?;
        zip.write_all(page)?;
    }
    Ok(zip.finish().or_machine(FAILED)?.into_inner())
}

/// A zip is ours if it holds nothing but our pages. So one in which a teacher has added or edited anything is not
/// replaced.
fn is_our_zip(path: &Path) -> bool {
    let Some(mut zip) = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok()) else { return false };
    let count = zip.len();
    let is_page = |index| {
        let entry = zip.by_index(index).ok()?;
        let is_named = Path::new(&*entry.name().ok()?).ends_with(PAGE_NAME);
        Some(is_named && is_unedited_page(entry))
    };
    count > 0 && (0..count).map(is_page).all(|found| found == Some(true))
}

fn is_from_other_system(submission: &SubmissionResult) -> bool {
    submission.upload.system.as_deref().is_some_and(|system| system != "moodle")
}

/// The name of a page's folder, which is `name` followed by `ending`. If another page has that name already, a number
/// is put between the two, so that the ending that Moodle reads stays intact.
struct PageFolder {
    name: String,
    ending: String,
}

impl PageFolder {
    fn of(submission: &SubmissionResult, has_roster: bool) -> Self {
        match submission.upload.id.as_deref() {
            // The manual promises these names to scripts. They are safe, as such a class is not returned through Moodle.
            Some(id) if is_from_other_system(submission) && !has_roster => Self::addressed(&submission.name, id),
            id => Self::unaddressed(&submission.name, id),
        }
    }

    /// A name by which Moodle gives the page to the student with this id. Moodle reads the id after the first `_`, so
    /// the student's name may have none.
    fn addressed(name: &str, id: &str) -> Self {
        let ending = format!("_{}_assignsubmission_file", file_name(id, MAX_ID));
        Self { name: file_name(name, MAX_NAME).replace('_', " "), ending }
    }

    /// A name by which Moodle gives the page to nobody. Moodle ignores a name with fewer than three `_`.
    fn unaddressed(name: &str, id: Option<&str>) -> Self {
        let id = id.filter(|&id| id != name && !name.ends_with(&format!(" ({id})")));
        let ending = id.map(|id| format!(" ({})", file_name(id, MAX_ID).replace('_', " "))).unwrap_or_default();
        let name = file_name(name, MAX_NAME);
        Self { name: if name.matches('_').count() < 3 { name } else { name.replace('_', " ") }, ending }
    }

    /// Returns a name that is not in `taken`, and adds it. `taken` holds the names so far, in lower case.
    fn unused(&self, taken: &mut HashSet<String>) -> String {
        let Self { name, ending } = self;
        let numbered = (2..).map(|number| format!("{name} ({number}){ending}"));
        let mut names = std::iter::once(format!("{name}{ending}")).chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
    }
}

/// Shortens text to a file name that every system allows.
fn file_name(text: &str, length: usize) -> String {
    let is_allowed = |character: &char| !character.is_control() && !r#"/\:*?"<>|"#.contains(*character);
    let name: String = text.chars().filter(is_allowed).take(length).collect();
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() { "student".into() } else { name.into() }
}
