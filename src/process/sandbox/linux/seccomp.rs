//! The seccomp filters of a layer, and how they are put in force.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::{Mutex, PoisonError};

use libc::c_long;
use rustix::process::Pid;
use seccompiler::{BpfProgram, sock_filter};

use super::rules::{self, LEADER};
use super::{Layer, bpf};

/// Calls from this number on (Linux 5.1 and later, and all of x32) seem not to exist, and libraries fall back on
/// older ones. That shuts out io_uring, `clone3`, `fchmodat2` and whatever a future kernel adds.
const FIRST_UNKNOWN: c_long = libc::SYS_pidfd_send_signal;

/// The two filters of a layer. They are separate because the supervised filter's listener is sent to the keeper with
/// `sendmsg`, which the fixed filter may deny. Only creating them allocates, so they can be enforced after `fork`.
#[derive(Clone)]
pub struct Filters {
    fixed: BpfProgram,
    supervised: BpfProgram,
}

impl Filters {
    pub fn new(layer: Layer, is_contestant: bool) -> io::Result<Self> {
        // A keeper needs the same filters for case after case.
        static LAST: Mutex<Option<((Layer, bool), Filters)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, filters) = match &mut *last {
            Some(known) if known.0 == (layer, is_contestant) => known,
            slot => slot.insert(((layer, is_contestant), Self::compile(layer, is_contestant)?)),
        };
        Ok(filters.clone())
    }

    fn compile(layer: Layer, is_contestant: bool) -> io::Result<Self> {
        let fixed = vec![
            (rules::unsupported(), failure(libc::EOPNOTSUPP)),
            (rules::denied(layer, is_contestant), failure(libc::EPERM)),
            (rules::ignored(layer, is_contestant), failure(0)),
        ];
        let supervised = vec![(rules::supervised(layer, is_contestant), libc::SECCOMP_RET_USER_NOTIF)];
        Ok(Self {
            fixed: bpf::compile(fixed, (FIRST_UNKNOWN, failure(libc::ENOSYS)))?,
            supervised: bpf::compile(supervised, (FIRST_UNKNOWN, libc::SECCOMP_RET_ALLOW))?,
        })
    }

    pub fn set_leader(&mut self, leader: Pid) {
        for instruction in self.fixed.iter_mut().chain(&mut self.supervised) {
            let value = instruction.k as i32;
            if value == LEADER || value == -LEADER {
                instruction.k = (value.signum() * leader.as_raw_pid()) as u32;
            }
        }
    }

    pub fn enforce_fixed(&self) -> io::Result<()> {
        enforce(&self.fixed, 0).map(drop)
    }

    /// Gives the descriptor on which the supervisor hears of calls.
    pub fn enforce_supervised(&self) -> io::Result<OwnedFd> {
        let listener = enforce(&self.supervised, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: with that flag, the call returns a new descriptor.
        Ok(unsafe { OwnedFd::from_raw_fd(listener) })
    }
}

fn enforce(filter: &[sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    rustix::thread::set_no_new_privs(true)?;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // SAFETY: seccompiler's instructions have the kernel's layout, and the kernel only copies them.
    match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}

fn failure(error: i32) -> bpf::Action {
    libc::SECCOMP_RET_ERRNO | error as u32
}
