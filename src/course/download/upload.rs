//! One student's files in a download, and how they become a folder.

use std::path::{Path, PathBuf};

use super::documents::is_document;
use super::files::Download;
use crate::base::error::{Error, Result};
use crate::base::text::MIB;
use crate::build::archive::{Allowance, ListedFile, Target};
use crate::build::{MAX_SOURCE_ENTRIES, MAX_SOURCE_SIZE};

/// Larger documents are left out, so that a long report or a film does not take an upload over the limit on sources.
const MAX_DOCUMENT_SIZE: u64 = MIB;
/// The most characters that a student's folder takes from their name.
const MAX_FOLDER_NAME: usize = 50;

#[derive(Default)]
pub struct Upload {
    pub name: String,
    pub id: Option<String>,
    /// A second possible id, if the names of the files are ambiguous.
    pub other_id: Option<String>,
    /// Whether the upload was late. Only Canvas's download shows that.
    pub late: Option<bool>,
    /// A number that is higher for a later attempt of this student, if the names of the files give one.
    pub attempt: Option<u64>,
    /// The `Assignment_user` part of Blackboard's names.
    pub title_and_user: Option<String>,
    /// Each file, with the path that its author gave it.
    pub files: Vec<(PathBuf, ListedFile)>,
}

impl Upload {
    /// An upload of a student in a course system, with no files yet.
    pub fn of(name: &str, id: Option<&str>) -> Self {
        Self { name: name.into(), id: id.map(String::from), ..Self::default() }
    }

    pub fn unpack(&self, download: &mut Download, folder: &Path) -> Result<()> {
        let files = self.files.iter().filter(|(name, file)| file.size <= MAX_DOCUMENT_SIZE || !is_document(name));
        let files: Vec<_> = files.collect();
        let mut allowance = Allowance::new(MAX_SOURCE_SIZE, MAX_SOURCE_ENTRIES);
        let size = files.iter().fold(0, |sum: u64, (_, file)| sum.saturating_add(file.size));
        // An upload that is too large is the student's fault, unlike damage to the download.
        allowance.check(size, files.len()).map_err(|error| Error::Program(format!("the upload {error}")))?;
        let mut target = Target::new(folder, &mut allowance)?;
        files.into_iter().try_for_each(|(name, file)| download.copy(file, &mut target, name))
    }
}

/// The name of a student's folder in `uploads/`. It is short, and needs no quotes in a shell.
pub fn folder_name(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric());
    let joined: String =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").chars().take(MAX_FOLDER_NAME).collect();
    if joined.is_empty() { "_".into() } else { joined }
}
