//! Without Landlock, root runs each process tree under a user id that nothing else has, and file permissions do the rest.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io;
use std::ops::RangeInclusive;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, Stat, fstat};
use rustix::process::geteuid;
use walkdir::WalkDir;

use super::copies::Copies;
use super::permissions::{EXECUTE, READ, WRITE, Withheld, barrier, lock_file, others_may};
use super::{Isolation, Policy, SHARED_FOLDERS, chosen_layer, outermost, real_paths};
use crate::base::error::{Result, ensure};
use crate::base::text::shown_path;
use crate::process::files::remove_tree;

/// The ids of spare users. Neither distributions nor systemd assign these, and they lie within the 65,536 ids that a
/// container usually has.
const IDS: RangeInclusive<u32> = 60_706..=61_183;

/// One id, as both user and group. Dropping it removes what that user has left, and opens the hidden paths again.
pub struct SpareUser {
    id: u32,
    copies: Option<Copies>,
    _withheld: Vec<Withheld>,
    _lease: File,
}

impl SpareUser {
    pub fn new(policy: &Policy) -> io::Result<Self> {
        if !geteuid().is_root() {
            return Err(io::Error::other("only root can change its user id"));
        }
        let (id, lease) = lease_id()?;
        let mut secrets = real_paths(&policy.hidden);
        secrets.retain(|path| (path.is_file() || path.is_dir()) && !must_stay_open(path));
        let withheld = close(&secrets)?;
        let writable = outermost(real_paths(&policy.writable));
        for folder in &writable {
            hand_over(folder, id)?;
        }
        let unreachable = unreachable(&policy.readable, &secrets)?;
        let beside_scratch = writable.first().and_then(|folder| folder.parent()).filter(|_| !unreachable.is_empty());
        let copies = beside_scratch.map(|parent| Copies::new(unreachable, parent, id)).transpose()?;
        Ok(Self { id, copies, _withheld: withheld, _lease: lease })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    /// Opening `/dev/stdin` opens its pipe anew, which only the pipe's owner may do.
    pub fn hand_over_stream(&self, stream: &OwnedFd) {
        // Only a pipe or a build's nameless log file changes its owner. A device such as `/dev/null` must keep its own.
        let is_private = |found: Stat| match FileType::from_raw_mode(found.st_mode) {
            FileType::Fifo => true,
            kind => kind == FileType::RegularFile && found.st_nlink == 0,
        };
        if fstat(stream).is_ok_and(is_private) {
            // If the kernel refuses, the stream still works by its descriptor.
            let _ = fchown(stream, Some(self.id), Some(self.id));
        }
    }

    pub fn relocated(&self, word: &OsStr) -> OsString {
        self.copies.as_ref().map_or_else(|| word.to_owned(), |copies| copies.relocated(word))
    }
}

impl Drop for SpareUser {
    fn drop(&mut self) {
        strays(self.id).for_each(|path| remove_tree(&path));
    }
}

fn lease_id() -> io::Result<(u32, File)> {
    for id in IDS {
        let lease = lock_file(&format!("user-{id}"))?;
        // SAFETY: the results are only compared with null.
        if lease.try_lock().is_ok() && unsafe { libc::getpwuid(id).is_null() && libc::getgrgid(id).is_null() } {
            return Ok((id, lease));
        }
    }
    Err(io::Error::other("every spare user id is in use; give a lower -j"))
}

/// Whether a path is the home folder, the temporary folder or a sticky folder. These are never closed to other users,
/// because scratch folders and toolchains may lie in them.
fn must_stay_open(path: &Path) -> bool {
    let needed = real_paths(std::env::home_dir().into_iter().chain([std::env::temp_dir()]));
    needed.iter().any(|folder| folder == path) || is_sticky(path)
}

fn is_sticky(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.mode() & libc::S_ISVTX != 0)
}

/// Fails if a path that the user has named cannot be closed.
pub fn check_hidden(hidden: &[PathBuf]) -> Result<()> {
    for path in real_paths(hidden) {
        let is_open = must_stay_open(&path) && barrier(&path).is_none() && others_may(&path, EXECUTE);
        ensure!(!is_open, "{} cannot be closed to other users; use a folder inside it", shown_path(&path));
    }
    Ok(())
}

/// Keeps other users from reading or changing the secrets, and from putting something else in their place.
fn close(secrets: &[PathBuf]) -> io::Result<Vec<Withheld>> {
    let above = secrets.iter().flat_map(|secret| secret.ancestors().skip(1)).filter(|folder| !is_sticky(folder));
    let mut to_take: BTreeMap<&Path, u8> = above.map(|folder| (folder, WRITE)).collect();
    to_take.extend(secrets.iter().map(|secret| (secret.as_path(), READ | WRITE | EXECUTE)));
    let mut withheld = Vec::new();
    for (path, rights) in to_take {
        // Withhold the rights even if the path is closed already, because the keeper that closed it may be about to
        // open it again.
        withheld.push(Withheld::new(path, rights)?);
        if path.metadata()?.mode() as u8 & rights != 0 && barrier(path).is_none() {
            return Err(io::Error::other(format!(
                "cannot close {} to other users; move it to a file system that is writable and keeps permissions, or \
                 into a folder that only root may enter",
                shown_path(path)
            )));
        }
    }
    Ok(withheld)
}

