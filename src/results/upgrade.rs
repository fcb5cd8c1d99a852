//! All that is known of earlier formats. What was stored in one is brought up to date here, as it is read.
//!
//! A field that a later format added needs nothing here: it is absent, and takes its default.

use serde::Deserialize;

use super::grade_folder::Manifest;
use super::{CaseResult, Conditions, SubmissionResult};
use crate::base::error::Result;
use crate::base::json_file::from_json;
use crate::scoring::Group;

/// Brings a submission from an earlier format up to date. Formats 1 and 2, and format 1 of the history, stored a score
/// even where it would mislead, as after JE. Such a score is removed.
pub fn submission(submission: &mut SubmissionResult, conditions: &Conditions) {
    submission.drop_meaningless_score(&conditions.scoring);
    submission.cases.iter_mut().for_each(case);
}

/// Fills in `failed_round` from the case's message, which is the only place where format 1 stored that round.
pub fn case(case: &mut CaseResult) {
    if let Some(explanation) = case.explanation.as_mut().filter(|_| !case.verdict.is_scored()) {
        let in_message = || case.message.strip_prefix("round ")?.split([':', ',']).next()?.parse().ok();
        explanation.failed_round = explanation.failed_round.or_else(in_message);
    }
}

/// A grade folder that was begun in format 1 recorded too little to show that its cases are still current. What it did
/// record still tells whether two of its shards belong together.
pub fn manifest(manifest: &mut Manifest, json: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct EarlierManifest {
        #[serde(default)]
        has_unstamped_cases: bool,
        settings: serde_json::Map<String, serde_json::Value>,
    }
    let EarlierManifest { has_unstamped_cases, settings } = from_json(json)?;
    if has_unstamped_cases || manifest.settings.details.is_none() {
        let fields = ["deals", "time_limit_ms", "wall_limit_ms", "memory_limit_kib", "languages"];
        manifest.incomplete_settings = Some(fields.map(|name| settings.get(name).cloned().unwrap_or_default()).into());
    }
    Ok(())
}

/// Earlier releases did not record which tests of a package are secret. If no group of a package is hidden, this hides
/// all but the samples. It is called only for students' reports, so the teacher's results still match their shards.
pub fn hide_secret_tests(root: &mut Group) {
    if root.is_package() && !has_hidden_group(root) {
        hide_all_but_samples(root);
    }
}

fn has_hidden_group(group: &Group) -> bool {
    group.hidden || group.groups.iter().any(has_hidden_group)
}

fn hide_all_but_samples(group: &mut Group) {
    if group.name != "sample" {
        group.hidden = true;
        group.groups.iter_mut().for_each(hide_all_but_samples);
    }
}
