//! How the files of a grade folder are named, locked and written.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{LOCK, manifest};
use crate::base::error::{Context, OrMachine, Result, bail};
use crate::base::text::shown_path;

const UNFINISHED: &str = "part";
/// A child of a grader that was killed may hold the lock until it has started its own program.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);

pub fn lock(folder: &Path) -> Result<File> {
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

pub fn write_whole(path: &Path, content: &mut dyn Read) -> Result<()> {
    let unfinished = path.with_extension(UNFINISHED);
    let mut write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        io::copy(content, &mut File::create(&unfinished)?)?;
        fs::rename(&unfinished, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&unfinished))).or_machine(format_args!(
        "finished cases are kept, and the same command carries on; cannot write {}",
        shown_path(path)
    ))
}

/// Different names stay different, also where the file system ignores letter case.
pub fn file_name(name: &str) -> String {
    let is_plain =
        |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_' || letter == '-';
    if name.len() <= 100 && !name.is_empty() && name.chars().all(is_plain) {
        return name.into();
    }
    let readable: String =
        name.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
    format!("{readable}~{:016x}", manifest::name_hash(name))
}
