//! What a blocked system call is waiting for.

use std::os::unix::fs::FileTypeExt;

use libc::c_long;

use super::{Inputs, Wait};
use crate::process::linux::memory::Memory;
use crate::process::linux::procfs::Process;

/// A `poll` or a `select` of more descriptors is not examined.
const MAX_WATCHED: u64 = 1024;

pub struct Call {
    number: c_long,
    arguments: Vec<u64>,
}

/// A thread's wait on a futex.
pub struct FutexWait {
    /// The address of a `timespec`, or 0 without a timeout.
    pub timeout: u64,
    pub is_relative: bool,
}

enum Descriptor {
    Input,
    /// A pipe or an eventfd, which only the tree can write to.
    Internal,
    Other,
}

impl Call {
    /// Reads a line of `/proc/PID/task/TID/syscall`. `None` if the thread is running.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split_whitespace();
        let number = fields.next()?.parse().ok()?;
        let arguments = fields.filter_map(|field| u64::from_str_radix(field.strip_prefix("0x")?, 16).ok()).collect();
        Some(Self { number, arguments })
    }

    pub fn futex_wait(&self) -> Option<FutexWait> {
        let (libc::SYS_futex, &[_, operation, _, timeout, ..]) = (self.number, self.arguments.as_slice()) else {
            return None;
        };
        match operation as i32 & libc::FUTEX_CMD_MASK {
            libc::FUTEX_WAIT => Some(FutexWait { timeout, is_relative: true }),
            libc::FUTEX_WAIT_BITSET => Some(FutexWait { timeout, is_relative: false }),
            _ => None,
        }
    }

    /// `input` is the inode of the tree's stdin.
    pub fn wait(&self, process: &Process, thread: i32, input: u64, inputs: Inputs) -> Wait {
        let descriptors = Descriptors { process, thread, input, inputs };
        if let Some(watched) = self.watched_without_timeout(process).filter(|_| inputs == Inputs::Stdin) {
            return descriptors.wait_for_any(watched.into_iter().map(Some));
        }
        match (self.number, self.arguments.as_slice()) {
            (libc::SYS_read | libc::SYS_readv, &[descriptor, ..]) => match descriptors.kind(descriptor as u32) {
                Descriptor::Input => Wait::ForInput,
                Descriptor::Internal => Wait::ForTheTree,
                Descriptor::Other => Wait::ForSomethingElse,
            },
            // A `splice` from stdin or a pipe may be waiting for room in its destination, and not for input.
            (libc::SYS_splice, &[descriptor, ..]) => match descriptors.kind(descriptor as u32) {
                Descriptor::Input | Descriptor::Internal => Wait::PerhapsForInput,
                Descriptor::Other => Wait::ForSomethingElse,
            },
            (libc::SYS_futex, _) if self.futex_wait().is_some_and(|wait| wait.timeout == 0) => Wait::ForTheTree,
            (libc::SYS_wait4 | libc::SYS_waitid, _) => Wait::ForTheTree,
            (libc::SYS_epoll_pwait, &[epoll, _, _, timeout, ..]) => {
                descriptors.epoll_wait(epoll as u32, timeout as i32)
            }
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_epoll_wait, &[epoll, _, _, timeout, ..]) => descriptors.epoll_wait(epoll as u32, timeout as i32),
            // The first argument of a `select` is its number of descriptors. With none, it is only a sleep.
            (libc::SYS_ppoll | libc::SYS_epoll_pwait2, _) | (libc::SYS_pselect6, &[(1..), ..]) => Wait::PerhapsForInput,
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_poll, _) | (libc::SYS_select, &[(1..), ..]) => Wait::PerhapsForInput,
            _ => Wait::ForSomethingElse,
        }
    }

    /// The descriptors of a `poll` or a `select`, if it has no timeout and waits only for something to read.
    fn watched_without_timeout(&self, process: &Process) -> Option<Vec<u32>> {
        let read = |address: u64, length: u64| Memory::of(process.pid)?.bytes(address..address.checked_add(length)?);
        let polled = |address, count: u64| polled(&read(address, 8 * count)?);
        let selected = |count: u64, [to_read, to_write]: [u64; 2]| {
            let members = |set| if set == 0 { Some(Vec::new()) } else { Some(members(&read(set, count.div_ceil(8))?)) };
            members(to_write)?.is_empty().then(|| members(to_read))?
        };
        let watched = match (self.number, self.arguments.as_slice()) {
            (libc::SYS_ppoll, &[address, count @ ..=MAX_WATCHED, 0, ..]) => polled(address, count),
            (libc::SYS_pselect6, &[count @ ..=MAX_WATCHED, to_read, to_write, 0, 0, ..]) => {
                selected(count, [to_read, to_write])
            }
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_poll, &[address, count @ ..=MAX_WATCHED, timeout, ..]) if (timeout as i32) < 0 => {
                polled(address, count)
            }
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_select, &[count @ ..=MAX_WATCHED, to_read, to_write, 0, 0, ..]) => {
                selected(count, [to_read, to_write])
            }
            _ => None,
        };
        watched.filter(|descriptors| !descriptors.is_empty())
    }
}

