//! One student's files in a download, and how they become a folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::SubmittedFiles;
use super::files::Download;
use crate::base::error::{Error, Result};
use crate::base::text::{MIB, escaped};
use crate::build::archive::{Allowance, Listed, Target};
use crate::build::{MAX_SOURCE_ENTRIES, MAX_SOURCE_SIZE};

/// A long report or a film of the program at work must not take it over the limit on sources.
const DOCUMENTS: [&str; 12] = ["avi", "doc", "docx", "key", "mkv", "mov", "mp4", "odt", "pdf", "ppt", "pptx", "webm"];
const MAX_DOCUMENT_SIZE: u64 = MIB;

#[derive(Default)]
pub struct Upload {
    pub name: String,
    pub id: Option<String>,
    pub late: Option<bool>,
    /// Each under the path that its author gave it.
    pub files: Vec<(PathBuf, Listed)>,
}

/// Gives each upload a folder in `parent`. Only a failure of the machine stops the others.
pub fn unpack_all(uploads: Vec<Upload>, download: &mut Download, parent: &Path) -> Result<Vec<SubmittedFiles>> {
    let mut namesakes = HashMap::<String, usize>::new();
    uploads.iter().for_each(|upload| *namesakes.entry(upload.name.clone()).or_default() += 1);
    let (mut names, mut folders) = (HashSet::new(), HashSet::new());
    let mut submissions = Vec::new();
    for upload in uploads {
        let name = match &upload.id {
            Some(id) if namesakes[&upload.name] > 1 => format!("{} ({id})", upload.name),
            _ => upload.name.clone(),
        };
        let name = unused(escaped(name), |name| names.insert(name.to_owned()));
        // Some file systems ignore letter case.
        let path = parent.join(unused(folder_name(&name), |name| folders.insert(name.to_lowercase())));
        let failure = match upload.unpack(download, &path) {
            Err(error @ (Error::Machine(_) | Error::Interrupted)) => return Err(error),
            outcome => outcome.err(),
        };
        submissions.push(SubmittedFiles { name, id: upload.id.map(escaped), late: upload.late, path, failure });
    }
    Ok(submissions)
}

impl Upload {
    /// Of a student in a course system, without files so far.
    pub fn of(name: &str, id: Option<&str>, is_late: bool) -> Self {
        Self { name: name.into(), id: id.map(String::from), late: Some(is_late), files: Vec::new() }
    }

    fn unpack(&self, download: &mut Download, folder: &Path) -> Result<()> {
        let is_document = |name: &Path| {
            name.extension().is_some_and(|it| DOCUMENTS.iter().any(|known| it.eq_ignore_ascii_case(known)))
        };
        let files = self.files.iter().filter(|(name, file)| file.size <= MAX_DOCUMENT_SIZE || !is_document(name));
        let files: Vec<_> = files.collect();
        let mut allowance = Allowance::new(MAX_SOURCE_SIZE, MAX_SOURCE_ENTRIES);
        let size = files.iter().fold(0, |sum: u64, (_, file)| sum.saturating_add(file.size));
        // That much is the student's doing. Damage to the download is not.
        allowance.check(size, files.len()).map_err(|error| Error::Program(format!("the upload {error}")))?;
        let mut target = Target::new(folder, &mut allowance)?;
        files.into_iter().try_for_each(|(name, file)| download.copy(file, &mut target, name))
    }
}

/// Short, and the same in a shell without quotes.
fn folder_name(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric());
    let joined: String = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").chars().take(50).collect();
    if joined.is_empty() { "_".into() } else { joined }
}

/// `wanted`, or else that with the first number that `claim` accepts.
fn unused(wanted: String, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(|name| claim(name)).expect("the numbers do not end")
}
