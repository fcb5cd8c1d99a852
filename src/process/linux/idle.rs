//! Tells a tree that is stuck on its stdin from one that may go on by itself.
//!
//! `/proc/PID/task/TID/syscall` shows the call that a thread is blocked in; an ancestor may read it without root. A tree
//! is stuck if one thread reads its stdin and every other waits, without a timeout, for something that only a thread
//! of the tree could do. Anything unknown counts as able to wake.

use libc::c_long;
use rustix::process::Pid;

use super::procfs::{self, Process};
use crate::process::Activity;

#[derive(Clone, Copy, PartialEq)]
enum Wait {
    NotWaiting,
    ForInput,
    /// On a lock, a pipe or a child of the tree.
    ForTheTree,
    /// On several descriptors, or on something that we may not see.
    PerhapsForInput,
    ForSomethingElse,
}

#[derive(PartialEq)]
struct Thread {
    id: i32,
    wait: Wait,
    switches: u64,
}

pub fn activity(keeper: Pid, input: u64) -> Activity {
    let threads = look(keeper, input);
    let any = |wait| threads.iter().any(|thread| thread.wait == wait);
    if any(Wait::NotWaiting) {
        Activity::Running
    } else if !any(Wait::ForInput) && !any(Wait::PerhapsForInput) {
        Activity::Asleep
    } else if any(Wait::PerhapsForInput) || any(Wait::ForSomethingElse) {
        Activity::Listening
    } else if threads == look(keeper, input) {
        // No thread has run between two looks, so there was a moment at which all were blocked.
        Activity::Stuck
    } else {
        Activity::Running
    }
}

fn look(keeper: Pid, input: u64) -> Vec<Thread> {
    let mut threads = Vec::new();
    for process in procfs::descendants(keeper) {
        for &id in &process.threads {
            let status = process.thread_file(id, "status").unwrap_or_default();
            let switches = procfs::number(&status, "voluntary_ctxt_switches:")
                + procfs::number(&status, "nonvoluntary_ctxt_switches:");
            let wait = match procfs::value(&status, "State:") {
                Some("Z") => Wait::ForTheTree,
                Some("T" | "t") => Wait::ForSomethingElse,
                Some("S") => match blocked_call(&process, id, input) {
                    Wait::ForInput if may_get_timer_signal(&process, &status) => Wait::PerhapsForInput,
                    Wait::ForTheTree if may_get_timer_signal(&process, &status) => Wait::ForSomethingElse,
                    wait => wait,
                },
                _ => Wait::NotWaiting,
            };
            threads.push(Thread { id, wait, switches });
            if wait == Wait::NotWaiting {
                return threads;
            }
        }
    }
    threads
}

/// `alarm` leaves no trace in `/proc`, so a handler for it is taken as a timer.
fn may_get_timer_signal(process: &Process, status: &str) -> bool {
    let caught = procfs::value(status, "SigCgt:").and_then(|mask| u64::from_str_radix(mask, 16).ok());
    caught.is_none_or(|mask| mask & 1 << (libc::SIGALRM - 1) != 0)
        || procfs::read(format!("/proc/{}/timers", process.pid)).is_some_and(|timers| !timers.is_empty())
}

fn blocked_call(process: &Process, thread: i32, input: u64) -> Wait {
    let Some(line) = process.thread_file(thread, "syscall") else { return Wait::PerhapsForInput };
    let mut fields = line.split_whitespace();
    let Some(call) = fields.next().and_then(|call| call.parse::<c_long>().ok()) else { return Wait::NotWaiting };
    let arguments: Vec<u64> =
        fields.filter_map(|field| u64::from_str_radix(field.strip_prefix("0x")?, 16).ok()).collect();
    match (call, arguments.as_slice()) {
        (libc::SYS_read | libc::SYS_readv | libc::SYS_splice, &[descriptor, ..]) => {
            let target = std::fs::read_link(format!("/proc/{}/task/{thread}/fd/{}", process.pid, descriptor as u32));
            let inode = target
                .ok()
                .and_then(|target| target.to_str()?.strip_prefix("pipe:[")?.strip_suffix(']')?.parse::<u64>().ok());
            match inode {
                Some(inode) if call != libc::SYS_splice && inode == input => Wait::ForInput,
                Some(_) if call != libc::SYS_splice => Wait::ForTheTree,
                Some(_) => Wait::PerhapsForInput,
                None => Wait::ForSomethingElse,
            }
        }
        (libc::SYS_futex, &[_, operation, _, 0, ..]) if is_futex_wait(operation as i32) => Wait::ForTheTree,
        (libc::SYS_wait4 | libc::SYS_waitid, _) => Wait::ForTheTree,
        (libc::SYS_ppoll | libc::SYS_epoll_pwait | libc::SYS_epoll_pwait2, _) | (libc::SYS_pselect6, &[(1..), ..]) => {
            Wait::PerhapsForInput
        }
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_poll | libc::SYS_epoll_wait, _) | (libc::SYS_select, &[(1..), ..]) => Wait::PerhapsForInput,
        _ => Wait::ForSomethingElse,
    }
}

fn is_futex_wait(operation: i32) -> bool {
    matches!(operation & libc::FUTEX_CMD_MASK, libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET)
}
