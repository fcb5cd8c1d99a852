//! `--regrade`: which submissions are played again, though they have results.

use crate::base::error::{Result, ensure};
use crate::base::text::{excerpt, is_same_name};
use crate::results::grade_folder::{Manifest, OpenGradeFolder, SubmissionRecord};

#[derive(PartialEq)]
pub enum Regrade<'a> {
    All,
    /// The submissions that have a stored case that is neither AC nor PA.
    Failed,
    Named(&'a str),
}

impl<'a> Regrade<'a> {
    pub fn new(word: &'a str) -> Self {
        match word {
            "all" => Self::All,
            "failed" => Self::Failed,
            name => Self::Named(name),
        }
    }

    pub(super) fn ensure_known(&self, manifest: &Manifest) -> Result<()> {
        if let Self::Named(name) = *self {
            ensure!(
                manifest.submissions.iter().any(|submission| self.asks_for(submission)),
                "--regrade: no submission is named \"{}\"; give a name or an id from the ranking, failed or all",
                excerpt(name)
            );
        }
        Ok(())
    }

    /// Whether it asks for this submission, whatever its results are.
    pub(super) fn asks_for(&self, submission: &SubmissionRecord) -> bool {
        match *self {
            Self::All => true,
            Self::Failed => false,
            Self::Named(name) => {
                [&submission.name].into_iter().chain(&submission.upload.id).any(|own| is_same_name(own, name))
            }
        }
    }

    pub(super) fn covers(&self, submission: &SubmissionRecord, store: &OpenGradeFolder) -> bool {
        let mut cases = store.manifest().settings.cases.iter().filter_map(|case| store.find(submission, case));
        self.asks_for(submission) || (*self == Self::Failed && cases.any(|case| !case.verdict.is_scored()))
    }
}
