//! The grade folder.
//!
//! `grade.json` says what is graded and how. Each finished case is `submissions/NAME/CASE.json`, with its transcript
//! beside it unless it was AC. Every file appears whole or not at all, so the folder is sound at any moment.

mod manifest;
mod merge;

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use manifest::{Enrolled, Manifest, Settings, Shard};
pub use merge::merge;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Context, OrMachine, Result, bail, ensure};
use crate::program::is_litter;
use crate::results::CaseResult;
use crate::stored;
use crate::text::shown_path;

pub const FORMAT: u32 = 1;
const MANIFEST: &str = "grade.json";
const LOCK: &str = "grade.lock";
const UNFINISHED: &str = "part";
/// A child of a grader that was killed may hold the lock until it has started its own program.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);

#[derive(Serialize, Deserialize)]
pub struct StoredCase<Case> {
    format: u32,
    /// Of the submission that played it.
    fingerprint: String,
    case: Case,
}

/// A grade folder that this process alone may write to.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// The manifest of an earlier grading, if there was one.
    pub fn manifest(folder: &Path) -> Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        path.exists().then(|| stored::read(&path, parse_json)).transpose()
    }

    /// Makes the folder, or takes over one with the same settings.
    pub fn open(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let name = shown_path(folder);
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {name}"))?;
        if !folder.join(MANIFEST).exists() && !folder.join(LOCK).exists() {
            let is_empty = fs::read_dir(folder)?
                .flatten()
                .map(|entry| entry.file_name())
                .all(|name| is_litter(&name) || name == "lost+found");
            ensure!(is_empty, "{name} holds other files; give --out a new or empty folder");
        }
        let store = Self { folder: folder.into(), _lock: lock(folder)? };
        if let Some(earlier) = Self::manifest(folder)? {
            if let Some(difference) = earlier.settings.difference(&manifest.settings) {
                bail!("{name} was graded with other settings: {difference}; repeat those, or give another --out");
            }
            let shard = |shard: Option<Shard>| shard.map_or("no --shard".into(), |shard| format!("--shard {shard}"));
            ensure!(
                earlier.shard == manifest.shard,
                "{name} was graded with {}; give another --out",
                shard(earlier.shard)
            );
        }
        write_whole(
            &folder.join(MANIFEST),
            &mut serde_json::to_vec_pretty(manifest).expect("a manifest is plain data").as_slice(),
        )?;
        Ok(store)
    }

    /// A damaged file counts as none, so that its case is played again.
    pub fn find(&self, submission: &Enrolled, case: &str) -> Option<CaseResult> {
        read_case(&self.folder, submission, case).ok().flatten()
    }

    pub fn keep(&self, submission: &Enrolled, case: &CaseResult, transcript: Option<&mut dyn Read>) -> Result<()> {
        let path = case_path(&self.folder, submission, &case.name);
        match transcript {
            Some(transcript) => write_whole(&path.with_extension("txt"), transcript)?,
            // An earlier version of the submission may have left one.
            None => drop(fs::remove_file(path.with_extension("txt"))),
        }
        let stored = StoredCase { format: FORMAT, fingerprint: submission.fingerprint.clone(), case };
        write_whole(&path, &mut serde_json::to_vec(&stored).expect("a result is plain data").as_slice())
    }

    pub fn cannot_store(&self) -> String {
        cannot_store(&self.folder)
    }
}

fn cannot_store(path: &Path) -> String {
    format!("finished cases are kept, and the same command carries on; cannot write {}", shown_path(path))
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    let file = File::create(&path).with_context(|| format!("cannot write {}", shown_path(&path)))?;
    let deadline = Instant::now() + LOCK_PATIENCE;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(LOCK_PATIENCE / 30),
            Err(TryLockError::WouldBlock) => bail!("another grader is at work in {}", shown_path(folder)),
            Err(TryLockError::Error(error)) => return Err(error).context(format!("cannot lock {}", shown_path(&path))),
        }
    }
}

fn write_whole(path: &Path, content: &mut dyn Read) -> Result<()> {
    let unfinished = path.with_extension(UNFINISHED);
    let mut write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        io::copy(content, &mut File::create(&unfinished)?)?;
        fs::rename(&unfinished, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&unfinished))).or_machine(cannot_store(path))
}

pub fn parse_json<Content: DeserializeOwned>(json: &str) -> Result<Content> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    stored::ensure_format(stored::from_json::<Versioned>(json)?.format, FORMAT)?;
    stored::from_json(json)
}

/// Nothing if this version of the submission has not played the case.
fn read_case(folder: &Path, submission: &Enrolled, case: &str) -> Result<Option<CaseResult>> {
    let path = case_path(folder, submission, case);
    let stored: Option<StoredCase<CaseResult>> = path.exists().then(|| stored::read(&path, parse_json)).transpose()?;
    Ok(stored
        .filter(|stored| stored.fingerprint == submission.fingerprint && stored.case.name == case)
        .map(|stored| stored.case))
}

fn case_path(folder: &Path, submission: &Enrolled, case: &str) -> PathBuf {
    folder.join("submissions").join(file_name(&submission.name)).join(file_name(case) + ".json")
}

/// Different names stay different, also where the file system ignores letter case.
fn file_name(name: &str) -> String {
    let is_plain =
        |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_' || letter == '-';
    if name.len() <= 100 && !name.is_empty() && name.chars().all(is_plain) {
        return name.into();
    }
    let readable: String =
        name.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
    format!("{readable}~{:016x}", manifest::name_hash(name))
}
