//! Works out who is graded: the submissions that this command was given, and those that an earlier `grade` recorded in
//! the grade folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::download::{NOT_UNPACKED, Submission};
use super::versions::{UploadHistory, version};
use crate::base::error::Error;
use crate::base::files::resolved;
use crate::base::text::excerpt;
use crate::build;
use crate::results::grade_folder::SubmissionRecord;

pub struct Member {
    pub record: SubmissionRecord,
    pub files: Files,
}

pub enum Files {
    At(PathBuf),
    /// The upload could not be unpacked to this folder.
    NotUnpacked(PathBuf, Error),
    /// The files no longer exist, and only the stored results are left.
    Gone,
}

impl Member {
    /// Makes the member for a submission of this command's input. If a newer upload of that student has been graded
    /// before, the member has that upload instead.
    pub fn submitted(submitted: Submission, grade_folder: &Path, history: &UploadHistory) -> Self {
        let fingerprint = submitted.fingerprint();
        let Submission { name, upload, path, failure, as_uploaded, age } = submitted;
        let version = version(as_uploaded.as_ref().unwrap_or(&fingerprint), upload.late);
        let (shown, quoted) = (excerpt(&name), excerpt(&*shell_words::quote(&name)));
        if let Some(newer) = history.newer_than(&name, &version, age) {
            log::warn!("{shown} keeps a newer upload that was graded before; to go back, add --revert {quoted}");
            return Self::kept(newer.clone(), grade_folder);
        }
        if history.replaces_without_date(&name, &version, age) {
            log::warn!(
                "{shown} has other files than before, which now count, but have no date; if they are the older ones, \
                 grade the newer ones again with --revert {quoted}"
            );
        }
        let versions = Some(history.with_current(&name, version));
        let stored_path = path.strip_prefix(grade_folder).map_or_else(|_| in_real_folder(&path), Path::to_owned);
        // JSON cannot hold a path that is not UTF-8. Such a submission keeps its results, and cannot be found again.
        let stored_path = stored_path.to_str().map(PathBuf::from);
        let record = SubmissionRecord { name, fingerprint, path: stored_path, main: None, upload, versions };
        let files = match failure {
            Some(error) => Files::NotUnpacked(path, error),
            None => Files::At(path),
        };
        Self { record, files }
    }

    /// A member who was graded earlier, but is not in this command's input. Files that still exist are graded as they
    /// are now, since the teacher may have fixed them.
    pub fn kept(mut record: SubmissionRecord, grade_folder: &Path) -> Self {
        // Where the latest upload could not be unpacked, the folder may still hold an older one.
        let path = record.path.as_ref().filter(|_| record.fingerprint != NOT_UNPACKED);
        let path = path.map(|path| grade_folder.join(path));
        match path.and_then(|path| Some((build::fingerprint(&path).ok().filter(|_| path.exists())?, path))) {
            Some((fingerprint, path)) => {
                record.fingerprint = fingerprint;
                Self { record, files: Files::At(path) }
            }
            None => Self { record, files: Files::Gone },
        }
    }
}

/// Returns the submissions of an earlier grading that are not among the members. One that has only been renamed counts
/// as present: for example, `ann` becomes `ann.py` when a file `ann.zip` is added to the class.
pub fn absent(earlier: &[SubmissionRecord], members: &[Member]) -> Vec<SubmissionRecord> {
    let present = || members.iter().map(|member| &member.record);
    let names: HashSet<&str> = present().map(|each| each.name.as_str()).collect();
    let paths: HashSet<&PathBuf> = present().flat_map(|each| &each.path).collect();
    // A renamed submission from a zip has a new path under `uploads/` too. It is recognised by its fingerprint, and by
    // its name without the extension.
    let stems: HashSet<(&str, &str)> =
        present().filter_map(|each| Some((each.name.rsplit_once('.')?.0, each.fingerprint.as_str()))).collect();
    let is_present = |each: &&SubmissionRecord| {
        names.contains(each.name.as_str())
            || each.path.as_ref().is_some_and(|path| paths.contains(path))
            || (each.upload.id.is_none() && stems.contains(&(each.name.as_str(), each.fingerprint.as_str())))
    };
    earlier.iter().filter(|each| !is_present(each)).cloned().collect()
}

/// Resolves the links in a path, except in its last name. A submission may be a link, and it is the link that belongs
/// to the class.
fn in_real_folder(path: &Path) -> PathBuf {
    resolved(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default())
}
