//! Measures the tree below a keeper.

use std::collections::HashMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use super::holdings::HoldingsMeter;
use super::idle::{IdleDetector, Inputs, StdinReader};
use super::procfs::{self, Process, Stat};
use super::resident::{self, Resident};
use crate::base::error::{Error, Result};
use crate::process::Activity;
use crate::process::sample::{Holdings, Sample};

pub struct Sampler {
    keeper: Pid,
    /// The CPU time that the keeper had reaped before this tree.
    earlier_cpu: Duration,
    idle: IdleDetector,
    /// The last own CPU time of every process seen, by id and start time. A parent that ignores SIGCHLD never gets its
    /// children's time, so this is the only record of it.
    own_cpu: HashMap<(i32, u64), Duration>,
    processes: Vec<Process>,
    /// The processes that the last sample found and could not read.
    unreadable: Vec<Pid>,
    holdings: HoldingsMeter,
}

impl Sampler {
    pub fn new(keeper: Pid, earlier_cpu: Duration, input: BorrowedFd) -> io::Result<Self> {
        let idle = IdleDetector::new(keeper, rustix::fs::fstat(input)?.st_ino);
        Ok(Self {
            keeper,
            earlier_cpu,
            idle,
            own_cpu: HashMap::new(),
            processes: Vec::new(),
            unreadable: Vec::new(),
            holdings: HoldingsMeter::default(),
        })
    }

    /// The memory of several processes is only worked out, which is slow, if it might be over `known_peak_kib`.
    pub fn sample(&mut self, known_peak_kib: u64) -> Result<Sample> {
        let mut sample = Sample::default();
        // Parents are read first, so a child that is reaped meanwhile is missed once, and never counted twice.
        let keeper = Stat::of(self.keeper.as_raw_pid()).ok_or_else(|| hidden(self.keeper))?;
        sample.cpu = keeper.reaped_cpu.saturating_sub(self.earlier_cpu);
        self.processes = procfs::descendants(self.keeper);
        let (mut unreadable, mut is_any_runnable) = (Vec::new(), false);
        for process in &self.processes {
            let Some(stat) = Stat::of(process.pid) else {
                unreadable.extend(Pid::from_raw(process.pid));
                continue;
            };
            let is_runnable = process.is_runnable();
            // `stat` counts whole clock ticks, so many children that each ran for less than a tick would add up to
            // nothing. The exact time is therefore read for a process that has exited.
            let own_cpu = if is_runnable.is_none() { stat.own_cpu.max(exact_cpu(process.pid)) } else { stat.own_cpu };
            sample.cpu += own_cpu + stat.reaped_cpu;
            self.own_cpu.insert((process.pid, stat.start_time), own_cpu);
            sample.processes += usize::from(is_runnable.is_some());
            is_any_runnable |= is_runnable == Some(true);
            sample.threads += process.threads.len();
            sample.starved = sample.starved.max(longest_wait_for_core(process));
        }
        self.check_visible(unreadable)?;
        sample.referee_starved = wait_for_core(procfs::read("/proc/thread-self/schedstat".into()));
        sample.cpu = sample.cpu.max(self.own_cpu.values().sum());
        sample.is_runnable = sample.processes == 0 || is_any_runnable;

        let resident: Vec<Resident> = self.processes.iter().filter_map(Resident::of).collect();
        sample.single_peak_kib = resident.iter().map(Resident::peak_kib).max().unwrap_or(0);
        if resident.len() > 1 && resident.iter().map(Resident::kib).sum::<u64>() > known_peak_kib {
            sample.together_kib = resident::together_kib(&resident);
        }
        Ok(sample)
    }

    /// Fails if a process is unreadable in two samples in a row, which means that `/proc` hides it. One sample is not
    /// enough, because a process that has just been reaped is unreadable too.
    fn check_visible(&mut self, unreadable: Vec<Pid>) -> Result<()> {
        let earlier = std::mem::replace(&mut self.unreadable, unreadable);
        self.unreadable.iter().find(|pid| earlier.contains(pid)).map_or(Ok(()), |&pid| Err(hidden(pid)))
    }

    /// The memory and files that the processes of the last sample hold, but that a sample does not show.
    pub fn holdings(&mut self, scratch: &Path) -> Holdings {
        self.holdings.measure(&self.processes, scratch)
    }

    pub fn reader(&self) -> Option<StdinReader> {
        self.idle.reader()
    }

    pub fn activity(&self) -> Activity {
        self.activity_on(Inputs::Stdin)
    }

    pub fn activity_on_other_pipes(&self) -> Activity {
        self.activity_on(Inputs::OtherPipes)
    }

    fn activity_on(&self, inputs: Inputs) -> Activity {
        let activity = self.idle.activity(inputs);
        // Until the keeper has finished starting the tree, its copy of stdout hides that the tree has closed its own.
        let may_hide_end =
            matches!(activity, Activity::BlockedOnInput | Activity::BlockedOnChild) && procfs::is_runnable(self.keeper);
        if may_hide_end { Activity::Running } else { activity }
    }
}

/// A process's CPU time from its CPU clock, which is finer than the ticks in `stat`. This also works for a process that
/// has exited but has not been reaped.
fn exact_cpu(pid: i32) -> Duration {
    // SAFETY: all zeros is a valid timespec, and both pointers are to live locals.
    unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        if libc::clock_getcpuclockid(pid, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
}

fn longest_wait_for_core(process: &Process) -> Duration {
    let waited = |&thread: &i32| wait_for_core(process.thread_file(thread, "schedstat"));
    process.threads.iter().filter_map(waited).max().unwrap_or_default()
}

/// The second figure of `schedstat` is the time that the thread has waited for a core, in nanoseconds.
fn wait_for_core(schedstat: Option<String>) -> Option<Duration> {
    schedstat?.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}

fn hidden(pid: Pid) -> Error {
    Error::Machine(format!(
        "cannot measure the program: /proc/{} cannot be read; with hidepid, /proc hides a program that is setuid, \
         unreadable or not dumpable",
        pid.as_raw_pid()
    ))
}
