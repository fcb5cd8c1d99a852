//! Compiles the rules for system calls into seccomp filters, and puts those in force.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;
use rustix::process::Pid;
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompFilter, sock_filter};

use super::Layer;
use super::rules::{self, LEADER, Rules};

/// Calls from this number on (Linux 5.1 and later, and all of x32) seem not to exist, and libraries fall back on
/// older ones. That shuts out io_uring, `clone3`, `fchmodat2` and whatever a future kernel adds.
const FIRST_UNKNOWN: c_long = libc::SYS_pidfd_send_signal;

/// Two, because the supervisor is handed its filter with a call that the other denies. No method but `new` allocates.
pub struct Filters {
    fixed: BpfProgram,
    supervised: BpfProgram,
}

impl Filters {
    pub fn new(layer: Layer, is_contestant: bool) -> io::Result<Self> {
        let denied = matching(rules::denied(layer, is_contestant), failure(libc::EPERM))?;
        let ignored = matching(if is_contestant { rules::ignored(layer) } else { Rules::default() }, failure(0))?;
        let supervised = matching(rules::supervised(layer, is_contestant), libc::SECCOMP_RET_USER_NOTIF)?;
        let allow = || vec![instruction(libc::BPF_RET, libc::SECCOMP_RET_ALLOW)];
        Ok(Self {
            fixed: [unsupported_calls(), denied, ignored, allow()].concat(),
            supervised: [supervised, allow()].concat(),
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

fn failure(error: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | error as u32
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// A part of a filter that returns `action` for a call that matches, and otherwise goes on to the next part.
/// seccompiler makes only whole filters, and lacks the supervisor's action, so its returns are replaced.
fn matching(rules: Rules, action: u32) -> io::Result<BpfProgram> {
    let compile = || -> Result<BpfProgram, BackendError> {
        let machine = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules.for_seccompiler()?, SeccompAction::Allow, SeccompAction::Trap, machine)?.try_into()
    };
    let mut program = compile().map_err(io::Error::other)?;
    for (to_end, step) in program.iter_mut().rev().enumerate() {
        match (u32::from(step.code), step.k) {
            (libc::BPF_RET, libc::SECCOMP_RET_ALLOW) => {
                *step = instruction(libc::BPF_JMP | libc::BPF_JA, to_end as u32)
            }
            (libc::BPF_RET, libc::SECCOMP_RET_TRAP) => step.k = action,
            _ => {}
        }
    }
    Ok(program)
}

/// Written by hand, as seccompiler knows no ranges.
fn unsupported_calls() -> BpfProgram {
    let fail_if = |comparison: u32, call: c_long, error: i32| {
        [
            sock_filter { jf: 1, ..instruction(libc::BPF_JMP | comparison, call as u32) },
            instruction(libc::BPF_RET, failure(error)),
        ]
    };
    let mut program = vec![instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0)];
    program.extend(fail_if(libc::BPF_JGE, FIRST_UNKNOWN, libc::ENOSYS));
    // It would fill a disk in an instant. Linkers write the file instead when they get this answer.
    program.extend(fail_if(libc::BPF_JEQ, libc::SYS_fallocate, libc::EOPNOTSUPP));
    program
}
