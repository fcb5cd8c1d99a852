//! Keeps the answers that a package's grader gave for a submission's groups, so that `report` can score the grade
//! folder without the package.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::files::write;
use super::{GradeFolder, OpenGradeFolder, SubmissionRecord, parse_json};
use crate::base::error::Result;
use crate::base::json_file;
use crate::results::{FORMAT, GraderAnswer};

/// Its extension differs from those of results and transcripts, so it cannot clash with a case's name.
pub(super) const FILE_NAME: &str = "grader.answers";

#[derive(Serialize, Deserialize)]
struct AnswersFile {
    format: u32,
    answers: Vec<GraderAnswer>,
}

impl GradeFolder {
    fn answers_path(&self, submission: &SubmissionRecord) -> PathBuf {
        self.submission_path(submission).join(FILE_NAME)
    }

    pub(super) fn read_answers(&self, submission: &SubmissionRecord) -> Result<Vec<GraderAnswer>> {
        let path = self.answers_path(submission);
        if !path.exists() {
            return Ok(Vec::new());
        }
        Ok(json_file::read(&path, parse_json::<AnswersFile>)?.answers)
    }
}

impl OpenGradeFolder {
    pub fn keep_answers(&self, submission: &SubmissionRecord, answers: Vec<GraderAnswer>) -> Result<()> {
        let json = serde_json::to_vec(&AnswersFile { format: FORMAT, answers }).expect("answers are plain data");
        write(&self.folder.answers_path(submission), json.as_slice())
    }
}
