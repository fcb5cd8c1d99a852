//! Remembers which upload each `mark` or `accept` in `decisions.toml` was given for, so that it is not silently applied
//! to other files that the student hands in later. We never write `decisions.toml`, so this is kept in a file beside it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::versions::upload_id;
use crate::base::error::{OrMachine, Result};
use crate::base::text::shown_path;
use crate::base::{files, json_file};
use crate::results::Decision;
use crate::results::grade_folder::{self, DECIDED_UPLOADS, SubmissionRecord};

const FORMAT: u32 = 1;

/// What a grade folder knew when `grade` last ran.
pub struct DecidedUploads {
    decided: BTreeMap<String, DecidedUpload>,
    graded: Vec<SubmissionRecord>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// The key is the name of the submission.
    decided: BTreeMap<String, DecidedUpload>,
}

#[derive(Serialize, Deserialize)]
struct DecidedUpload {
    /// Such as `mark = 85`, or `accept`.
    decision: String,
    upload: String,
}

impl DecidedUploads {
    /// `grade` must call this before it rewrites the folder's manifest.
    pub fn read(folder: &Path) -> Result<Self> {
        let parse = |json: &str| {
            json_file::ensure_format(json_file::format_of(json)?, FORMAT)?;
            json_file::from_json::<Stored>(json)
        };
        let path = folder.join(DECIDED_UPLOADS);
        let decided = if path.exists() { json_file::read(&path, parse)?.decided } else { BTreeMap::new() };
        let graded = grade_folder::read_manifest(folder)?.map(|manifest| manifest.submissions).unwrap_or_default();
        Ok(Self { decided, graded })
    }

    /// The id of the upload that a decision was made for. A decision that is new or has been changed is for the upload
    /// that was graded last. There is none if the student has not been graded before.
    pub fn upload_of(&self, name: &str, decision: &Decision) -> Option<String> {
        let decision = describe(decision)?;
        match self.decided.get(name).filter(|known| known.decision == decision) {
            Some(known) => Some(known.upload.clone()),
            None => self.graded.iter().find(|record| record.name == name).map(upload_id),
        }
    }
}

/// Stores these decisions, each with the name of its submission and the id of its upload.
pub fn write<'a>(folder: &Path, decisions: impl Iterator<Item = (&'a str, &'a Decision, &'a str)>) -> Result<()> {
    let decided = BTreeMap::from_iter(decisions.filter_map(|(name, decision, upload)| {
        Some((name.to_owned(), DecidedUpload { decision: describe(decision)?, upload: upload.into() }))
    }));
    let path = folder.join(DECIDED_UPLOADS);
    if decided.is_empty() && !path.exists() {
        return Ok(());
    }
    let json = serde_json::to_vec_pretty(&Stored { format: FORMAT, decided }).expect("decisions are plain data");
    files::write_whole(&path, json.as_slice()).or_machine(format!("cannot write {}", shown_path(&path)))
}

/// The part of a decision that depends on the student's files, if it has one. A mark outweighs `accept`.
fn describe(decision: &Decision) -> Option<String> {
    decision.mark.map(|mark| format!("mark = {mark}")).or(decision.accept.then(|| "accept".into()))
}
