//! The seccomp filter: system calls that reach beyond the sandbox without opening a file.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::c_long;
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// Calls from this number on (Linux 5.1 and later, and all of x32) seem not to exist, and libraries fall back on
/// older ones. That shuts out io_uring, `clone3`, `fchmodat2` and whatever a future kernel adds.
const FIRST_UNKNOWN: c_long = libc::SYS_pidfd_send_signal;

const SOCKETS: &[c_long] = &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];

const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

#[cfg(target_arch = "x86_64")]
const OLD_FORMS: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
    libc::SYS_inotify_init,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_FORMS: &[c_long] = &[];

/// Storage that outlives the process, is shared with others, or counts against no limit.
const SHARED_STORAGE: &[c_long] = &[
    libc::SYS_memfd_create,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
];

const WATCHING: &[c_long] = &[
    libc::SYS_ptrace,
    libc::SYS_perf_event_open,
    libc::SYS_bpf,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
    libc::SYS_inotify_init1,
    libc::SYS_fanotify_init,
];

/// With no way out of the process group, one signal ends the whole tree.
const LEAVING: &[c_long] = &[libc::SYS_setsid, libc::SYS_setpgid, libc::SYS_unshare, libc::SYS_setns];

const PRIORITIES: &[c_long] = &[
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];

/// Other requests can change a file that is open only for reading, or type into a terminal.
const HARMLESS_IOCTLS: [libc::Ioctl; 7] =
    [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];

const SOCKET_TYPE_BITS: u64 = 0xf;

pub fn filter() -> io::Result<&'static [sock_filter]> {
    static FILTER: LazyLock<Result<BpfProgram, BackendError>> = LazyLock::new(compile);
    FILTER.as_deref().map_err(io::Error::other)
}

fn compile() -> Result<BpfProgram, BackendError> {
    let always = [SOCKETS, METADATA, OLD_FORMS, SHARED_STORAGE, WATCHING, LEAVING, PRIORITIES].concat();
    let mut refused: BTreeMap<_, _> = always.into_iter().map(|call| (call, Vec::new())).collect();
    refused.extend(refused_by_argument()?);
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let rules = SeccompFilter::new(refused, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    Ok([unsupported_calls(), rules.try_into()?].concat())
}

/// A call is refused when any one of its rules matches.
fn refused_by_argument() -> Result<[(c_long, Vec<SeccompRule>); 6], BackendError> {
    let other_process = || when(0, Ne, 0);
    let clone_flag = |flag: i32| when(0, MaskedEq(flag as u64), flag);
    // A datagram socket can send to any address, and a raw Unix socket is a datagram socket.
    let socket_type = |kind| when(1, MaskedEq(SOCKET_TYPE_BITS), kind);
    let command = |command| when(1, SeccompCmpOp::Eq, command);
    let other_ioctl = HARMLESS_IOCTLS.map(|request| argument(1, Ne, request as u32));
    Ok([
        (libc::SYS_prlimit64, vec![other_process()?]),
        (libc::SYS_sched_setaffinity, vec![other_process()?]),
        (libc::SYS_clone, vec![clone_flag(libc::CLONE_NEWUSER)?, clone_flag(libc::CLONE_PARENT)?]),
        (
            libc::SYS_socketpair,
            vec![when(0, Ne, libc::AF_UNIX)?, socket_type(libc::SOCK_DGRAM)?, socket_type(libc::SOCK_RAW)?],
        ),
        (libc::SYS_fcntl, vec![command(libc::F_SETLEASE)?, command(libc::F_NOTIFY)?]),
        (libc::SYS_ioctl, vec![SeccompRule::new(other_ioctl.into_iter().collect::<Result<_, _>>()?)?]),
    ])
}

fn when(index: u8, comparison: SeccompCmpOp, value: i32) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![argument(index, comparison, value as u32)?])
}

/// The kernel ignores the upper half of all these arguments, so the filter must too.
fn argument(index: u8, comparison: SeccompCmpOp, value: u32) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value.into())
}

/// Written by hand, as seccompiler knows neither ranges nor a second error code.
fn unsupported_calls() -> BpfProgram {
    let step = |code: u32, k: u32, skip_unless: u8| sock_filter { code: code as u16, jt: 0, jf: skip_unless, k };
    let fail_if = |comparison: u32, call: c_long, error: i32| {
        [
            step(libc::BPF_JMP | comparison, call as u32, 1),
            step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32, 0),
        ]
    };
    let mut program = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    program.extend(fail_if(libc::BPF_JGE, FIRST_UNKNOWN, libc::ENOSYS));
    // It would fill a disk in an instant. Linkers write the file instead when they get this answer.
    program.extend(fail_if(libc::BPF_JEQ, libc::SYS_fallocate, libc::EOPNOTSUPP));
    program
}
