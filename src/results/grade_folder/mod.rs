//! The grade folder.
//!
//! `grade.json` says what is graded and how. Each finished case is `submissions/NAME/CASE.json`, with its transcript
//! beside it unless it was AC. Every file appears whole or not at all, so the folder is sound at any moment.

mod answers;
mod files;
mod manifest;
mod read;
mod shard;

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use files::{file_name, lock, write_whole};
pub use manifest::{Enrolled, Manifest};
pub use read::read;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
pub use shard::Shard;
use walkdir::WalkDir;

use crate::base::error::{Context, Error, Result, bail, ensure};
use crate::base::json_file;
use crate::base::litter::is_litter;
use crate::base::text::shown_path;
use crate::results::{CaseResult, EntryPoint, FIRST_FORMAT, LATEST_FORMAT, Submission, common_guards};

const MANIFEST: &str = "grade.json";
const LOCK: &str = "grade.lock";
const SUBMISSIONS: &str = "submissions";

#[derive(Serialize, Deserialize)]
pub struct StoredCase<Case> {
    format: u32,
    /// Of the submission that played it.
    fingerprint: String,
    /// A digest of the settings that it was played under. This and the seed outlive a lost manifest.
    stamp: Option<String>,
    seed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    entry: Option<EntryPoint>,
    case: Case,
}

/// A grade folder with its manifest.
struct GradeFolder {
    path: PathBuf,
    manifest: Manifest,
    stamp: Option<String>,
}

/// A grade folder that this process alone may write to.
pub struct Store {
    folder: GradeFolder,
    _lock: File,
}

/// A folder that is locked for grading, and whose manifest is yet to be written.
pub struct Reserved {
    path: PathBuf,
    lock: File,
}

impl GradeFolder {
    fn new(path: &Path, manifest: Manifest) -> Self {
        Self { path: path.into(), stamp: manifest.stamp(), manifest }
    }

    fn submission_path(&self, submission: &Enrolled) -> PathBuf {
        self.path.join(SUBMISSIONS).join(file_name(&submission.name))
    }

    fn case_path(&self, submission: &Enrolled, case: &str) -> PathBuf {
        self.submission_path(submission).join(file_name(case) + ".json")
    }

    /// Adds what the folder knows of a submission beside its cases, all of which are stored.
    fn describe(&self, enrolled: &Enrolled, submission: Submission) -> Submission {
        let stored_entry = |case: &CaseResult| {
            json_file::read(&self.case_path(enrolled, &case.name), parse_json::<StoredCase<IgnoredAny>>).ok()?.entry
        };
        let entry = submission.cases.iter().find_map(stored_entry);
        Submission {
            id: enrolled.id.clone(),
            late: enrolled.late,
            system: enrolled.system.clone(),
            other_id: enrolled.other_id.clone(),
            ..submission.started_at(entry)
        }
    }

    /// Nothing if this version of the submission has not played the case under these settings.
    fn read_case(&self, submission: &Enrolled, case: &str) -> Result<Option<CaseResult>> {
        let path = self.case_path(submission, case);
        let stored: Option<StoredCase<CaseResult>> =
            path.exists().then(|| json_file::read(&path, parse_json)).transpose()?;
        let has_our_settings = |stored: &StoredCase<_>| match (&stored.stamp, &self.stamp) {
            (Some(its), Some(ours)) => its == ours,
            (None, Some(_)) => self.manifest.has_unstamped_cases,
            (_, None) => true,
        };
        let is_ours =
            |stored: &StoredCase<CaseResult>| stored.fingerprint == submission.fingerprint && stored.case.name == case;
        Ok(stored.filter(has_our_settings).filter(is_ours).map(|stored| stored.case))
    }
}

