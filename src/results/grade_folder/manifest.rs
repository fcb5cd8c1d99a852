//! What a grade folder is about: how cases are played and scored, the shard and the class.

use std::collections::BTreeSet;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Shard;
use crate::base::error::Result;
use crate::base::text::{self, counted};
use crate::engine::Environment;
use crate::games;
use crate::problem::LimitSpec;
use crate::results::{Conditions, Group, Settings};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub settings: FolderSettings,
    #[serde(default, skip_serializing_if = "Group::is_plain_mean")]
    pub scoring: Group,
    pub shard: Option<Shard>,
    /// What the sandbox enforced.
    pub sandbox: Vec<String>,
    /// Whether the folder was begun by the first release, whose cases do not say under which settings they were played.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_unstamped_cases: bool,
    /// The whole class, in a shard too.
    pub submissions: Vec<Enrolled>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Enrolled {
    pub name: String,
    pub fingerprint: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// The course system that gave the id: `canvas`, `moodle` or `blackboard`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// Where Canvas's file names can be read in two ways, the id of the other reading. The roster settles it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_id: Option<String>,
}

/// All that must be equal for stored cases to count.
#[derive(Serialize, Deserialize)]
pub struct FolderSettings {
    pub game: String,
    pub seed: String,
    pub cases: Vec<String>,
    /// The problem's digest of those cases.
    deals: String,
    sandbox: bool,
    /// Absent in a folder of the first release.
    #[serde(default)]
    pub details: Option<Settings>,
    #[serde(flatten)]
    first_release: FirstReleaseSettings,
}

/// What the first release recorded in place of `details`. It is still written, so that either release can carry on.
#[derive(Serialize, Deserialize)]
struct FirstReleaseSettings {
    time_limit_ms: Option<u64>,
    wall_limit_ms: Option<u64>,
    memory_limit_kib: u64,
    /// The fingerprint of the `--languages` file.
    languages: Option<String>,
}

impl Manifest {
    /// `languages` is the fingerprint of the `--languages` file.
    pub fn new(
        environment: &Environment,
        languages: Option<String>,
        shard: Option<Shard>,
        submissions: Vec<Enrolled>,
    ) -> Result<Self> {
        let plan = &environment.plan;
        let conditions = environment.conditions(Some(plan.settings()?));
        let format = conditions.format();
        let Conditions { game, seed, sandbox, settings: details, scoring } = conditions;
        let limits = LimitSpec::new(&plan.spec.top_level())?;
        let first_release = FirstReleaseSettings {
            time_limit_ms: limits.cpu.map(|limit| limit.as_millis() as u64),
            wall_limit_ms: limits.wall.map(|limit| limit.as_millis() as u64),
            memory_limit_kib: limits.memory_kib,
            languages: languages.or_else(|| plan.spec.languages.is_empty().not().then(|| "referee.toml".into())),
        };
        let deals = text::hex(&plan.problem.digest(&Vec::from_iter(plan.cases.iter().map(String::as_str)))?);
        let cases = plan.cases.clone();
        let settings =
            FolderSettings { game, seed, cases, deals, sandbox: !sandbox.is_empty(), details, first_release };
        Ok(Self { format, settings, scoring, shard, sandbox, has_unstamped_cases: false, submissions })
    }

    pub fn conditions(&self) -> Conditions {
        let FolderSettings { game, seed, details, .. } = &self.settings;
        let (sandbox, scoring) = (self.sandbox.clone(), self.scoring.clone());
        Conditions { game: game.clone(), seed: seed.clone(), sandbox, settings: details.clone(), scoring }
    }

    /// The first thing in how cases are played that is not as in `other`. Scoring is no part of that.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (&self.settings, &other.settings);
        let has_details = ours.details.is_some() && theirs.details.is_some();
        let on_or_off = |is_on| if is_on { "on" } else { "off" };
        let sandbox = format!("the sandbox was {}, not {}", on_or_off(ours.sandbox), on_or_off(theirs.sandbox));
        // A game's stored cases name their seed, in transcripts and commands, even if it dealt nothing.
        let has_other_seed = ours.seed != theirs.seed && ours.game != games::OUTSIDE;
        let seed = format!("--seed was {}, not {}", text::excerpt(&ours.seed), text::excerpt(&theirs.seed));
        (self.conditions().difference(&other.conditions()))
            .or(has_other_seed.then_some(seed))
            .or_else(|| ours.first_release.difference(&theirs.first_release).filter(|_| !has_details))
            .or((ours.sandbox != theirs.sandbox).then_some(sandbox))
            .or_else(|| ours.case_difference(theirs, has_details))
    }

    /// What a case that is played under these settings is stamped with.
    pub(super) fn stamp(&self) -> Option<String> {
        let FolderSettings { details, sandbox, .. } = &self.settings;
        details.as_ref().map(|details| format!("{}{}", details.digest(), if *sandbox { " sandbox" } else { "" }))
    }

    pub fn is_in_shard(&self, submission: &Enrolled) -> bool {
        self.shard.is_none_or(|shard| name_hash(&submission.name) % shard.count == shard.number - 1)
    }
}

impl FolderSettings {
    fn case_difference(&self, other: &Self, has_details: bool) -> Option<String> {
        let unexplained = "the cases differ in their rules, rounds, dictionary or tests";
        let (count, other_count) = (self.cases.len(), other.cases.len());
        if count != other_count {
            let counts = format!("it had {}, not {other_count}", counted(count, "case"));
            return Some(if has_details {
                format!("--cases or --case differs: {counts}")
            } else {
                format!("{unexplained}: {counts}")
            });
        }
        // The order of play decides nothing.
        let [ours, theirs] = [self, other].map(|settings| BTreeSet::from_iter(&settings.cases));
        match ours.into_iter().zip(theirs).find(|(ours, theirs)| ours != theirs) {
            Some((ours, theirs)) => Some(format!("it had case {}, not {}", text::excerpt(ours), text::excerpt(theirs))),
            None => (self.deals != other.deals).then(|| unexplained.into()),
        }
    }
}

impl FirstReleaseSettings {
    fn difference(&self, other: &Self) -> Option<String> {
        let shown = |settings: &Self| {
            let limit = |limit: Option<u64>| limit.map_or("the default".into(), |limit| format!("{limit}ms"));
            [
                ("--time-limit", limit(settings.time_limit_ms)),
                ("--wall-limit", limit(settings.wall_limit_ms)),
                ("--memory-limit", format!("{}K", settings.memory_limit_kib)),
            ]
        };
        let changed = shown(self).into_iter().zip(shown(other)).find(|(ours, theirs)| ours != theirs);
        let changed = changed.map(|((option, ours), (_, theirs))| format!("{option} was {ours}, not {theirs}"));
        changed.or_else(|| (self.languages != other.languages).then(|| "the --languages file is not the same".into()))
    }
}

/// The same on every machine and in every release.
pub fn name_hash(name: &str) -> u64 {
    Sha256::digest(name)[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
