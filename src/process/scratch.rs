//! The private folder of one case or build.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{files, programs, sandbox};

/// How the name of each temporary folder of the referee starts.
pub const SCRATCH_PREFIX: &str = "referee-";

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
    // Once the folder is removed, another user may create one with the same name.
    if files::is_owned(folder) {
        files::remove_tree(folder);
    }
}

/// Whether a folder, with `unlinked` bytes in files that are open but have no name, is past the sandbox's limits.
#[cfg(unix)]
pub fn is_overfull(folder: &Path, unlinked: u64) -> bool {
    super::MAX_SCRATCH.checked_sub(unlinked).is_none_or(|room| holds_more_than(folder, room, super::MAX_SCRATCH_FILES))
}

/// Takes native programs and libraries out of a scratch folder.
pub fn remove_programs(folder: &Path) -> io::Result<()> {
    programs_in(folder).try_for_each(fs::remove_file)
}

/// Call it only when no process is left that could put a pipe in the place of a file.
#[cfg(unix)]
pub fn holds_program(folder: &Path) -> bool {
    let mut tops = std::iter::once(folder.to_owned()).chain(sandbox::written_elsewhere(folder));
    tops.any(|top| programs_in(&top).next().is_some())
}

fn programs_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_native = |path: &PathBuf| {
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
        read.is_ok() && programs::NATIVE_MARKS.iter().any(|mark| start.starts_with(mark))
    };
    let entries = WalkDir::new(folder).follow_root_links(false).max_open(2).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).filter(is_native)
}

/// Whether a folder holds more than this many bytes or entries. Its subfolders count as entries. If the sandbox has
/// handed the folder to a spare user, what that user has put in shared folders such as `/tmp` counts too.
pub fn holds_more_than(folder: &Path, max_bytes: u64, max_files: u64) -> bool {
    let (mut bytes, mut files) = (0u64, 0);
    let tops = std::iter::once(folder.to_owned()).chain(sandbox::written_elsewhere(folder));
    // Few folders are kept open at a time, because all cases share the referee's limit on descriptors.
    for entry in tops.flat_map(|top| WalkDir::new(top).follow_root_links(false).max_open(2)) {
        match entry.and_then(|entry| entry.metadata()).map_err(|error| io::Error::from(error).kind()) {
            Ok(metadata) => bytes = bytes.saturating_add(metadata.len()),
            // A part that is locked, or too deep to be named, could hold anything.
            Err(io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename) => return true,
            // It has just been removed, or the machine has failed, which is not the program's doing.
            Err(_) => {}
        }
        files += 1;
        // The walk starts with the folder itself, which does not count as an entry.
        if bytes > max_bytes || files - 1 > max_files {
            return true;
        }
    }
    false
}
