//! Measures the tree below a keeper.

use std::collections::HashMap;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;
use std::{fs, io};

use rustix::process::Pid;

use super::idle::IdleDetector;
use super::procfs::{self, Process, Stat};
use crate::process::Activity;
use crate::process::limits::Sample;

pub struct Probe {
    keeper: Pid,
    /// The CPU time that the keeper had reaped before this tree.
    earlier_cpu: Duration,
    idle: IdleDetector,
    /// The last own CPU time of every process seen, by id and start time. A parent that ignores SIGCHLD never gets its
    /// children's time, so this is the only record of it.
    own_cpu: HashMap<(i32, u64), Duration>,
    processes: Vec<Process>,
}

impl Probe {
    pub fn new(keeper: Pid, earlier_cpu: Duration, input: BorrowedFd) -> io::Result<Self> {
        let idle = IdleDetector::new(keeper, rustix::fs::fstat(input)?.st_ino);
        Ok(Self { keeper, earlier_cpu, idle, own_cpu: HashMap::new(), processes: Vec::new() })
    }

    /// The memory of several processes is only worked out, which is slow, if it might be over `known_peak_kib`.
    pub fn sample(&mut self, known_peak_kib: u64) -> Sample {
        let mut sample = Sample::default();
        // Parents are read first, so a child that is reaped meanwhile is missed once, and never counted twice.
        let orphans = Stat::of(self.keeper.as_raw_pid()).map_or(Duration::ZERO, |stat| stat.reaped_cpu);
        sample.cpu = orphans.saturating_sub(self.earlier_cpu);
        self.processes = procfs::descendants(self.keeper);
        let mut resident = Vec::new();
        for process in &self.processes {
            let Some(stat) = Stat::of(process.pid) else { continue };
            sample.cpu += stat.own_cpu + stat.reaped_cpu;
            self.own_cpu.insert((process.pid, stat.start_time), stat.own_cpu);
            sample.processes += 1;
            sample.threads += process.threads.len();
            for &thread in &process.threads {
                let waited =
                    process.thread_file(thread, "schedstat").and_then(|line| line.split(' ').nth(1)?.parse().ok());
                sample.starved = sample.starved.max(Duration::from_nanos(waited.unwrap_or(0)));
            }
            // A main thread that has exited shows no memory.
            let mut statuses =
                process.threads.iter().filter_map(|&thread| Some((thread, process.thread_file(thread, "status")?)));
            if let Some((thread, status)) = statuses.find(|(_, status)| status.contains("\nVmHWM:")) {
                sample.single_peak_kib = sample.single_peak_kib.max(procfs::number(&status, "VmHWM:"));
                resident.push((process, thread, procfs::number(&status, "VmRSS:")));
            }
        }
        sample.cpu = sample.cpu.max(self.own_cpu.values().sum());
        if resident.len() > 1 && resident.iter().map(|&(_, _, kib)| kib).sum::<u64>() > known_peak_kib {
            let share = |(process, thread, kib): (&Process, i32, u64)| {
                process.thread_file(thread, "smaps_rollup").map_or(kib, |table| procfs::number(&table, "Pss:"))
            };
            sample.together_kib = resident.into_iter().map(share).sum();
        }
        sample
    }

    /// The size of the files that the tree held open at the last sample, and that have no name.
    pub fn unlinked_bytes(&self) -> u64 {
        let folders =
            self.processes.iter().filter_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid)).ok());
        let files = folders.flatten().flatten().filter_map(|entry| fs::metadata(entry.path()).ok());
        let unlinked = files.filter(|file| file.is_file() && file.nlink() == 0);
        unlinked.map(|file| (file.ino(), file.size())).collect::<HashMap<_, _>>().values().sum()
    }

    pub fn activity(&self) -> Activity {
        self.idle.activity()
    }
}
