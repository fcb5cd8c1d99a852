//! Holds a living tree to its limits.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::limits::Sample;
use super::link::ExitReport;
use super::{Activity, Exit, Limits, MAX_PROCESSES, MAX_THREADS, ProcessOutcome, StopReason, Usage, os, scratch};

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A tree is computing if it had a quarter of a core over this long.
const RECENT: Duration = Duration::from_millis(500);
/// A longer gap between two samples means that the referee was suspended, and does not count.
pub const MAX_GAP: Duration = Duration::from_millis(150);
/// Waiting for a core is not the contestant's time, up to this many wall limits.
const MAX_STARVED_LIMITS: u32 = 9;

pub struct Meter {
    pub probe: os::Probe,
    pub limits: Limits,
    /// The scratch folder of a sandboxed tree.
    confined_to: Option<PathBuf>,
    started: Instant,
    /// The referee's own time.
    pub discounted: Duration,
    /// The time up to the last sample, without the discounted.
    watched: Duration,
    pub next_sample: Instant,
    last: Sample,
    cpu: Duration,
    memory_kib: u64,
    starved: Duration,
    /// The opportunity and the CPU time at recent samples.
    history: VecDeque<(Duration, Duration)>,
}

impl Meter {
    pub fn new(probe: os::Probe, limits: Limits, confined_to: Option<PathBuf>) -> Self {
        let started = Instant::now();
        Self {
            probe,
            limits,
            confined_to,
            started,
            discounted: Duration::ZERO,
            watched: Duration::ZERO,
            next_sample: started + SAMPLE_INTERVAL,
            last: Sample::default(),
            cpu: Duration::ZERO,
            memory_kib: 0,
            starved: Duration::ZERO,
            history: VecDeque::from([(Duration::ZERO, Duration::ZERO)]),
        }
    }

    pub fn cpu(&self) -> Duration {
        self.cpu
    }

    pub fn threads(&self) -> usize {
        self.last.threads
    }

    /// The wall time that counts against the tree, at the last sample.
    pub fn clock(&self) -> Duration {
        self.watched.saturating_sub(self.starved.min(self.limits.wall * MAX_STARVED_LIMITS))
    }

    /// The time in which the tree could have computed.
    fn opportunity(&self) -> Duration {
        self.watched.saturating_sub(self.starved)
    }

    /// Measures the tree, and names a limit that it is over, other than the wall limit.
    pub fn sample(&mut self) -> Option<StopReason> {
        let began = Instant::now();
        let sample = self.probe.sample(self.memory_kib);
        self.cpu = self.cpu.max(sample.cpu);
        // A sum must be seen twice: between vfork and exec, two processes show the same memory.
        let together = sample.together_kib.min(self.last.together_kib);
        self.memory_kib = self.memory_kib.max(sample.single_peak_kib).max(together);
        self.starved = self.starved.max(sample.starved);
        self.last = sample;
        let elapsed = self.started.elapsed().saturating_sub(self.discounted);
        self.watched = elapsed.min(self.watched + MAX_GAP);
        self.discounted += elapsed - self.watched;

        let opportunity = self.opportunity();
        self.history.push_back((opportunity, self.cpu));
        while self.history.len() > 2 && self.history[1].0 + RECENT.min(self.limits.wall / 2) < opportunity {
            self.history.pop_front();
        }
        let stop = if self.memory_kib > self.limits.memory_kib {
            Some(StopReason::Memory)
        } else if self.cpu > self.limits.cpu {
            Some(StopReason::Cpu)
        } else {
            self.sandbox_excess(sample.processes, sample.threads, os::Probe::unlinked_bytes)
        };
        // A large tree is slow to measure, so it is measured less often.
        self.next_sample = Instant::now() + (began.elapsed() * 10).clamp(SAMPLE_INTERVAL, 3 * SAMPLE_INTERVAL);
        stop
    }

    fn sandbox_excess(&self, processes: usize, threads: usize, unlinked: fn(&os::Probe) -> u64) -> Option<StopReason> {
        let folder = self.confined_to.as_ref()?;
        if processes > MAX_PROCESSES || threads > MAX_THREADS {
            return Some(StopReason::Tasks);
        }
        scratch::is_overfull(folder, unlinked(&self.probe)).then_some(StopReason::Scratch)
    }

    pub fn is_computing(&self) -> bool {
        let (opportunity, cpu) = self.history[0];
        (self.cpu - cpu) * 4 > self.opportunity().saturating_sub(opportunity)
    }

    /// Whether it is too early to call the tree idle: a wait for a core shows in the figures only when it is over.
    pub fn may_be_starved(&self) -> bool {
        self.clock() < self.limits.wall * (1 + MAX_STARVED_LIMITS) && self.probe.activity() == Activity::Running
    }

    /// Joins the samples with the keeper's final figures.
    pub fn outcome(&self, stop: Option<StopReason>, ending: ExitReport) -> ProcessOutcome {
        // What a tree took between its opponent's objection and the kill must not outrank the objection.
        let is_late = stop == Some(StopReason::Rejected) && ending.exit == Exit::Killed && self.memory_kib > 0;
        let usage = Usage {
            cpu: self.cpu.max(ending.usage.cpu),
            wall: ending.usage.wall.saturating_sub(self.discounted).max(ending.usage.cpu.min(ending.usage.wall)),
            memory_kib: if is_late { self.memory_kib } else { self.memory_kib.max(ending.usage.memory_kib) },
        };
        let stop = stop.or_else(|| self.sandbox_excess(ending.processes, 0, |_| 0));
        ProcessOutcome { stop, exit: ending.exit, usage }
    }
}
