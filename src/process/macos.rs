//! The macOS side. It sees only the processes that are still descendants of the contestant or in its process group,
//! and cannot see what they wait for: so a deadlock takes the wall limit, and a child that has left both survives.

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

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Nothing needs to be mounted here.
pub fn check_measurable() -> io::Result<()> {
    Ok(())
}

/// The kernel refuses a stack of 64 MiB or more, and one that is not made of whole pages.
pub fn stack_limit(memory: u64) -> u64 {
    (memory >> 20).clamp(1, MAX_STACK_KIB >> 10) << 20
}

/// There are no subreapers here. A pipe cannot be made close-on-exec in one step either, so a keeper may have inherited
/// one of another case, which would then never be seen to close.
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

/// The portable call does not tell of `noexec` here.
pub fn may_hold_programs(_folder: &Path) -> bool {
    true
}

/// The write end of a pipe does not tell here. No deadlock is ever declared, so nothing certain rests on this.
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
            sample.is_runnable |= info.pti_numrunning > 0;
            sample.processes += 1;
            sample.threads += info.pti_threadnum as usize;
        }
        sample.cpu = self.own_cpu.values().sum();
        Ok(sample)
    }

    /// Only the sandbox asks, and there is none here.
    pub fn holdings(&self, _scratch: &Path) -> Holdings {
        Holdings::default()
    }

    pub fn activity(&self) -> Activity {
        if self.tasks().any(|(_, info)| info.pti_numrunning > 0) {
            Activity::Running
        } else {
            Activity::WaitingForInput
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
