//! The Linux side: subreapers and `/proc`.

mod executable;
mod idle;
mod memory;
mod probe;
mod procfs;
mod resident;
mod stack;

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};

pub use probe::Probe;
pub use procfs::{check_measurable, children};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::{Pid, Signal, getpid, getppid, set_child_subreaper, set_parent_process_death_signal};
pub use stack::limit as stack_limit;

pub const MAXRSS_PER_KIB: u64 = 1;

/// Still right after the file has been rebuilt or removed.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn become_keeper() -> io::Result<()> {
    // SAFETY: the keeper has opened nothing yet, and never uses or drops a descriptor that it inherited.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    // Under another name, so that it survives `pkill -9 referee` to clean up.
    rustix::thread::set_name(c"case-keeper")?;
    set_child_subreaper(Some(getpid())).map_err(|error| io::Error::other(format!("cannot become a subreaper: {error}")))
}

/// Called between fork and exec.
pub fn die_with(keeper: Pid) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if getppid() == Some(keeper) { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ESRCH)) }
}

/// False on a file system that is mounted `noexec`.
pub fn may_hold_programs(folder: &Path) -> bool {
    !statvfs(folder).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

/// Whether all that was written to a pipe has been read.
pub fn is_drained(write_end: BorrowedFd) -> bool {
    rustix::io::ioctl_fionread(write_end) == Ok(0)
}
