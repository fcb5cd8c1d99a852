//! The manifest of a grade folder, `grade.json`. It records how cases are played and scored and who is in the class, so
//! that a later `grade` can tell which stored cases are still valid.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{LaterUpload, Shard};
use crate::base::text::{self, counted};
use crate::results::{Conditions, FORMAT, INTERACTOR_GAME, Settings, SubmissionResult, UploadDetails};
use crate::scoring::Group;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub settings: FolderSettings,
    #[serde(default, skip_serializing_if = "Group::is_plain_mean")]
    pub scoring: Group,
    /// The full path of the `referee.toml` of the last grading, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
    pub shard: Option<Shard>,
    /// What the sandbox enforced.
    pub sandbox: Vec<String>,
    /// Set by `upgrade` if the folder's format recorded too little to show that its cases are current. It holds what
    /// was recorded.
    #[serde(skip)]
    pub incomplete_settings: Option<Vec<serde_json::Value>>,
    /// Every submission of the class, even if this folder holds only one shard.
    pub submissions: Vec<SubmissionRecord>,
    /// The submissions that were new or changed when the folder was graded again, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) later_uploads: BTreeMap<String, LaterUpload>,
}

/// What the manifest records about one submission: whose it is, and which version of its files was graded.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SubmissionRecord {
    pub name: String,
    /// A digest of its files.
    pub fingerprint: String,
    /// Where its files were. An upload's path is relative to the grade folder, so that the folder can be moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    /// The file that the teacher chose to start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
    #[serde(flatten)]
    pub upload: UploadDetails,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versions: Option<Versions>,
}

/// The versions that a student has handed in. Each is the fingerprint of the files before any change by the teacher,
/// followed by ` late` if the upload was late.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    pub current: String,
    /// A digest of the path of the folder or zip in which the current version was last found.
    pub input: String,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub superseded: BTreeSet<String>,
}

/// The settings of a grading. A stored case is reused only if they are all unchanged.
#[derive(Serialize, Deserialize)]
pub struct FolderSettings {
    pub game: String,
    pub seed: String,
    pub cases: Vec<String>,
    sandbox: bool,
    /// The options and files that decide a result. A folder from an early release lacks them, and `upgrade` then sets
    /// the manifest's `incomplete_settings`.
    #[serde(default)]
    pub details: Option<Settings>,
}

impl Manifest {
    pub fn new(conditions: Conditions, cases: Vec<String>, shard: Option<Shard>) -> Self {
        let Conditions { game, seed, sandbox, settings: details, scoring } = conditions;
        let settings = FolderSettings { game, seed, cases, sandbox: !sandbox.is_empty(), details };
        Self {
            format: FORMAT,
            settings,
            scoring,
            assignment: None,
            shard,
            sandbox,
            incomplete_settings: None,
            submissions: Vec::new(),
            later_uploads: BTreeMap::new(),
        }
    }

    pub fn conditions(&self) -> Conditions {
        let FolderSettings { game, seed, details, .. } = &self.settings;
        let (sandbox, scoring) = (self.sandbox.clone(), self.scoring.clone());
        Conditions { game: game.clone(), seed: seed.clone(), sandbox, settings: details.clone(), scoring }
    }

    /// Describes the first difference from `other` in how cases are played. How they are scored is not compared.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (&self.settings, &other.settings);
        let on_or_off = |is_on| if is_on { "on" } else { "off" };
        let sandbox = format!("the sandbox was {}, not {}", on_or_off(ours.sandbox), on_or_off(theirs.sandbox));
        // For a built-in game the seed must match even if it dealt nothing, because stored transcripts and commands
        // quote it.
        let has_other_seed = ours.seed != theirs.seed && ours.game != INTERACTOR_GAME;
        let seed = format!("--seed was {}, not {}", text::excerpt(&ours.seed), text::excerpt(&theirs.seed));
        let unknown = "an earlier release of referee stored too little to show that they are the same";
        (self.conditions().difference(&other.conditions()))
            .or(has_other_seed.then_some(seed))
            .or((ours.sandbox != theirs.sandbox).then_some(sandbox))
            .or_else(|| ours.case_difference(theirs))
            .or((self.incomplete_settings != other.incomplete_settings).then(|| unknown.into()))
    }

    /// A digest of these settings, which is stored with each case to show what it was played under.
    pub(super) fn stamp(&self) -> Option<String> {
        let FolderSettings { details, sandbox, .. } = &self.settings;
        details.as_ref().map(|details| format!("{}{}", details.digest(), if *sandbox { " sandbox" } else { "" }))
    }

    /// Sets `identical` in each submission that has exactly the same files as another, unless it has no program.
    pub fn mark_identical_uploads(&self, submissions: &mut [SubmissionResult]) {
        let mut names_by_files = HashMap::<&str, BTreeSet<&str>>::new();
        for each in &self.submissions {
            names_by_files.entry(&each.fingerprint).or_default().insert(&each.name);
        }
        let mut first_of = HashMap::<&str, &str>::new();
        for names in names_by_files.values().filter(|names| names.len() > 1) {
            let first = *names.first().expect("the set is not empty");
            first_of.extend(names.iter().map(|&name| (name, first)));
        }
        for submission in submissions.iter_mut().filter(|submission| submission.entry.is_some()) {
            submission.identical = first_of.get(&*submission.name).map(|&first| first.into());
        }
    }

    pub fn is_in_shard(&self, submission: &SubmissionRecord) -> bool {
        self.shard.is_none_or(|shard| name_hash(&submission.name) % shard.count == shard.number - 1)
    }
}

impl FolderSettings {
    fn case_difference(&self, other: &Self) -> Option<String> {
        let (count, other_count) = (self.cases.len(), other.cases.len());
        if count != other_count {
            return Some(format!("--cases or --case differs: it had {}, not {other_count}", counted(count, "case")));
        }
        // The order of the cases does not matter.
        let [ours, theirs] = [self, other].map(|settings| BTreeSet::from_iter(&settings.cases));
        let (ours, theirs) = ours.into_iter().zip(theirs).find(|(ours, theirs)| ours != theirs)?;
        Some(format!("it had case {}, not {}", text::excerpt(ours), text::excerpt(theirs)))
    }
}

/// A hash that is the same on every machine and in every release, since shards and file names depend on it.
pub fn name_hash(name: &str) -> u64 {
    Sha256::digest(name)[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
