//! The results of judging. These types are the JSON format, and are all that a report reads.
//!
//! Any text in them that a contestant wrote has been through `text::escaped`.

mod case;
pub mod comparison;
mod contest;
mod decision;
mod entry;
pub mod grade_folder;
mod grader_log;
pub mod history;
pub mod json;
mod merge;
mod nearby;
pub mod record;
mod settings;
pub mod speed;
mod submission;
pub mod upgrade;
mod upload;

pub use case::{CaseLimits, CaseResult, CaseUsage, Crash, Explanation, Figures, RoundResult};
pub use decision::Decision;
pub use entry::EntryPoint;
pub use grader_log::{GraderAnswer, GraderLog};
pub use merge::{SourcedDocument, common_guards, merge};
pub use nearby::NearbyFiles;
use serde::{Deserialize, Serialize, Serializer};
pub use settings::Settings;
pub use submission::SubmissionResult;
pub use upload::UploadDetails;

use crate::scoring::Group;

/// The version of JSON results and of grade folders that we write. `upgrade` reads the earlier ones.
pub const FORMAT: u32 = 3;

/// The name that stands in place of a built-in game's when an interactor or a package is the judge.
pub const INTERACTOR_GAME: &str = "interactor";

/// The results of a run or a class, from which every report is made.
#[derive(Clone, Debug)]
pub struct Document {
    pub kind: Kind,
    pub conditions: Conditions,
    /// The submissions, best first. A run has exactly one.
    pub submissions: Vec<SubmissionResult>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Run,
    Class,
}

/// The conditions under which all submissions of a document were judged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conditions {
    /// A game's name, `interactor` for someone else's problem, or `mixed` if the parts differ.
    pub game: String,
    /// The seed is a string because JSON numbers do not hold 64 bits.
    pub seed: String,
    /// What the sandbox enforced; empty without one.
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// The options and files that decided the results. They are not always known, as in a replay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Settings>,
    #[serde(default, skip_serializing_if = "Group::is_plain_mean")]
    pub scoring: Group,
}

impl Conditions {
    pub fn game_of(&self, case: &str) -> &str {
        self.scoring.group_of(case).game.as_ref().unwrap_or(&self.game)
    }
}

impl Document {
    pub fn run(conditions: Conditions, submission: SubmissionResult) -> Self {
        Self { kind: Kind::Run, conditions, submissions: vec![SubmissionResult { rank: None, ..submission }] }
    }

    /// Sorts and ranks the submissions. In a contest it scores them too, since each total depends on the others.
    pub fn class(conditions: Conditions, mut submissions: Vec<SubmissionResult>) -> Self {
        if conditions.scoring.contest {
            contest::score(&mut submissions, &conditions.scoring);
            submission::rank(&mut submissions, false);
            speed::break_ties(&mut submissions);
        } else {
            submission::rank(&mut submissions, conditions.scoring.minimize);
        }
        Self { kind: Kind::Class, conditions, submissions }
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Layout<'a> {
            format: u32,
            #[serde(flatten)]
            conditions: &'a Conditions,
            #[serde(flatten)]
            run: Option<&'a SubmissionResult>,
            #[serde(skip_serializing_if = "Option::is_none")]
            submissions: Option<&'a [SubmissionResult]>,
        }
        let (run, submissions) = match self.kind {
            Kind::Run => (self.submissions.first(), None),
            Kind::Class => (None, Some(&self.submissions[..])),
        };
        Layout { format: FORMAT, conditions: &self.conditions, run, submissions }.serialize(to)
    }
}
