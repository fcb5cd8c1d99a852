//! The Linux side: subreapers and `/proc`.

mod abilities;
mod command_line;
mod executable;
mod holdings;
mod idle;
mod joined;
mod memory;
mod procfs;
mod resident;
mod sampler;
mod stack;

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};

pub use abilities::abilities;
pub use command_line::{hide_command_line, refuse_secrets_in_wrappers};
pub use joined::{bytes_moved, context_switches, holds_pipe, reopen_pipe};
pub use procfs::{check_measurable, children, is_stopped};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, getpid, getppid, set_child_subreaper, set_parent_process_death_signal};
pub use sampler::Sampler;
pub use stack::limit as stack_limit;

pub const MAXRSS_PER_KIB: u64 = 1;

/// This path keeps working after the program's file has been rebuilt or removed.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// glibc would otherwise load the modules that `/etc/nsswitch.conf` names, and those crash a static program.
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
pub fn look_up_accounts_in_files_only() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const libc::c_char, services: *const libc::c_char) -> libc::c_int;
    }
    for database in [c"passwd", c"group"] {
        // SAFETY: this is the signature in `nss.h`, and both strings end with NUL and live for ever.
        unsafe { __nss_configure_lookup(database.as_ptr(), c"files".as_ptr()) };
    }
}

pub fn become_keeper() -> io::Result<()> {
    close_inherited();
    // A forked keeper has the referee's arguments.
    hide_command_line();
    // The keeper takes another name, so that it survives `pkill -9 referee` and can clean up.
    rustix::thread::set_name(c"case-keeper")?;
    match set_child_subreaper(Some(getpid())) {
        // gVisor before July 2023 has none. Orphans are then found by their process group.
        Ok(()) | Err(Errno::INVAL) => Ok(()),
        Err(error) => Err(io::Error::other(format!("cannot become a subreaper: {error}"))),
    }
}

/// Whatever started the referee may have left it an open file or socket, which no guard of the sandbox would cover.
fn close_inherited() {
    // SAFETY: the keeper has opened nothing yet, and never uses or drops a descriptor that it inherited.
    unsafe {
        // Linux has this call since 5.9.
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            let open: Vec<_> = procfs::numbered("/proc/self/fd".into()).filter(|&descriptor| descriptor > 2).collect();
            open.into_iter().for_each(|descriptor| _ = libc::close(descriptor));
        }
    }
}

/// Makes the kernel kill the calling process when the keeper dies, and fails if the keeper is dead already. Call it
/// between `fork` and `exec`.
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
