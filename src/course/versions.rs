//! Keeps a student's newest upload when an older download or folder is graded again.
//!
//! The names in a download from Canvas or Blackboard give the order of a student's attempts. Other uploads do not say
//! when they were made, but the grade folder remembers which versions have been replaced. If a replaced version turns up
//! in another download or folder, that input is an older one, and the version is ignored. If it turns up in the input
//! that held the current version, the student has gone back to it, and it counts.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::base::files::resolved;
use crate::base::text::hex;
use crate::results::grade_folder::{self, SubmissionRecord, Versions};

const LATE_SUFFIX: &str = " late";

/// What the names in a download say about an upload, compared with the student's latest attempt so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    Older,
    Newer,
    /// It is that same attempt, or the names do not say.
    Unknown,
}

impl Age {
    /// The arguments are numbers that grow with each attempt.
    pub fn of(attempt: Option<u64>, latest: Option<u64>) -> Self {
        match attempt.zip(latest) {
            Some((attempt, latest)) if attempt < latest => Self::Older,
            Some((attempt, latest)) if attempt > latest => Self::Newer,
            _ => Self::Unknown,
        }
    }
}

/// What the grade folder knows of each student's uploads, and which input is being graded now.
pub struct UploadHistory<'a> {
    earlier: HashMap<&'a str, &'a SubmissionRecord>,
    /// A digest of the path of the folder or zip that is being graded.
    input: String,
    /// The students named by `--revert`, whose upload in this input counts even if it has been replaced.
    reverted: &'a [String],
}

/// The text that identifies a version of an upload. The same files count as a new version if they are handed in late.
pub fn version(fingerprint: &str, late: Option<bool>) -> String {
    format!("{fingerprint}{}", if late == Some(true) { LATE_SUFFIX } else { "" })
}

/// A short id of the files that a student handed in. It ignores lateness, and the teacher's edits under `uploads/`.
pub fn upload_id(record: &SubmissionRecord) -> String {
    let version = record.versions.as_ref().map_or(&record.fingerprint, |versions| &versions.current);
    hex(&Sha256::digest(version.trim_end_matches(LATE_SUFFIX))[..4])
}

/// Whether `path` is a download from which the grade folder has some student's current upload.
pub fn was_graded_into(path: &Path, folder: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(Some(manifest)) = grade_folder::read_manifest(folder) else { return false };
    let input = input_id(path);
    manifest.submissions.iter().flat_map(|each| &each.versions).any(|it| it.input == input)
}

fn input_id(input: &Path) -> String {
    hex(&Sha256::digest(resolved(input).as_os_str().as_encoded_bytes())[..8])
}

impl<'a> UploadHistory<'a> {
    pub fn new(earlier: &'a [SubmissionRecord], input: &Path, reverted: &'a [String]) -> Self {
        let earlier = earlier.iter().map(|each| (each.name.as_str(), each)).collect();
        Self { earlier, input: input_id(input), reverted }
    }

    /// Returns the record of the student's newer upload, if this version has been replaced by one.
    pub fn newer_than(&self, name: &str, version: &str, age: Age) -> Option<&'a SubmissionRecord> {
        let earlier = *self.earlier.get(name)?;
        let versions = earlier.versions.as_ref()?;
        let is_superseded = match age {
            Age::Older => versions.current != version,
            Age::Newer => false,
            Age::Unknown => versions.input != self.input && versions.superseded.contains(version),
        };
        (is_superseded && !self.reverted.iter().any(|reverted| reverted == name)).then_some(earlier)
    }

    /// Whether this version replaces one from another input, although nothing shows that it is the newer of the two.
    pub fn replaces_without_date(&self, name: &str, version: &str, age: Age) -> bool {
        let Some(versions) = self.earlier.get(name).and_then(|earlier| earlier.versions.as_ref()) else { return false };
        let is_unseen = versions.current != version && !versions.superseded.contains(version);
        age == Age::Unknown && versions.input != self.input && is_unseen
    }

    /// Returns the student's versions after `current` has replaced the one that counted so far.
    pub fn with_current(&self, name: &str, current: String) -> Versions {
        let mut superseded = match self.earlier.get(name) {
            Some(SubmissionRecord { versions: Some(versions), .. }) => {
                versions.superseded.iter().chain([&versions.current]).cloned().collect()
            }
            Some(SubmissionRecord { fingerprint, upload, .. }) => [version(fingerprint, upload.late)].into(),
            None => BTreeSet::new(),
        };
        superseded.remove(&current);
        Versions { current, input: self.input.clone(), superseded }
    }
}
