//! The private folder of one case or build.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{MAX_SCRATCH, MAX_SCRATCH_FILES, files};

/// Removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn adopt(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Removes a folder, even if a contestant has locked parts of it.
pub fn remove(folder: &Path) {
    // Once it is gone, another user may take its name.
    if !files::is_owned(folder) || fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut locked = vec![folder.to_owned()];
    while let Some(path) = locked.pop() {
        if path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            let _ = files::unlock_folder(&path);
            locked.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
    let _ = fs::remove_dir_all(folder);
}

/// Whether a folder, with `unlinked` bytes in files that are open but have no name, is past the sandbox's limits.
pub fn is_overfull(folder: &Path, unlinked: u64) -> bool {
    MAX_SCRATCH.checked_sub(unlinked).is_none_or(|room| holds_more_than(folder, room, MAX_SCRATCH_FILES))
}

pub fn holds_more_than(folder: &Path, max_bytes: u64, max_files: u64) -> bool {
    let (mut bytes, mut files) = (0, 0);
    for entry in WalkDir::new(folder) {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => bytes += metadata.len(),
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => {}
            // A part that cannot be measured could hold anything.
            Err(_) => return true,
        }
        files += 1;
        if bytes > max_bytes || files > max_files {
            return true;
        }
    }
    false
}
