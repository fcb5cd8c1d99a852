//! The private folder of one case or build.

use std::io::ErrorKind::{InvalidFilename, PermissionDenied};
use std::path::{Path, PathBuf};

use super::{MAX_SCRATCH, MAX_SCRATCH_FILES, files, sandbox};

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

pub fn remove(folder: &Path) {
    // Once it is gone, another user may take its name.
    if files::is_owned(folder) {
        files::remove_tree(folder);
    }
}

/// Whether a folder, with `unlinked` bytes in files that are open but have no name, is past the sandbox's limits.
pub fn is_overfull(folder: &Path, unlinked: u64) -> bool {
    MAX_SCRATCH.checked_sub(unlinked).is_none_or(|room| holds_more_than(folder, room, MAX_SCRATCH_FILES))
}

/// Counts what a spare user has put in the shared folders too.
pub fn holds_more_than(folder: &Path, max_bytes: u64, max_files: u64) -> bool {
    let mut pending = sandbox::written_elsewhere(folder);
    pending.push(folder.to_owned());
    let mut bytes = 0u64;
    // By hand, to hold one descriptor at a time: all cases share the referee's.
    for files in 1.. {
        let Some(path) = pending.pop() else { return false };
        let measured = path.symlink_metadata().and_then(|found| {
            bytes = bytes.saturating_add(found.len());
            if found.is_dir() {
                pending.extend(path.read_dir()?.flatten().take(max_files as usize).map(|entry| entry.path()));
            }
            Ok(())
        });
        // A part that is locked, or too deep to be named, could hold anything. Other errors are not the program's doing.
        let is_hidden = measured.is_err_and(|error| matches!(error.kind(), PermissionDenied | InvalidFilename));
        if is_hidden || bytes > max_bytes || files + pending.len() as u64 > max_files {
            break;
        }
    }
    true
}
