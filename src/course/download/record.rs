//! The record of what was unpacked into `uploads/`. Comparing the files with it shows what the teacher has changed
//! since.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::upload::folder_name;
use crate::base::error::{Context, OrMachine, Result, ensure};
use crate::base::text::{excerpt, shown_path};
use crate::base::{files, json_file};
use crate::results::grade_folder::{self, SubmissionRecord};

/// The record's file. Its presence also shows that we made the folder, even if the file is empty.
pub const FILE_NAME: &str = ".unpacked-by-referee";
const FORMAT: u32 = 1;

/// The digest of each file, by its path in a student's folder.
pub type Digests = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// Everyone who was ever unpacked here.
    pub uploads: Vec<Unpacked>,
    /// What stood before the user names in the first download from Blackboard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blackboard_title: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Unpacked {
    /// The student's name as reports show it, which is unique in the class.
    pub name: String,
    /// The student's name as the download has it. With the id, it identifies the student in a later download.
    pub uploaded_as: String,
    pub id: Option<String>,
    pub folder: String,
    /// The digests of the files as the student uploaded them, if they are known.
    pub files: Option<Digests>,
    /// The highest `attempt` of the student's uploads so far.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest_attempt: Option<u64>,
}

/// The students of the last grading in a grade folder. Damage to its manifest is reported when the folder is opened.
pub fn graded_earlier(out: &Path) -> Vec<SubmissionRecord> {
    grade_folder::read_manifest(out).ok().flatten().map(|manifest| manifest.submissions).unwrap_or_default()
}

/// A student's name without the id that was added to tell two students of that name apart.
pub fn uploaded_as(SubmissionRecord { name, upload, .. }: &SubmissionRecord) -> &str {
    upload.id.as_ref().and_then(|id| name.strip_suffix(&format!(" ({id})"))).unwrap_or(name)
}

impl Record {
    /// Reads the record. If it is missing or empty, it is rebuilt from the students who were `graded` before and whose
    /// folders exist.
    pub fn read(uploads: &Path, graded: &[SubmissionRecord]) -> Result<Self> {
        let path = uploads.join(FILE_NAME);
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            return json_file::read(&path, Self::parse);
        }
        let mut claims = HashMap::<String, usize>::new();
        graded.iter().for_each(|each| *claims.entry(folder_name(&each.name).to_lowercase()).or_default() += 1);
        let taken_over = graded.iter().filter_map(|each| {
            let (name, uploaded_as, folder) = (each.name.clone(), uploaded_as(each).into(), folder_name(&each.name));
            // Where two names give one folder, it is not known whose it is, so it is left alone.
            let is_theirs = claims[&folder.to_lowercase()] == 1 && uploads.join(&folder).is_dir();
            is_theirs.then(|| Unpacked { name, uploaded_as, id: each.upload.id.clone(), folder, ..Unpacked::default() })
        });
        Ok(Self { format: FORMAT, uploads: taken_over.collect(), blackboard_title: None })
    }

    fn parse(json: &str) -> Result<Self> {
        const REMEDY: &str = "empty this file to go on, which loses no upload and none of your changes";
        json_file::ensure_format(json_file::format_of(json).context(REMEDY)?, FORMAT)?;
        let record: Self = json_file::from_json(json).context(REMEDY)?;
        for Unpacked { folder, .. } in &record.uploads {
            let is_plain = !folder.is_empty() && !folder.contains(['/', '\\', '.', ':']);
            ensure!(is_plain, "{REMEDY}: \"{}\" is not a valid folder name", excerpt(folder));
        }
        Ok(record)
    }

    pub fn write(&self, uploads: &Path) -> Result<()> {
        let (path, json) = (uploads.join(FILE_NAME), serde_json::to_vec_pretty(self).expect("a record is plain data"));
        files::write_whole(&path, json.as_slice()).or_machine(format!("cannot write {}", shown_path(&path)))
    }
}
