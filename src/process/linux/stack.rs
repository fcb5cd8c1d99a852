//! Chooses the stack limit. The C library also reserves that much for every new thread, which must not fail.

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};

use super::procfs;

/// The usual default, which any system can reserve.
const SMALLEST: u64 = 8 << 20;

/// The whole memory limit, if the kernel lets a thread reserve it.
pub fn limit(memory: u64) -> u64 {
    static IS_COMMIT_STRICT: LazyLock<bool> =
        LazyLock::new(|| procfs::read("/proc/sys/vm/overcommit_memory".into()).is_some_and(|mode| mode.trim() == "2"));
    // Where reserved memory is limited, an unlimited stack works best: the main stack grows as needed, and threads get
    // small ones.
    if *IS_COMMIT_STRICT || [Resource::As, Resource::Data].into_iter().any(|kind| getrlimit(kind).current.is_some()) {
        return libc::RLIM_INFINITY;
    }
    let mut size = memory;
    while size > SMALLEST && !can_reserve(size as usize) {
        size /= 2;
    }
    size
}

fn can_reserve(size: usize) -> bool {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, is never touched, and is removed at once.
    unsafe {
        let mapping = libc::mmap(std::ptr::null_mut(), size, access, kind, -1, 0);
        mapping != libc::MAP_FAILED && libc::munmap(mapping, size) == 0
    }
}
