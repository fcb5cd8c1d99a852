//! How the files of a grade folder are named, locked and written.

use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{LOCK, answers, manifest, timings};
use crate::base::error::{Context, OrMachine, Result, bail};
use crate::base::files;
use crate::base::outputs::start_of;
use crate::base::text::shown_path;

/// How long to wait for the lock. If `grade` was killed just after a fork, its child holds the lock until it calls
/// `exec`.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);
const LOCK_RETRY: Duration = Duration::from_millis(10);
/// A name is its own file name up to this length. Of any other name, only the first [`READABLE_LENGTH`] letters are
/// kept.
const MAX_PLAIN_NAME: usize = 100;
const READABLE_LENGTH: usize = 40;

pub fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    let file = File::options().append(true).create(true).open(&path);
    let file = file.with_context(|| format!("cannot write {}", shown_path(&path)))?;
    let deadline = Instant::now() + LOCK_PATIENCE;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(LOCK_RETRY),
            Err(TryLockError::WouldBlock) => bail!("another `referee grade` is running in {}", shown_path(folder)),
            Err(TryLockError::Error(error)) => return Err(error).context(format!("cannot lock {}", shown_path(&path))),
        }
    }
}

pub fn write(path: &Path, content: impl Read) -> Result<()> {
    files::write_whole(path, content).or_machine(format_args!(
        "finished cases are kept, and the same command carries on; cannot write {}",
        shown_path(path)
    ))
}

/// Removes a submission's cases, transcripts, timings and grader's answers. Any other file there is the user's.
pub fn remove_results(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_ours = |file: &PathBuf| match file.extension().and_then(OsStr::to_str) {
        // Every case's file has this field near its start, which tells it from a JSON file of the user's.
        Some("json") => start_of(file).contains(r#","fingerprint":""#),
        Some("txt") => is_transcript(file),
        _ => file.ends_with(answers::FILE_NAME) || file.ends_with(timings::FILE_NAME),
    };
    for file in entries.map(|entry| entry.path()).filter(|file| file.is_file()).filter(is_ours) {
        files::remove(&file).with_context(|| format!("cannot remove {}", shown_path(&file)))?;
    }
    files::remove_if_empty(folder);
    Ok(())
}

/// Whether a file starts as our transcripts do.
pub fn is_transcript(path: &Path) -> bool {
    start_of(path).starts_with("referee transcript ")
}

/// Turns the name of a submission or a case into a safe file name. Different names stay different, even where the file
/// system ignores letter case.
pub fn file_name(name: &str) -> String {
    let is_plain =
        |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_' || letter == '-';
    if name.len() <= MAX_PLAIN_NAME && !name.is_empty() && name.chars().all(is_plain) {
        return name.into();
    }
    let readable: String =
        name.chars().take(READABLE_LENGTH).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
    format!("{readable}~{:016x}", manifest::name_hash(name))
}
