//! Which system calls are denied, and which are left to the supervisor. A call matches if any of its rules does.

use std::collections::BTreeMap;

use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, Le, MaskedEq, Ne};
use seccompiler::{BackendError, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};

use super::calls::*;
use super::{Isolation, Layer};

/// Stands for the id of the tree's first process, which is known only after `fork`. No real id is as large.
pub const LEADER: i32 = 0x7abc_def1;

const SOCKET_TYPE_BITS: i32 = 0xf;
const F_SETOWN_EX: i32 = 15;

/// A comparison of the argument at an index with a value.
type Condition = (u8, SeccompCmpOp, i32);

/// For each call, the sets of conditions under which it matches.
#[derive(Default)]
pub struct Rules(BTreeMap<c_long, Vec<Vec<Condition>>>);

impl Rules {
    fn add(&mut self, call: c_long, conditions: impl Into<Vec<Condition>>) {
        self.0.entry(call).or_default().push(conditions.into());
    }

    fn add_all(&mut self, calls: &[c_long]) {
        calls.iter().for_each(|&call| self.add(call, []));
    }

    /// Each call that has a rule, and whether it matches whatever its arguments are.
    pub fn calls(&self) -> impl Iterator<Item = (c_long, bool)> {
        self.0.iter().map(|(&call, alternatives)| (call, alternatives.iter().any(Vec::is_empty)))
    }

    pub fn only(mut self, is_wanted: impl Fn(c_long) -> bool) -> Self {
        self.0.retain(|&call, _| is_wanted(call));
        self
    }

    pub fn for_seccompiler(self) -> Result<BTreeMap<c_long, Vec<SeccompRule>>, BackendError> {
        // The kernel ignores the upper half of most of these arguments, so the filter must too. The exceptions are the
        // action of `sigaction` and the size of `mremap`.
        let condition = |call, (index, comparison, value): Condition| {
            let is_wide = matches!(call, libc::SYS_rt_sigaction | libc::SYS_mremap) && index == 1;
            let size = if is_wide { SeccompCmpArgLen::Qword } else { SeccompCmpArgLen::Dword };
            SeccompCondition::new(index, size, comparison, (value as u32).into())
        };
        let mut compiled = BTreeMap::new();
        for (call, alternatives) in self.0 {
            let rule = |all: Vec<_>| {
                SeccompRule::new(all.into_iter().map(|one| condition(call, one)).collect::<Result<_, _>>()?)
            };
            // To seccompiler, no rule at all means always.
            let conditional = alternatives.into_iter().filter(|conditions| !conditions.is_empty());
            compiled.insert(call, conditional.map(rule).collect::<Result<_, _>>()?);
        }
        Ok(compiled)
    }
}

fn bits(index: u8, mask: i32, value: i32) -> Condition {
    (index, MaskedEq(mask as u64), value)
}

/// `fallocate` would fill a disk in an instant. Linkers write the file instead if it seems to be unsupported.
pub fn unsupported() -> Rules {
    let mut rules = Rules::default();
    rules.add(libc::SYS_fallocate, []);
    rules
}

/// The calls that fail with EPERM.
pub fn denied(layer: Layer, is_contestant: bool) -> Rules {
    let mut rules = Rules::default();
    rules.add_all(&[SOCKETS, METADATA, OLD_FORMS, SHARED_STORAGE, WATCHING, LEAVING, PRIORITIES].concat());
    // These two calls are allowed only with the process id 0, which means the caller itself.
    rules.add(libc::SYS_prlimit64, [(0, Ne, 0)]);
    rules.add(libc::SYS_sched_setaffinity, [(0, Ne, 0)]);
    for flag in [libc::CLONE_NEWUSER, libc::CLONE_PARENT] {
        rules.add(libc::SYS_clone, [bits(0, flag, flag)]);
    }
    rules.add(libc::SYS_socketpair, [(0, Ne, libc::AF_UNIX)]);
    // A datagram socket can send to any address, and a raw Unix socket is a datagram socket.
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        rules.add(libc::SYS_socketpair, [bits(1, SOCKET_TYPE_BITS, kind)]);
    }
    for command in [libc::F_SETLEASE, libc::F_NOTIFY] {
        rules.add(libc::SYS_fcntl, [(1, Eq, command)]);
    }
    rules.add(libc::SYS_ioctl, HARMLESS_IOCTLS.map(|request| (1, Ne, request as i32)));
    close_gaps(&mut rules, layer);
    if is_contestant {
        keep_memory_in_sight(&mut rules);
    }
    rules
}

