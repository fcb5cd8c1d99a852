//! Keeps the times that decided a tie in a contest, so that every report gives the same standings.

use serde::{Deserialize, Serialize};

use super::files::write;
use super::{GradeFolder, OpenGradeFolder, SubmissionRecord, parse_json};
use crate::base::error::Result;
use crate::base::json_file;
use crate::results::FORMAT;
use crate::results::speed::Timings;

/// Its extension differs from those of results and transcripts, so it cannot clash with a case's name.
pub(super) const FILE_NAME: &str = "contest.timings";

/// The timings are valid only while `fingerprint`, `main` and `stamp` are those of the current grading, as with a
/// stored case.
#[derive(Serialize, Deserialize)]
struct TimingsFile {
    format: u32,
    fingerprint: String,
    main: Option<String>,
    stamp: Option<String>,
    timings: Timings,
}

impl GradeFolder {
    /// A damaged file counts as missing, so that `grade` measures again.
    pub(super) fn read_timings(&self, submission: &SubmissionRecord) -> Option<Timings> {
        let path = self.manifest.scoring.contest.then(|| self.submission_path(submission).join(FILE_NAME))?;
        let stored = json_file::read(&path, parse_json::<TimingsFile>).ok()?;
        let is_current = stored.fingerprint == submission.fingerprint && stored.main == submission.main;
        (is_current && stored.stamp == self.stamp).then_some(stored.timings)
    }
}

impl OpenGradeFolder {
    pub fn keep_timings(&self, submission: &SubmissionRecord, timings: Timings) -> Result<()> {
        let (fingerprint, main) = (submission.fingerprint.clone(), submission.main.clone());
        let file = TimingsFile { format: FORMAT, fingerprint, main, stamp: self.folder.stamp.clone(), timings };
        let json = serde_json::to_vec(&file).expect("timings are plain data");
        write(&self.folder.submission_path(submission).join(FILE_NAME), json.as_slice())
    }
}
