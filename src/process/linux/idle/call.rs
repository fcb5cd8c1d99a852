//! What a blocked system call is waiting for.

use std::os::unix::fs::FileTypeExt;

use libc::c_long;

use super::{Inputs, Wait};
use crate::process::linux::procfs::Process;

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
            (libc::SYS_ppoll | libc::SYS_epoll_pwait2, _) | (libc::SYS_pselect6, &[(1..), ..]) => Wait::PerhapsForInput,
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_poll, _) | (libc::SYS_select, &[(1..), ..]) => Wait::PerhapsForInput,
            _ => Wait::ForSomethingElse,
        }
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
            // The rest of its test is on its way.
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
        let mut wait = Wait::ForTheTree;
        for watch in table.lines().filter(|line| line.starts_with("tfd:")) {
            match descriptor_to_read(watch).map(|descriptor| self.kind(descriptor)) {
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
