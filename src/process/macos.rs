//! The macOS side. It sees only the processes that are still descendants of the contestant or in its process group,
//! so a child that has left both survives. It cannot see what could wake a thread, so a deadlock takes the wall limit.

use std::collections::HashMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libc::{c_int, c_void};
use rustix::process::Pid;

use super::programs::MAX_STACK_KIB;
use super::sample::{Holdings, Sample};
use super::{Ability, Activity};
use crate::base::error::Result;

pub const MAXRSS_PER_KIB: u64 = 1024;
/// A process with less resident memory than this is taken not to have started yet. macOS scans a new program at its
/// first start, and holds it before its loader runs. No loaded program is this small.
const MAX_UNSTARTED_BYTES: u64 = 256 << 10;

// From `sys/proc_info.h` and `sys/pipe.h`.
const PROC_PIDFDPIPEINFO: c_int = 6;
/// The states of a pipe for which a reader waits: in `read`, in `select`, or through a kqueue.
const PIPE_AWAITED: c_int = 0x8 | 0x40 | 0x1000;

/// `struct pipe_fdinfo`.
#[repr(C)]
struct PipeInfo {
    _file: [u64; 3],
    stat: libc::vinfo_stat,
    _handles: [u64; 2],
    state: c_int,
    _reserved: c_int,
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Always succeeds, because macOS needs no `/proc` to measure processes.
pub fn check_measurable() -> io::Result<()> {
    Ok(())
}

/// The kernel refuses a stack of 64 MiB or more, and one that is not made of whole pages.
pub fn stack_limit(memory: u64) -> u64 {
    (memory >> 20).clamp(1, MAX_STACK_KIB >> 10) << 20
}

/// Closes the descriptors that the keeper has inherited. macOS cannot make a pipe close-on-exec in one step, so the
/// keeper may hold a pipe of another case, which would then never be seen to close. Unlike on Linux, the keeper cannot
/// become a subreaper.
pub fn become_keeper() -> io::Result<()> {
    let names = std::fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<c_int> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: the keeper has nothing open yet, and never uses or drops a descriptor that it inherited.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// There is no parent-death signal here; the keeper still kills the tree when the referee dies.
pub fn die_with(_keeper: Pid) -> io::Result<()> {
    Ok(())
}

/// Always true, because `statvfs` does not report `noexec` on macOS.
pub fn may_hold_programs(_folder: &Path) -> bool {
    true
}

/// Always true, because on macOS the write end of a pipe does not show how much is unread. [`Sampler::activity`] looks
/// at the read end instead.
pub fn is_drained(_write_end: BorrowedFd) -> bool {
    true
}

fn list(lister: unsafe extern "C" fn(libc::pid_t, *mut c_void, c_int) -> c_int, id: Pid) -> Vec<Pid> {
    let mut pids = [0 as libc::pid_t; 1024];
    // SAFETY: the buffer is as long as we say.
    unsafe { lister(id.as_raw_pid(), pids.as_mut_ptr().cast(), size_of_val(&pids) as c_int) };
    pids.into_iter().filter_map(Pid::from_raw).collect()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    list(libc::proc_listchildpids, parent)
}

fn task_info(pid: Pid) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: all zeros is a valid proc_taskinfo, and the buffer is as long as we say.
    unsafe {
        let mut info: libc::proc_taskinfo = std::mem::zeroed();
        (libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size) == size)
            .then_some(info)
    }
}

/// Whether a signal has stopped it.
pub fn is_stopped(pid: Pid) -> bool {
    let size = size_of::<libc::proc_bsdinfo>() as c_int;
    // SAFETY: all zeros is a valid proc_bsdinfo, and the buffer is as long as we say.
    unsafe {
        let mut info: libc::proc_bsdinfo = std::mem::zeroed();
        libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size) == size
            && info.pbi_status == libc::SSTOP
    }
}

