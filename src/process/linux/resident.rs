//! The memory that several processes hold together.
//!
//! Each process's `Pss` is its share of its pages. The shares are read one after another while the processes run, so a
//! plain sum counts a page twice when one of its holders exits, forks or maps it meanwhile.

use super::procfs::{self, Process};

/// From `linux/kcmp.h`.
const KCMP_VM: i32 = 1;

/// A process's memory at one moment.
pub struct Resident<'a> {
    process: &'a Process,
    /// The thread whose figures were read. It may not be the main thread, which shows no memory once it has exited.
    thread: i32,
    status: String,
}

impl<'a> Resident<'a> {
    /// `None` once the process has begun to exit.
    pub fn of(process: &'a Process) -> Option<Self> {
        process.threads.iter().find_map(|&thread| {
            let status = process.thread_file(thread, "status").filter(|status| status.contains("\nVmRSS:"))?;
            Some(Self { process, thread, status })
        })
    }

    pub fn kib(&self) -> u64 {
        procfs::number(&self.status, "VmRSS:")
    }

    pub fn peak_kib(&self) -> u64 {
        procfs::number(&self.status, "VmHWM:").max(self.kib())
    }

    /// True of a child of `vfork` or `posix_spawn` until its `exec`.
    fn runs_in_memory_of(&self, parent: &Self) -> bool {
        if procfs::number(&self.status, "PPid:") != parent.process.pid as u64 {
            return false;
        }
        // SAFETY: the call takes no pointer, and only compares.
        match unsafe { libc::syscall(libc::SYS_kcmp, self.thread, parent.thread, KCMP_VM, 0, 0) } {
            // Containers often refuse `kcmp`. Equal memory figures are then taken to mean one address space, because a
            // forked child differs from its parent at least in the file pages that it has touched.
            -1 => ["VmSize:", "VmRSS:", "RssFile:"]
                .into_iter()
                .all(|key| procfs::value(&self.status, key) == procfs::value(&parent.status, key)),
            order => order == 0,
        }
    }

    fn share_kib(&self) -> u64 {
        let table = self.process.thread_file(self.thread, "smaps_rollup");
        table.map_or(self.kib(), |table| procfs::number(&table, "Pss:"))
    }

    /// How much it has gained or lost since it was read.
    fn change_kib(&self) -> u64 {
        Self::of(self.process).map_or(u64::MAX, |now| now.kib().abs_diff(self.kib()))
    }
}

/// Counts each page at most once: what a process gained or lost while the shares were read is taken off its share.
pub fn together_kib(all: &[Resident]) -> u64 {
    let owners = all.iter().filter(|child| !all.iter().any(|parent| child.runs_in_memory_of(parent)));
    let shares: Vec<_> = owners.map(|owner| (owner, owner.share_kib())).collect();
    shares.into_iter().map(|(owner, share)| share.saturating_sub(owner.change_kib())).sum()
}
