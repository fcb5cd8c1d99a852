//! Gives a spare user its own copy of the files that it needs and cannot reach, such as its build in the cache.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::outermost;
use crate::process::SCRATCH_PREFIX;
use crate::process::files::is_marked_executable;

/// Each copy lies at the original's whole path below one folder, so that paths between them still hold.
pub struct Copies {
    folder: TempDir,
    originals: Vec<PathBuf>,
}

impl Copies {
    /// Only `group` may read them, and only root change them.
    pub fn new(originals: Vec<PathBuf>, parent: &Path, group: u32) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix(SCRATCH_PREFIX).permissions(private).tempdir_in(parent)?;
        let copies = Self { folder, originals: outermost(originals) };
        for original in &copies.originals {
            copies.copy(original)?;
        }
        for entry in WalkDir::new(copies.folder.path()).min_depth(1) {
            let entry = entry?;
            if !entry.file_type().is_symlink() {
                let mode = if is_marked_executable(&entry.metadata()?) { 0o755 } else { 0o644 };
                fs::set_permissions(entry.path(), Permissions::from_mode(mode))?;
            }
        }
        chown(copies.folder.path(), None, Some(group))?;
        fs::set_permissions(copies.folder.path(), Permissions::from_mode(0o750))?;
        Ok(copies)
    }

    fn copy(&self, original: &Path) -> io::Result<()> {
        let real = original.canonicalize()?;
        let top = self.place(original);
        fs::create_dir_all(top.parent().unwrap_or(&top))?;
        for entry in WalkDir::new(&real) {
            let entry = entry?;
            let copy: PathBuf = top.iter().chain(entry.path().iter().skip(real.iter().count())).collect();
            match entry.file_type() {
                kind if kind.is_dir() => fs::create_dir_all(copy)?,
                kind if kind.is_file() => drop(fs::copy(entry.path(), copy)?),
                // A link is copied as a link and not followed, because it could lead to a hidden file.
                kind if kind.is_symlink() => symlink(fs::read_link(entry.path())?, copy)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The path of an original's copy. Each `..` is replaced by a plain name, so that the path cannot lead out of our
    /// folder.
    fn place(&self, original: &Path) -> PathBuf {
        let names = original.iter().skip(1).map(|name| if name == ".." { OsStr::new("parent") } else { name });
        self.folder.path().iter().chain(names).collect()
    }

    /// An argument or a variable, with the copies' paths in place of the originals'.
    pub fn relocated(&self, word: &OsStr) -> OsString {
        let (mut rest, mut result) = (word.as_bytes(), Vec::new());
        while let Some((&first, after_first)) = rest.split_first() {
            let after = |original: &Path| {
                let after = rest.strip_prefix(original.as_os_str().as_bytes())?;
                let is_whole_name =
                    matches!(after, [] | [b'/' | b':', ..]) || original.as_os_str().as_bytes().ends_with(b"/");
                is_whole_name.then_some(after)
            };
            match self.originals.iter().find_map(|original| Some((original, after(original)?))) {
                Some((original, after)) => {
                    result.extend(self.place(original).as_os_str().as_bytes());
                    result.extend(original.as_os_str().as_bytes().last().filter(|&&last| last == b'/'));
                    rest = after;
                }
                None => {
                    result.push(first);
                    rest = after_first;
                }
            }
        }
        OsString::from_vec(result)
    }
}