/// Denies the calls that this layer's Landlock version or spare user cannot restrict by itself.
fn close_gaps(rules: &mut Rules, layer: Layer) {
    if layer.has_landlock_before(3) {
        rules.add(libc::SYS_truncate, []);
        // These truncate a file without opening it for writing.
        for &(call, flags) in OPENING {
            for mode in [libc::O_RDONLY, libc::O_RDWR | libc::O_WRONLY] {
                rules.add(call, [bits(flags, libc::O_TRUNC | libc::O_RDWR | libc::O_WRONLY, libc::O_TRUNC | mode)]);
            }
        }
    }
    if layer.has_landlock_before(6) {
        // The owner of a descriptor is sent a signal.
        for command in [libc::F_SETOWN, F_SETOWN_EX] {
            rules.add(libc::SYS_fcntl, [(1, Eq, command)]);
        }
        if !layer.is_supervised {
            add_signals_to_others(rules);
        }
    }
    if layer.isolation == Isolation::SpareUser {
        // SIGCONT is the only signal that the kernel lets a process send to another user's process, so it is denied
        // unless it goes to the caller's own process group.
        for call in SIGNALLING {
            let signal = if matches!(call, libc::SYS_tgkill | libc::SYS_rt_tgsigqueueinfo) { 2 } else { 1 };
            rules.add(call, [(0, Ne, 0), (signal, Eq, libc::SIGCONT)]);
        }
    }
}

/// Matches every signal except those to the tree's first process or to its whole process group, which are certainly
/// inside the tree.
fn add_signals_to_others(rules: &mut Rules) {
    for call in SIGNALLING {
        rules.add(call, [(0, Ne, 0), (0, Ne, LEADER), (0, Ne, -LEADER)]);
    }
}

/// Denies the ways of holding memory that `/proc` would not show, so that the memory limit can be enforced.
fn keep_memory_in_sight(rules: &mut Rules) {
    // A descriptor that has been sent and not yet received is in no process's table.
    rules.add_all(&[libc::SYS_sendmsg, libc::SYS_sendmmsg]);
    // A thread may not have a table of descriptors of its own, since only one thread's table is looked at.
    rules.add(libc::SYS_clone, [bits(0, libc::CLONE_THREAD | libc::CLONE_FILES, libc::CLONE_THREAD)]);
    rules.add(libc::SYS_prctl, [(0, Eq, libc::PR_SET_DUMPABLE), (1, Eq, 0)]);
    // A one-page mapping of a removed file is taken for a semaphore, and is not charged. It must therefore not grow to
    // reach the rest of that file.
    rules.add(libc::SYS_mremap, [(1, Le, rustix::param::page_size() as i32)]);
    rules.add(libc::SYS_madvise, [(2, Eq, libc::MADV_PAGEOUT)]);
    rules.add(libc::SYS_mmap, [bits(3, libc::MAP_HUGETLB, libc::MAP_HUGETLB)]);
    rules.add(libc::SYS_fcntl, [(1, Eq, libc::F_SETPIPE_SZ)]);
    // `/proc` shows little of a process that runs a file which its owner may not read.
    let only_executable = |mode| bits(mode, 0o500, 0o100);
    rules.add(libc::SYS_umask, [bits(0, 0o400, 0o400)]);
    for &(call, mode) in CREATING {
        rules.add(call, [only_executable(mode)]);
    }
    for &(call, flags) in OPENING {
        for creates in [libc::O_CREAT, libc::O_TMPFILE] {
            rules.add(call, [bits(flags, creates, creates), only_executable(flags + 1)]);
        }
    }
}

/// The calls that seem to succeed, and do nothing.
pub fn ignored(layer: Layer, is_contestant: bool) -> Rules {
    let mut rules = Rules::default();
    // Mono makes this call for each thread, and would report a refusal on stdout.
    rules.add(libc::SYS_sched_setscheduler, []);
    if !is_contestant {
        return rules;
    }
    // A socket is charged at its default buffer size, so a request to change that size must have no effect.
    rules.add(libc::SYS_setsockopt, [(1, Eq, libc::SOL_SOCKET), (2, Eq, libc::SO_SNDBUF)]);
    if !layer.is_supervised {
        add_child_signal_actions(&mut rules);
    }
    rules
}

/// Matches every call that sets an action for SIGCHLD. If that signal is ignored, the kernel discards the CPU time of
/// children, and a filter cannot see which action is being set.
fn add_child_signal_actions(rules: &mut Rules) {
    rules.add(libc::SYS_rt_sigaction, [(0, Eq, libc::SIGCHLD), (1, Ne, 0)]);
}

/// The calls that wait for the supervisor.
pub fn supervised(layer: Layer, is_contestant: bool) -> Rules {
    let mut rules = Rules::default();
    let has_landlock = layer.isolation != Isolation::SpareUser;
    if layer.has_landlock_before(6) {
        add_signals_to_others(&mut rules);
    }
    if layer.has_landlock_before(2) {
        rules.add_all(RENAMING);
    }
    if layer.has_landlock_before(2) || (has_landlock && is_contestant) {
        rules.add_all(LINKING);
    }
    if has_landlock && is_contestant {
        // Semaphores and shared memory are files in `/dev/shm` that are opened for both reading and writing, linked and
        // unlinked. The supervisor makes those calls in the scratch folder instead: see `file_calls.rs`.
        rules.add_all(UNLINKING);
        for &(call, flags) in OPENING {
            rules.add(call, [bits(flags, libc::O_RDWR | libc::O_WRONLY, libc::O_RDWR)]);
        }
    }
    if is_contestant {
        add_child_signal_actions(&mut rules);
        let shared_memory = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
        rules.add(libc::SYS_mmap, [bits(3, shared_memory, shared_memory)]);
    }
    rules
}