/// The open files of a thread.
struct Descriptors<'a> {
    process: &'a Process,
    thread: i32,
    input: u64,
    inputs: Inputs,
}

impl Descriptors<'_> {
    fn kind(&self, descriptor: u32) -> Descriptor {
        let link = format!("/proc/{}/task/{}/fd/{descriptor}", self.process.pid, self.thread);
        let target = std::fs::read_link(&link).unwrap_or_default();
        let is_stdin = target.as_os_str() == format!("pipe:[{}]", self.input).as_str();
        let is_pipe = || std::fs::metadata(&link).is_ok_and(|file| file.file_type().is_fifo());
        let has_other_inputs = self.inputs == Inputs::OtherPipes;
        match target.to_string_lossy().as_ref() {
            // A judge with other inputs reads only its test from stdin. The rest of that test will come, so this read
            // is not stuck.
            _ if is_stdin && has_other_inputs => Descriptor::Other,
            _ if is_stdin || (has_other_inputs && is_pipe()) => Descriptor::Input,
            // This is where a stand-in waits to hear of the solver's exit.
            target if has_other_inputs && target.starts_with("socket:[") => Descriptor::Internal,
            target if target.starts_with("pipe:[") || target == "anon_inode:[eventfd]" => Descriptor::Internal,
            _ => Descriptor::Other,
        }
    }

    /// An event loop, such as Node's, has a timeout exactly when it has a timer.
    fn epoll_wait(&self, epoll: u32, timeout_ms: i32) -> Wait {
        let table = self.process.thread_file(self.thread, &format!("fdinfo/{epoll}"));
        let Some(table) = table.filter(|_| timeout_ms < 0) else { return Wait::PerhapsForInput };
        self.wait_for_any(table.lines().filter(|line| line.starts_with("tfd:")).map(descriptor_to_read))
    }

    /// The wait of a call without a timeout. `None` stands for a descriptor that is watched for room to write.
    fn wait_for_any(&self, watched: impl Iterator<Item = Option<u32>>) -> Wait {
        let mut wait = Wait::ForTheTree;
        for descriptor in watched {
            match descriptor.map(|descriptor| self.kind(descriptor)) {
                Some(Descriptor::Input) => wait = Wait::ForInput,
                Some(Descriptor::Internal) => {}
                Some(Descriptor::Other) | None => return Wait::PerhapsForInput,
            }
        }
        wait
    }
}

/// The descriptor in `tfd: 4 events: 19 ...`, unless it is watched for room to write.
fn descriptor_to_read(watch: &str) -> Option<u32> {
    let fields: Vec<&str> = watch.split_whitespace().collect();
    let ["tfd:", descriptor, "events:", events, ..] = fields[..] else { return None };
    let is_writing = u32::from_str_radix(events, 16).ok()? & libc::EPOLLOUT as u32 != 0;
    descriptor.parse().ok().filter(|_| !is_writing)
}

/// The descriptors in an array of `pollfd`, unless one is watched for room to write.
fn polled(entries: &[u8]) -> Option<Vec<u32>> {
    // An entry holds the descriptor in four bytes, and then the events to wait for in two.
    let descriptor = |&[a, b, c, d, low, high, ..]: &[u8; 8]| {
        let (descriptor, events) = (u32::from_ne_bytes([a, b, c, d]), i16::from_ne_bytes([low, high]));
        (events & (libc::POLLOUT | libc::POLLWRNORM) == 0).then_some(descriptor)
    };
    entries.as_chunks().0.iter().map(descriptor).collect()
}

/// The descriptors in an `fd_set`.
fn members(set: &[u8]) -> Vec<u32> {
    (0..8 * set.len() as u32).filter(|bit| set[*bit as usize / 8] >> (bit % 8) & 1 == 1).collect()
}