impl Store {
    /// The seed of an earlier grading, from its manifest or else from one of its cases.
    pub fn earlier_seed(folder: &Path) -> Option<u64> {
        let from_cases = || {
            let files = WalkDir::new(folder.join(SUBMISSIONS)).sort_by_file_name().into_iter().flatten();
            let mut cases = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "json"));
            cases.find_map(|file| json_file::read(file.path(), parse_json::<StoredCase<IgnoredAny>>).ok()?.seed)
        };
        let manifest = read_manifest(folder).ok().flatten();
        manifest.map(|manifest| manifest.settings.seed).or_else(from_cases)?.parse().ok()
    }

    /// Makes the folder, or takes over a grade folder.
    pub fn reserve(path: &Path) -> Result<Reserved> {
        let name = shown_path(path);
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
        if !path.join(MANIFEST).exists() && !path.join(LOCK).exists() {
            let mut entries = fs::read_dir(path)?.flatten().map(|entry| entry.file_name());
            let is_empty = entries.all(|name| is_litter(&name) || name == "lost+found");
            ensure!(is_empty, "{name} holds other files; give --out a new or empty folder");
        }
        Ok(Reserved { path: path.into(), lock: lock(path)? })
    }

    /// An earlier grading must have had the same settings. With `starts_over` it need not, and its cases are forgotten.
    pub fn open(Reserved { path, lock: _lock }: Reserved, mut manifest: Manifest, starts_over: bool) -> Result<Self> {
        let (name, path) = (shown_path(&path), path.as_path());
        if starts_over {
            removed(fs::remove_dir_all(path.join(SUBMISSIONS))).with_context(|| format!("cannot clear {name}"))?;
        } else if let Some(earlier) = read_manifest(path)? {
            const REMEDY: &str = "repeat those, add --regrade all to play every case again, or give another --out";
            if let Some(difference) = earlier.difference(&manifest) {
                bail!("{name} was graded with other settings: {difference}; {REMEDY}");
            }
            let shard = earlier.shard.map_or("no --shard".into(), |shard| format!("--shard {shard}"));
            ensure!(earlier.shard == manifest.shard, "{name} was graded with {shard}; give another --out");
            manifest.sandbox = common_guards(&earlier.sandbox, &manifest.sandbox);
            manifest.has_unstamped_cases = earlier.has_unstamped_cases || earlier.settings.details.is_none();
        }
        let json = serde_json::to_vec_pretty(&manifest).expect("a manifest is plain data");
        write_whole(&path.join(MANIFEST), &mut json.as_slice())?;
        Ok(Self { folder: GradeFolder::new(path, manifest), _lock })
    }

    pub fn manifest(&self) -> &Manifest {
        &self.folder.manifest
    }

    /// A damaged file counts as none, so that its case is played again.
    pub fn find(&self, submission: &Enrolled, case: &str) -> Option<CaseResult> {
        self.folder.read_case(submission, case).ok().flatten()
    }

    pub fn describe(&self, enrolled: &Enrolled, submission: Submission) -> Submission {
        self.folder.describe(enrolled, submission)
    }

    /// Removes the cases of a submission, so that it is played again even if this grader is stopped.
    pub fn forget(&self, submission: &Enrolled) -> Result<()> {
        let path = self.folder.submission_path(submission);
        removed(fs::remove_dir_all(&path)).with_context(|| format!("cannot remove {}", shown_path(&path)))
    }

    pub fn keep(
        &self,
        submission: &Enrolled,
        entry: Option<EntryPoint>,
        case: &CaseResult,
        transcript: Option<&mut dyn Read>,
    ) -> Result<()> {
        let path = self.folder.case_path(submission, &case.name);
        match transcript {
            Some(transcript) => write_whole(&path.with_extension("txt"), transcript)?,
            // An earlier version of the submission may have left one.
            None => drop(fs::remove_file(path.with_extension("txt"))),
        }
        self.keep_result(submission, entry, case)
    }

    /// Leaves the case's transcript as it is.
    pub fn keep_result(&self, submission: &Enrolled, entry: Option<EntryPoint>, case: &CaseResult) -> Result<()> {
        let path = self.folder.case_path(submission, &case.name);
        let (stamp, seed) = (self.folder.stamp.clone(), Some(self.manifest().settings.seed.clone()));
        let stored =
            StoredCase { format: FIRST_FORMAT, fingerprint: submission.fingerprint.clone(), stamp, seed, entry, case };
        write_whole(&path, &mut serde_json::to_vec(&stored).expect("a result is plain data").as_slice())
    }
}

/// What was never there is removed too.
fn removed(result: std::io::Result<()>) -> std::io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    const REMEDY: &str = "delete that file and run the grade command again; it keeps the cases that match its settings";
    let path = folder.join(MANIFEST);
    let parse = |json: &str| {
        let is_newer = format_of(json).is_ok_and(|format| format > LATEST_FORMAT.into());
        parse_json(json).map_err(|error| if is_newer { error } else { Error::Input(format!("{error}; {REMEDY}")) })
    };
    path.exists().then(|| json_file::read(&path, parse)).transpose()
}

fn format_of(json: &str) -> Result<u64> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    Ok(json_file::from_json::<Versioned>(json)?.format)
}

pub fn parse_json<Content: DeserializeOwned>(json: &str) -> Result<Content> {
    json_file::ensure_format(format_of(json)?, LATEST_FORMAT)?;
    json_file::from_json(json)
}
