//! Measures the processes of a job.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::sync::Arc;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};

use super::job::JobObject;
use super::snapshot::{self, Threads};
use crate::base::error::{OrMachine, Result};
use crate::process::sample::Sample;
use crate::process::{Ability, Activity};

/// The list of all threads is slow to make, so it is not asked for with every sample.
const LIST_INTERVAL: Duration = Duration::from_millis(40);
/// A tree counts as waiting for input only after it has been inactive for this long. A read from the disk looks the
/// same as a read from stdin, but ends sooner.
const SETTLED: Duration = Duration::from_millis(100);

pub struct Sampler {
    job: Arc<JobObject>,
    list: Vec<u8>,
    /// When `threads` was brought up to date.
    listed: Instant,
    threads: Threads,
    /// When the tree was last known to have had something to do.
    active: Instant,
}

impl Sampler {
    pub(super) fn new(job: Arc<JobObject>) -> Self {
        let now = Instant::now();
        let threads = Threads { is_any_runnable: true, ..Threads::default() };
        Self { job, list: Vec::new(), listed: now, threads, active: now }
    }

    pub fn sample(&mut self, _known_peak_kib: u64) -> Result<Sample> {
        self.measure().or_machine("cannot measure a program")
    }

    fn measure(&mut self) -> io::Result<Sample> {
        let ids = self.job.process_ids()?;
        if self.listed.elapsed() >= LIST_INTERVAL {
            let threads = snapshot::threads_of(&ids, &mut self.list)?;
            self.listed = Instant::now();
            if threads.is_any_runnable || threads.cpu != self.threads.cpu {
                self.active = self.listed;
            }
            self.threads = threads;
        }
        let mut sample = Sample {
            // Under Wine, a job's own count stays at zero.
            cpu: self.job.cpu()?.max(self.threads.cpu),
            is_runnable: self.threads.is_any_runnable,
            processes: ids.len(),
            threads: self.threads.count,
            ..Sample::default()
        };
        for process in ids.into_iter().filter_map(|id| self.job.open_process(id)) {
            let Memory { now_kib, peak_kib } = memory(process.as_raw_handle());
            sample.single_peak_kib = sample.single_peak_kib.max(peak_kib);
            sample.together_kib += now_kib;
        }
        Ok(sample)
    }

    /// Bytes have crossed one of its pipes.
    pub(super) fn note_traffic(&mut self) {
        self.active = Instant::now();
    }

    /// Never [`Activity::BlockedOnInput`], as Windows does not tell what a thread reads, or what could wake another.
    pub(super) fn activity(&self) -> Activity {
        if self.threads.is_any_runnable {
            Activity::Running
        } else if self.threads.is_any_in_io && self.listed >= self.active + SETTLED {
            Activity::WaitingForInput
        } else {
            Activity::Sleeping
        }
    }
}

/// A working set: the pages that are in memory, like a resident set on Linux.
pub struct Memory {
    now_kib: u64,
    pub peak_kib: u64,
}

/// Zero for a process that can no longer be measured.
pub fn memory(process: HANDLE) -> Memory {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the counters are as large as we say, and the system checks the handle.
    unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of::<PROCESS_MEMORY_COUNTERS>() as u32) };
    Memory { now_kib: counters.WorkingSetSize as u64 / 1024, peak_kib: counters.PeakWorkingSetSize as u64 / 1024 }
}

pub fn abilities() -> Vec<Ability> {
    let ability = |name, is_available, otherwise| Ability { name, is_available, otherwise };
    vec![
        ability("CPU time and memory", true, ""),
        ability("shared memory", false, "pages that processes share count once for each"),
        ability("waits for a core", false, "a busy machine can cause ILE; give a lower -j"),
        ability("deadlocks", false, "a missing flush is reported only at the wall limit"),
        ability("orphans", true, ""),
    ]
}
