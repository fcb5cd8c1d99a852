//! The calls on files that the supervisor makes in a confined process's place, because Landlock would deny them.
//!
//! - Semaphores and shared memory, which Python's `multiprocessing` needs, are files in `/dev/shm`. Everybody shares
//!   that folder, so they are kept in the scratch folder instead.
//! - Landlock's first version lets no file be moved or linked into another folder, which Cargo does.

use std::ffi::{CStr, OsStr, OsString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags, linkat, open, openat, renameat, unlinkat};
use rustix::io::Errno;

use super::supervisor::{Call, Reply};
use super::{Layer, SHARED_MEMORY_PREFIX, real_paths};

const FOLDER: OFlags = OFlags::PATH.union(OFlags::DIRECTORY).union(OFlags::CLOEXEC);
#[cfg(target_arch = "x86_64")]
const WORKING_DIRECTORY: u64 = libc::AT_FDCWD as u64;

pub struct FileCalls {
    scratch: OwnedFd,
    /// The folders within which the supervisor moves and links files. It is empty if Landlock allows that itself.
    movable: Vec<PathBuf>,
}

/// A name in a folder that is held open, so that no link can be put in its way.
struct Entry {
    folder: OwnedFd,
    name: OsString,
}

impl FileCalls {
    pub fn new(writable: &[PathBuf], layer: Layer) -> io::Result<Option<Self>> {
        let Some(scratch) = writable.first() else { return Ok(None) };
        let movable = if layer.has_landlock_before(2) { real_paths(writable) } else { Vec::new() };
        Ok(Some(Self { scratch: open(scratch, FOLDER, Mode::empty())?, movable }))
    }

    /// `None` leaves the call to the kernel.
    pub fn make(&self, call: &Call) -> Option<Result<Reply, Errno>> {
        let (number, [first, second, third, fourth, fifth, _]) = in_newest_form(call);
        // The third argument of `unlinkat` and the fifth of `linkat` and `renameat2` are flags. Such a call is left to
        // the kernel if it has any.
        let done = match number {
            libc::SYS_openat => return Some(open_entry(&self.shared_memory(&path(call, second)?)?, third as u32)),
            libc::SYS_unlinkat if third as u32 == 0 => {
                let entry = self.shared_memory(&path(call, second)?)?;
                unlinkat(entry.folder, entry.name, AtFlags::empty())
            }
            libc::SYS_linkat | libc::SYS_renameat2 if fifth as u32 == 0 => {
                let (from, to) = (self.entry(call, first, second)?, self.entry(call, third, fourth)?);
                match number {
                    libc::SYS_linkat => linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty()),
                    _ => renameat(from.folder, from.name, to.folder, to.name),
                }
            }
            _ => return None,
        };
        Some(done.map(|()| Reply::Done))
    }

    fn shared_memory(&self, path: &Path) -> Option<Entry> {
        let mut name = OsString::from(SHARED_MEMORY_PREFIX);
        name.push(path.file_name().filter(|_| path.parent() == Some(Path::new("/dev/shm")))?);
        Some(Entry { folder: self.scratch.try_clone().ok()?, name })
    }

    /// Finds the entry that a call names by a directory descriptor and the address of a path. It gives `None` if the
    /// supervisor may not move that entry.
    fn entry(&self, call: &Call, directory: u64, address: u64) -> Option<Entry> {
        let path = path(call, address)?;
        if let entry @ Some(_) = self.shared_memory(&path) {
            return entry;
        }
        let start = match directory as i32 {
            libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread),
            descriptor => format!("/proc/{}/fd/{descriptor}", call.thread),
        };
        let name = path.file_name().filter(|_| !self.movable.is_empty())?.to_owned();
        let folder = open(Path::new(&start).join(path.parent()?), FOLDER, Mode::empty()).ok()?;
        let real = std::fs::read_link(format!("/proc/self/fd/{}", folder.as_raw_fd())).ok()?;
        self.movable.iter().any(|top| real.starts_with(top)).then_some(Entry { folder, name })
    }
}

/// The number and the arguments of the same call in the form that takes directory descriptors and flags.
fn in_newest_form(call: &Call) -> (libc::c_long, [u64; 6]) {
    let [first, second, third, fourth, ..] = call.arguments;
    match call.number {
        libc::SYS_renameat => (libc::SYS_renameat2, [first, second, third, fourth, 0, 0]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_rename => (libc::SYS_renameat2, [WORKING_DIRECTORY, first, WORKING_DIRECTORY, second, 0, 0]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_link => (libc::SYS_linkat, [WORKING_DIRECTORY, first, WORKING_DIRECTORY, second, 0, 0]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_unlink => (libc::SYS_unlinkat, [WORKING_DIRECTORY, first, 0, 0, 0, 0]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => (libc::SYS_openat, [WORKING_DIRECTORY, first, second, third, 0, 0]),
        number => (number, call.arguments),
    }
}

fn path(call: &Call, address: u64) -> Option<PathBuf> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    let length = call.read(address, &mut buffer)?;
    Some(OsStr::from_bytes(CStr::from_bytes_until_nul(&buffer[..length]).ok()?.to_bytes()).into())
}

fn open_entry(entry: &Entry, flags: u32) -> Result<Reply, Errno> {
    let asked = OFlags::from_bits_retain(flags);
    let kept = asked & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
    let flags = kept | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = openat(&entry.folder, &entry.name, flags, Mode::RUSR | Mode::WUSR)?;
    Ok(Reply::Opened { file, closes_on_exec: asked.contains(OFlags::CLOEXEC) })
}