/// Whether its stdin is an empty pipe for which a reader waits.
fn awaits_input(pid: Pid) -> bool {
    let size = size_of::<PipeInfo>() as c_int;
    // SAFETY: all zeros is a valid PipeInfo, and the buffer is as long as we say.
    unsafe {
        let mut pipe: PipeInfo = std::mem::zeroed();
        libc::proc_pidfdinfo(pid.as_raw_pid(), 0, PROC_PIDFDPIPEINFO, (&raw mut pipe).cast(), size) == size
            && pipe.stat.vst_size == 0
            && pipe.state & PIPE_AWAITED != 0
    }
}

/// Whether it computes, or waits for a core or for the system's scan. Those waits do not count as its wall time.
fn is_runnable(info: &libc::proc_taskinfo) -> bool {
    info.pti_numrunning > 0 || info.pti_resident_size < MAX_UNSTARTED_BYTES
}

/// Task times are in Mach ticks, which are not nanoseconds on Apple silicon.
#[allow(deprecated, reason = "libc points to a whole crate for this one call")]
fn from_ticks(ticks: u64) -> Duration {
    let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::mach_timebase_info(&mut base) };
    Duration::from_nanos(ticks) * base.numer / base.denom
}

pub struct Sampler {
    keeper: Pid,
    /// The last CPU time of every process seen.
    own_cpu: HashMap<Pid, Duration>,
}

impl Sampler {
    pub fn new(keeper: Pid, _earlier_cpu: Duration, _input: BorrowedFd) -> io::Result<Self> {
        Ok(Self { keeper, own_cpu: HashMap::new() })
    }

    fn tasks(&self) -> impl Iterator<Item = (Pid, libc::proc_taskinfo)> + use<> {
        let mut found = children(self.keeper);
        let mut next = 0;
        while let Some(&pid) = found.get(next) {
            for relative in [children(pid), list(libc::proc_listpgrppids, pid)].concat() {
                if !found.contains(&relative) {
                    found.push(relative);
                }
            }
            next += 1;
        }
        found.into_iter().filter_map(|pid| Some((pid, task_info(pid)?)))
    }

    pub fn sample(&mut self, _known_peak_kib: u64) -> Result<Sample> {
        let mut sample = Sample::default();
        for (pid, info) in self.tasks() {
            self.own_cpu.insert(pid, from_ticks(info.pti_total_user + info.pti_total_system));
            sample.single_peak_kib = sample.single_peak_kib.max(info.pti_resident_size / 1024);
            sample.together_kib += info.pti_resident_size / 1024;
            sample.is_runnable |= is_runnable(&info);
            sample.processes += 1;
            sample.threads += info.pti_threadnum as usize;
        }
        // With no process yet, the keeper is still starting the program. That counts as runnable, so the wait is not
        // charged to the program.
        sample.is_runnable |= sample.processes == 0;
        sample.cpu = self.own_cpu.values().sum();
        Ok(sample)
    }

    /// Always empty, because only the sandbox needs this, and macOS has none.
    pub fn holdings(&mut self, _scratch: &Path) -> Holdings {
        Holdings::default()
    }

    pub fn activity(&self) -> Activity {
        let tasks: Vec<_> = self.tasks().collect();
        if tasks.is_empty() || tasks.iter().any(|(_, info)| is_runnable(info)) {
            Activity::Running
        } else if tasks.iter().any(|&(pid, _)| awaits_input(pid)) {
            Activity::WaitingForInput
        } else {
            Activity::Sleeping
        }
    }
}

pub fn abilities() -> Vec<Ability> {
    let ability = |name, is_available, otherwise| Ability { name, is_available, otherwise };
    vec![
        ability("CPU time and memory", true, ""),
        ability("waits for a core", false, "a busy machine can cause ILE; give a lower -j"),
        ability("deadlocks", false, "a missing flush is reported only at the wall limit"),
        ability("orphans", false, "a process that leaves its group is neither counted nor killed"),
    ]
}

/// macOS does not show who is blocked on a pipe, so programs are never joined directly.
pub fn reopen_pipe(_end: BorrowedFd, _flags: rustix::fs::OFlags) -> Option<std::os::fd::OwnedFd> {
    None
}
