//! `--regrade`: which submissions are played again, though they have results.

use crate::base::error::{Context, Result};
use crate::base::text::excerpt;
use crate::results::grade_folder::{Enrolled, Manifest, Store};

#[derive(PartialEq)]
pub enum Regrade<'a> {
    All,
    /// Those with a case that earned no score.
    Failed,
    Named(&'a str),
}

impl<'a> Regrade<'a> {
    pub fn new(name: &'a str, manifest: &Manifest) -> Result<Self> {
        let is_enrolled = manifest.submissions.iter().any(|submission| submission.name == name);
        match name {
            "all" => Ok(Self::All),
            "failed" => Ok(Self::Failed),
            _ => is_enrolled.then_some(Self::Named(name)).with_context(|| {
                format!(
                    "--regrade: no submission is named \"{}\"; give a name from the ranking, failed or all",
                    excerpt(name)
                )
            }),
        }
    }

    pub fn covers(&self, submission: &Enrolled, store: &Store) -> bool {
        let mut cases = store.manifest().settings.cases.iter().filter_map(|case| store.find(submission, case));
        match *self {
            Self::All => true,
            Self::Failed => cases.any(|case| !case.verdict.is_scored()),
            Self::Named(name) => submission.name == name,
        }
    }
}
