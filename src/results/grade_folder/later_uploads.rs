//! Uploads that are new or changed since a folder was graded. Their authors may have seen feedback on its cases.
//!
//! Feedback can also be made from a saved JSON file, so the folder cannot know whether students have had any. Every
//! later upload therefore gets new cases. That is not possible if the cases are fixed, or in a contest, where all must
//! play the same cases. There a later upload is held for review if students are known to have seen the cases.

use std::collections::HashMap;
use std::ops::Not;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::files::{file_name, write};
use super::{CaseFile, Manifest, OpenGradeFolder, SUBMISSIONS, SubmissionRecord, parse_json};
use crate::base::error::{Result, ensure};
use crate::base::json_file;
use crate::base::text::excerpt;
use crate::results::{Document, Kind, SubmissionResult};

/// The name of a file that is written once students have been shown cases that never change.
const SHOWN: &str = "shown.txt";
const SHOWN_TEXT: &str = "Students were shown cases that never change, so `grade` holds later uploads for review.\n";
const REVIEW: &str = "it came after students were shown cases that never change, so it may have their answers built in";

/// How a later upload is treated. The default value stands for an upload of the first grading, which needs nothing
/// special.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LaterUpload {
    /// The seed of this upload's cases, in place of the folder's seed. It is a string because JSON numbers do not hold
    /// 64 bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    /// Whether it is held for review, because it came after students had seen cases that never change.
    #[serde(skip_serializing_if = "Not::not")]
    is_held: bool,
}

impl LaterUpload {
    pub(super) fn seed(&self) -> Option<u64> {
        self.seed.as_ref()?.parse().ok()
    }

    pub(super) fn describe(&self, submission: &mut SubmissionResult) {
        submission.seed = self.seed.clone();
        if self.is_held {
            let other_reason = submission.review.take();
            submission.hold(other_reason.map_or(REVIEW.into(), |reason| format!("{reason}; also, {REVIEW}")));
        }
    }
}

impl Manifest {
    /// Fills in `later_uploads`. A submission that is new or changed gets a new seed, and is held for review if
    /// students have seen cases that never change. An unchanged one is treated as it was before. `earlier` is the
    /// manifest that the folder has now.
    pub fn find_later_uploads(&mut self, earlier: Option<&Self>, folder: &Path) {
        let Some(earlier_seed) = OpenGradeFolder::earlier_seed(folder) else { return };
        let Some(settings) = &self.settings.details else { return };
        // A seed that the teacher has changed gives everyone new cases.
        let has_same_seed = earlier_seed.to_string() == self.settings.seed;
        let needs_new_cases = settings.deals_cases() && has_same_seed && !self.scoring.contest;
        let has_fixed_cases =
            self.scoring.fixed_public_part(settings).is_some() || (self.scoring.contest && has_same_seed);
        let new = LaterUpload {
            seed: Some(self.seed_for_new_uploads().to_string()),
            is_held: has_fixed_cases && folder.join(SHOWN).exists(),
        };
        let known = earlier.iter().flat_map(|earlier| &earlier.submissions);
        let fingerprints: HashMap<_, _> = known.map(|each| (&each.name, &each.fingerprint)).collect();
        for record in &self.submissions {
            // This is `None` if the upload is new or changed.
            let before = match earlier {
                Some(earlier) => (fingerprints.get(&record.name) == Some(&&record.fingerprint))
                    .then(|| earlier.later_uploads.get(&record.name).cloned().unwrap_or_default()),
                None => from_case_files(folder, record),
            };
            let mut upload = before.unwrap_or_else(|| new.clone());
            upload.seed = upload.seed.filter(|_| needs_new_cases);
            if upload != LaterUpload::default() {
                self.later_uploads.insert(record.name.clone(), upload);
            }
        }
    }

    /// The seed of a submission's cases, if it is not the folder's.
    pub fn own_seed(&self, submission: &SubmissionRecord) -> Option<u64> {
        self.later_uploads.get(&submission.name)?.seed()
    }

    /// Derives a seed from the folder's seed and all files of the class. Every shard gets the same one, and a student
    /// cannot prepare an upload for it, since any change to the upload changes the seed.
    fn seed_for_new_uploads(&self) -> u64 {
        let mut digest = Sha256::new().chain_update(&self.settings.seed);
        self.submissions.iter().for_each(|each| digest.update(format!("\n{} {}", each.fingerprint, each.name)));
        u64::from_le_bytes(*digest.finalize().first_chunk().expect("a digest has 32 bytes"))
    }
}

/// Recovers how an upload was treated from its stored cases, for a folder that has lost its manifest. Returns `None` if
/// this version of the submission has played no case.
fn from_case_files(folder: &Path, record: &SubmissionRecord) -> Option<LaterUpload> {
    let files = folder.join(SUBMISSIONS).join(file_name(&record.name)).read_dir().ok()?.flatten();
    let files = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|it| it == "json"));
    let mut cases = files.filter_map(|path| json_file::read(&path, parse_json::<CaseFile<IgnoredAny>>).ok());
    Some(cases.find(|case| case.fingerprint == record.fingerprint)?.later.unwrap_or_default())
}

/// The grade folders in which `shown.txt` must be written, because a report is about to show fixed cases to students.
#[derive(Default)]
pub struct ShownNote(Vec<PathBuf>);

impl ShownNote {
    /// `folders` are the grade folders that the results came from. It is empty if they came from JSON files.
    pub fn new(document: &Document, folders: &[PathBuf]) -> Result<Self> {
        // An empty name stands for all the cases. Those of a contest never change, since all must play the same ones.
        let of_contest = document.conditions.scoring.contest.then_some("");
        let Some(part) = document.fixed_public_part().or(of_contest) else { return Ok(Self::default()) };
        ensure!(
            !folders.is_empty() || document.kind == Kind::Run || part.is_empty(),
            "the cases of the part {} never change, so later uploads must be held once they are shown; \
             give the grade folder in place of a saved file",
            excerpt(part)
        );
        Ok(Self(folders.into()))
    }

    /// Call this just before the report is written, so that a refused report leaves no note.
    pub fn write(&self) -> Result<()> {
        self.0.iter().try_for_each(|folder| write(&folder.join(SHOWN), SHOWN_TEXT.as_bytes()))
    }
}
