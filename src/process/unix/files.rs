//! What the rest of the program needs from files and the standard library has no portable call for.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::{Access, access, statvfs};

pub use super::os::may_hold_programs;
pub use super::removal::remove_tree;

/// A name that another program has printed or written.
pub fn name_from_bytes(bytes: &[u8]) -> &OsStr {
    OsStr::from_bytes(bytes)
}

/// A number that identifies this user, for use in a file name.
pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Whether both paths lead to one existing file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|found| (found.dev(), found.ino()));
    identity(first).is_some_and(|first| Some(first) == identity(second))
}

/// Whether this user owns the entry itself; a link is not followed.
pub fn is_owned(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.uid() == user_id())
}

/// The bytes that may still be written to the disk under a folder, if its file system tells. 0 if no file may be made.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let lacks_inodes = disk.f_files > 0 && disk.f_favail == 0;
    Some(if lacks_inodes { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) })
}

pub fn may_write(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

pub fn may_execute(path: &Path) -> bool {
    access(path, Access::EXEC_OK).is_ok()
}

/// Whether anyone at all may run the file.
pub fn is_marked_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o111 != 0
}

/// Lets those who may read a file execute it too.
pub fn mark_executable(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.mode();
    std::fs::set_permissions(path, Permissions::from_mode(mode | ((mode & 0o444) >> 2)))
}

pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ELOOP)
}

/// Makes a folder and its missing parents, closed to other users.
pub fn create_private_folders(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Makes a file that must not exist yet. `mode` holds Unix permissions, which the umask narrows.
pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)
}

/// Sets a folder's time of change to now.
pub fn touch(folder: &Path) -> io::Result<()> {
    File::open(folder)?.set_modified(SystemTime::now())
}

/// A path without links, in a form that other programs take.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// The only handle on stdout, so that dropping it closes the stream. Later prints go to stderr.
pub fn take_stdout() -> io::Result<File> {
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(stdout)
}
