//! The only code that writes or removes a file that a user keeps. Each file appears whole or not at all.
//!
//! Whether a path that the user named may be written is decided in [`super::outputs`]. Scratch folders and the build
//! cache hold only our own files, and do not come through here.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

/// The suffix of a file that is still being written.
const UNFINISHED: &str = ".part";
const MAX_LINKS: usize = 40;

/// A file that is being written. It replaces its destination when it is committed, and is deleted if it is dropped
/// before that.
pub struct Draft {
    destination: PathBuf,
    file: DraftFile,
}

enum DraftFile {
    /// A temporary file in the destination's folder, so that one rename puts it in place.
    Beside(NamedTempFile),
    /// A device or a pipe cannot be replaced, so it is written directly.
    Stream(File),
}

impl Draft {
    /// The folder of `path` must exist. If `path` is a symbolic link, the link stays and its target is replaced.
    pub fn new(path: &Path) -> io::Result<Self> {
        if is_stream(path) {
            let stream = File::options().append(true).open(path)?;
            return Ok(Self { destination: path.into(), file: DraftFile::Stream(stream) });
        }
        let destination = link_target(path);
        let folder = destination.parent().unwrap_or(&destination);
        // `tempfile_in` would make a file that only its owner can read.
        let file = tempfile::Builder::new().suffix(UNFINISHED).make_in(folder, |path| File::create_new(path))?;
        if let Ok(earlier) = destination.metadata() {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        Ok(Self { destination, file: DraftFile::Beside(file) })
    }

    pub fn commit(self) -> io::Result<()> {
        match self.file {
            DraftFile::Beside(file) => file.persist(self.destination).map(drop).map_err(|failure| failure.error),
            DraftFile::Stream(_) => Ok(()),
        }
    }

    /// Like [`Self::commit`], but fails with [`ErrorKind::AlreadyExists`] if the destination exists.
    pub fn commit_new(self) -> io::Result<()> {
        match self.file {
            DraftFile::Beside(file) => file.persist_noclobber(self.destination).map(drop).map_err(|it| it.error),
            DraftFile::Stream(_) => Err(ErrorKind::AlreadyExists.into()),
        }
    }

    fn file(&mut self) -> &mut File {
        match &mut self.file {
            DraftFile::Beside(file) => file.as_file_mut(),
            DraftFile::Stream(stream) => stream,
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

/// Writes a file, and makes the folders above it.
pub fn write_whole(path: &Path, mut content: impl io::Read) -> io::Result<()> {
    make_parent(path)?;
    let mut draft = Draft::new(path)?;
    io::copy(&mut content, &mut draft)?;
    draft.commit()
}

/// Like [`write_whole`], but it never replaces a file.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    make_parent(path)?;
    let mut draft = Draft::new(path)?;
    draft.write_all(content)?;
    draft.commit_new()
}

/// Moves a file, but never onto another.
pub fn move_new(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    make_parent(to)?;
    fs::rename(from, to)
}

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Removes a file that the caller knows to be ours. It is no error if there is none.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Removes a folder if it is empty. This module never removes a whole tree, because a tree may hold a user's files.
pub fn remove_if_empty(folder: &Path) {
    let _ = fs::remove_dir(folder);
}

/// Whether a path names a device or a pipe. `/dev/stdout` counts as one even if the shell has redirected it to a file.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    is_descriptor || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Returns the absolute path without links or `..`. Unlike `canonicalize`, it also works for a path that does not exist
/// yet.
pub fn resolved(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let mut real = PathBuf::new();
    for step in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match step {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                let next = link_target(&real.join(name));
                real = next.canonicalize().unwrap_or(next);
            }
            _ => real.push(step),
        }
    }
    real
}

/// Follows symbolic links to where a file of this name would be created, even if the last link is dangling.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}
