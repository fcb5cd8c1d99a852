//! System calls, in groups by what they do.

use libc::c_long;

/// The calls that send a signal. Each names the receiver in its first argument.
pub const SIGNALLING: [c_long; 5] =
    [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];

pub const SOCKETS: &[c_long] = &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];

pub const METADATA: &[c_long] = &[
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

/// The older forms that x86-64 still has of the calls in [`METADATA`] and [`WATCHING`].
#[cfg(target_arch = "x86_64")]
pub const OLD_FORMS: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
    libc::SYS_inotify_init,
];
#[cfg(not(target_arch = "x86_64"))]
pub const OLD_FORMS: &[c_long] = &[];

/// Storage that outlives the process, is shared with others, or counts against no limit.
pub const SHARED_STORAGE: &[c_long] = &[
    libc::SYS_io_setup,
    libc::SYS_remap_file_pages,
    libc::SYS_vmsplice,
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

pub const WATCHING: &[c_long] = &[
    libc::SYS_ptrace,
    libc::SYS_perf_event_open,
    libc::SYS_bpf,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
    libc::SYS_inotify_init1,
    libc::SYS_fanotify_init,
];

/// The calls that leave the process group or a namespace. They are denied, so that one signal to the group ends the
/// whole tree.
pub const LEAVING: &[c_long] = &[libc::SYS_setsid, libc::SYS_setpgid, libc::SYS_unshare, libc::SYS_setns];

pub const PRIORITIES: &[c_long] =
    &[libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_sched_setparam, libc::SYS_sched_setattr];

/// The only `ioctl` requests that are allowed. Others can change a file that is open only for reading, or type into a
/// terminal.
pub const HARMLESS_IOCTLS: [libc::Ioctl; 7] =
    [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];

/// The calls that open a file, each with the index of its flags.
pub const OPENING: &[(c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// The other calls that make a file, each with the index of its mode.
pub const CREATING: &[(c_long, u8)] = &[
    (libc::SYS_mknodat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_mknod, 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_creat, 1),
];

pub const LINKING: &[c_long] = &[
    libc::SYS_linkat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_link,
];

pub const UNLINKING: &[c_long] = &[
    libc::SYS_unlinkat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_unlink,
];

pub const RENAMING: &[c_long] = &[
    libc::SYS_renameat2,
    libc::SYS_renameat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
];
