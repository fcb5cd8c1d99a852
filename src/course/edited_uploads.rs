//! Holds the submissions whose files under `uploads/` were changed after they were played, because their stored marks
//! were earned by other files.

use std::collections::HashSet;
use std::path::PathBuf;

use super::download::NOT_UNPACKED;
use crate::build;
use crate::results::Document;
use crate::results::grade_folder::{SubmissionRecord, UPLOADS};

/// The teacher's decisions must have been applied already, so that none can accept the old score. A mark that the
/// teacher gave does not depend on the files, and stands.
pub fn hold(document: Document, folders: &[PathBuf], class: &[SubmissionRecord]) -> Document {
    let is_edited = |record: &&SubmissionRecord| {
        let upload = record.path.iter().filter(|path| path.starts_with(UPLOADS));
        let mut copies = upload.flat_map(|path| folders.iter().map(move |folder| folder.join(path)));
        record.fingerprint != NOT_UNPACKED
            && copies.any(|copy| copy.exists() && build::fingerprint(&copy).is_ok_and(|now| now != record.fingerprint))
    };
    let edited: HashSet<&String> = class.iter().filter(is_edited).map(|record| &record.name).collect();
    let Document { conditions, mut submissions, .. } = document;
    for submission in submissions.iter_mut().filter(|submission| edited.contains(&submission.name)) {
        if !submission.has_given_mark() {
            submission.hold(format!("its files under {UPLOADS} have changed since they were played; run grade again"));
            submission.measured = None;
            // A contest applies the decision again each time that it is ranked, and `accept` would then end this hold.
            if let Some(decision) = &mut submission.decision {
                decision.accept = false;
            }
        }
    }
    Document::class(conditions, submissions)
}