/// Root stays the folder's owner, so that it cannot be moved. Its group tells [`user_of`] who works in it.
fn hand_over(folder: &Path, id: u32) -> io::Result<()> {
    if let Some(closed) = barrier(folder) {
        return Err(io::Error::other(format!("{} is closed to other users; set TMPDIR to /tmp", shown_path(closed))));
    }
    for entry in WalkDir::new(folder).min_depth(1) {
        lchown(entry?.path(), Some(id), Some(id))?;
    }
    lchown(folder, None, Some(id))?;
    fs::set_permissions(folder, Permissions::from_mode(0o770))
}

/// The readable paths that a spare user needs a copy of. A toolchain is too large for that, and may not work elsewhere.
fn unreachable(readable: &[PathBuf], secrets: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (path, real) in readable.iter().filter_map(|path| Some((path, path.canonicalize().ok()?))) {
        let is_hidden = secrets.iter().any(|secret| real.starts_with(secret));
        let is_toolchain = !is_hidden && ["bin", "lib"].iter().all(|part| real.join(part).is_dir());
        let closed = barrier(&real).or(barrier(path)).or(Some(real.as_path()).filter(|real| !others_may(real, READ)));
        match closed {
            Some(closed) if is_toolchain => {
                return Err(io::Error::other(format!(
                    "without Landlock, submissions run as other users, who cannot reach {}; install it for all users, \
                     or run: chmod o+{} {}",
                    shown_path(&real),
                    if closed == real { "rx" } else { "x" },
                    shown_path(closed)
                )));
            }
            Some(_) => paths.push(path.clone()),
            None => {}
        }
    }
    Ok(paths)
}

/// The folder above `path` that a spare user may not enter. It is `None` if there is no such folder, or if the chosen
/// layer has no spare users.
pub fn closed_folder_above(path: &Path) -> Option<&Path> {
    chosen_layer().filter(|layer| layer.isolation == Isolation::SpareUser).and_then(|_| barrier(path))
}

/// Where scratch folders are made: the user's choice, unless spare users are needed and cannot get there.
pub fn temporary_folder() -> PathBuf {
    let usual = std::env::temp_dir();
    let is_closed = usual.canonicalize().is_ok_and(|real| closed_folder_above(&real.join("scratch")).is_some());
    if is_closed { SHARED_FOLDERS[0].into() } else { usual }
}

/// The spare user that a scratch folder has been handed to.
fn user_of(scratch: &Path) -> Option<u32> {
    let found = scratch.metadata().ok()?;
    (found.uid() == 0 && IDS.contains(&found.gid())).then(|| found.gid())
}

/// Whether the tree that works in a scratch folder runs as a spare user, and so can write in the shared folders.
pub fn has_spare_user(scratch: &Path) -> bool {
    user_of(scratch).is_some()
}

/// What the tree that works in a scratch folder has written outside it.
pub fn written_elsewhere(scratch: &Path) -> Vec<PathBuf> {
    user_of(scratch).into_iter().flat_map(strays).collect()
}

/// What a spare user has put in the shared folders.
fn strays(id: u32) -> impl Iterator<Item = PathBuf> {
    let entries = SHARED_FOLDERS.into_iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    entries.filter(move |entry| entry.metadata().is_ok_and(|found| found.uid() == id)).map(|entry| entry.path())
}

/// While it lives, this thread opens files as a spare user.
pub struct ActingAsOwner(());

/// Root in a container lacks CAP_SYS_PTRACE, and sees another user's process in `/proc` only as that user.
pub fn act_as_owner(scratch: &Path) -> Option<ActingAsOwner> {
    let id = user_of(scratch)?;
    // Before Linux 6.4, rustix reads such figures from /proc/self/auxv on first use, which that user may not open.
    let _ = rustix::param::page_size();
    set_file_ids(id, id);
    Some(ActingAsOwner(()))
}

impl Drop for ActingAsOwner {
    fn drop(&mut self) {
        set_file_ids(geteuid().as_raw(), rustix::process::getegid().as_raw());
    }
}

fn set_file_ids(user: u32, group: u32) {
    // SAFETY: these calls take no pointer, and change only the calling thread.
    unsafe {
        libc::setfsgid(group);
        libc::setfsuid(user);
    }
}
