//! Uses `/proc` to join two programs directly, and to see from outside what they are doing.

use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;

use super::procfs;
use crate::process::BytesMoved;

/// Opens another end of a pipe, whichever end is given. Unlike a duplicate, it has its own `O_NONBLOCK`.
///
/// It gives `None` for anything but a pipe without a name, and on a kernel that does not show who is blocked.
pub fn reopen_pipe(end: BorrowedFd, flags: OFlags) -> Option<OwnedFd> {
    static SHOWS_CALLS: LazyLock<bool> = LazyLock::new(|| procfs::read("/proc/thread-self/syscall".into()).is_some());
    let link = format!("/proc/self/fd/{}", end.as_raw_fd());
    let is_pipe = std::fs::read_link(&link).ok()?.to_str()?.starts_with("pipe:[");
    (is_pipe && *SHOWS_CALLS).then(|| rustix::fs::open(link, flags | OFlags::CLOEXEC, Mode::empty()).ok())?
}

/// Whether a process below the keeper has either end of this pipe open.
pub fn holds_pipe(keeper: Pid, end: BorrowedFd) -> bool {
    let Ok(pipe) = std::fs::read_link(format!("/proc/self/fd/{}", end.as_raw_fd())) else { return true };
    procfs::descendants(keeper).iter().any(|process| {
        // A main thread that has exited shows no descriptors, so each thread is asked.
        process.threads.iter().any(|thread| {
            let folder = format!("/proc/{}/task/{thread}/fd", process.pid);
            let is_the_pipe = |number| std::fs::read_link(format!("{folder}/{number}")).is_ok_and(|file| file == pipe);
            procfs::numbered(folder.clone()).any(is_the_pipe)
        })
    })
}

/// A process's figures include those of the children that it has reaped, so the keeper's cover all that have ended.
pub fn bytes_moved(keeper: Pid) -> Option<BytesMoved> {
    let table_of = |pid: i32| procfs::read(format!("/proc/{pid}/io"));
    let mut tables = vec![table_of(keeper.as_raw_pid()).filter(|table| table.contains("rchar:"))?];
    tables.extend(procfs::descendants(keeper).iter().filter_map(|process| table_of(process.pid)));
    let sum = |key| tables.iter().map(|table| procfs::number(table, key)).sum();
    Some(BytesMoved { read: sum("rchar:"), written: sum("wchar:") })
}

/// Each thread below the keeper, and its number of context switches.
pub fn context_switches(keeper: Pid) -> Vec<(i32, u64)> {
    let mut threads = Vec::new();
    for process in procfs::descendants(keeper) {
        for &thread in &process.threads {
            let status = process.thread_file(thread, "status").unwrap_or_default();
            threads.push((thread, procfs::context_switches(&status)));
        }
    }
    threads
}
