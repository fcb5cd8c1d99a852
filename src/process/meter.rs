//! Adds up the samples of a process tree, and keeps its wall clock. It makes no system call.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::sample::Sample;
use super::{Limits, StopReason, Usage};

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A tree counts as computing if it used more than a quarter of a core over about this much recent time.
const RECENT: Duration = Duration::from_millis(500);
/// A sample that is later than this means that the referee was suspended or had no core. The clock stops meanwhile,
/// since the tree may be waiting for the referee.
const LATE: Duration = Duration::from_millis(2);
/// The time spent waiting for a core is taken off the wall clock, but at most this many times the wall limit, so that
/// every case ends.
const MAX_STARVED_LIMITS: u32 = 9;

pub struct Meter {
    pub limits: Limits,
    interval: Duration,
    next_sample: Instant,
    started: Instant,
    /// When `elapsed` was last brought up to date.
    updated: Instant,
    /// The time since the start, less what was discounted.
    elapsed: Duration,
    last: Sample,
    cpu: Duration,
    memory_kib: u64,
    /// The time that it has waited for a core.
    starved: Duration,
    /// The time that the referee has waited for a core, in waits too short to make a sample late. Over many exchanges
    /// these add up, so they are taken off the tree's wall time.
    referee_starved: Duration,
    /// The time between samples that both found it runnable.
    runnable: Duration,
    /// `elapsed` at the last sample.
    last_elapsed: Duration,
    /// The available time and the CPU time at recent samples.
    history: VecDeque<(Duration, Duration)>,
}

impl Meter {
    pub fn new(limits: Limits, interval: Duration, now: Instant) -> Self {
        Self {
            limits,
            interval,
            next_sample: now + interval,
            started: now,
            updated: now,
            elapsed: Duration::ZERO,
            last: Sample { is_runnable: true, ..Sample::default() },
            cpu: Duration::ZERO,
            memory_kib: 0,
            starved: Duration::ZERO,
            referee_starved: Duration::ZERO,
            runnable: Duration::ZERO,
            last_elapsed: Duration::ZERO,
            history: VecDeque::from([(Duration::ZERO, Duration::ZERO)]),
        }
    }

    /// The peak so far.
    pub fn memory_kib(&self) -> u64 {
        self.memory_kib
    }

    pub fn next_sample(&self) -> Instant {
        self.next_sample
    }

    /// Changes the time between samples. A shorter time applies at once.
    pub fn set_interval(&mut self, interval: Duration, now: Instant) {
        (self.interval, self.next_sample) = (interval, self.next_sample.min(now + interval));
    }

    /// Brings the clock up to `now`, and gives the elapsed time.
    pub fn advance(&mut self, now: Instant) -> Duration {
        self.elapsed += now.min(self.next_sample + LATE).saturating_duration_since(self.updated);
        self.updated = now;
        self.elapsed
    }

    pub fn discount(&mut self, time: Duration) {
        self.elapsed = self.elapsed.saturating_sub(time);
    }

    /// The time that counts against the wall limit.
    pub fn wall_time(&self) -> Duration {
        let starved = self.starved + self.referee_starved;
        self.elapsed.saturating_sub(starved.min(self.limits.wall * MAX_STARVED_LIMITS))
    }

    /// The time in which the tree could have computed.
    fn available_time(&self) -> Duration {
        self.elapsed.saturating_sub(self.starved)
    }

    /// Takes in a sample, and names the CPU or memory limit if the tree is over it.
    pub fn record(&mut self, sample: Sample, now: Instant) -> Option<StopReason> {
        self.advance(now);
        self.cpu = self.cpu.max(sample.cpu);
        // The sum over processes counts only if two samples in a row show it, as shared memory may be counted twice in
        // one.
        let together = sample.together_kib.min(self.last.together_kib);
        self.memory_kib = self.memory_kib.max(sample.single_peak_kib).max(together);
        if sample.is_runnable && self.last.is_runnable {
            self.runnable += self.elapsed.saturating_sub(self.last_elapsed);
        }
        // The system's record of waits for a core is exact, but is lost when a thread ends. The time that the tree was
        // runnable, less its CPU time, is a second estimate, and the larger one counts.
        self.starved = self.starved.max(sample.starved).max(self.runnable.saturating_sub(self.cpu));
        if let (Some(before), Some(after)) = (self.last.referee_starved, sample.referee_starved) {
            // `advance` stops the clock while a sample is late. That part of the referee's wait must not be taken off a
            // second time.
            let clock_stopped = now.saturating_duration_since(self.next_sample + LATE);
            self.referee_starved += after.saturating_sub(before).saturating_sub(clock_stopped);
        }
        (self.last, self.last_elapsed) = (sample, self.elapsed);

        let available = self.available_time();
        self.history.push_back((available, self.cpu));
        while self.history.len() > 2 && self.history[1].0 + RECENT.min(self.limits.wall / 2) < available {
            self.history.pop_front();
        }
        if self.memory_kib > self.limits.memory_kib {
            Some(StopReason::Memory)
        } else {
            (self.cpu > self.limits.cpu).then_some(StopReason::Cpu)
        }
    }

    /// Sets the time of the next sample. A large tree is slow to measure, so the pause is ten times as long as this
    /// sample took. It is at least the interval, and at most 30 ms unless the interval is longer.
    pub fn schedule(&mut self, began: Instant, now: Instant) {
        self.next_sample = now + ((now - began) * 10).clamp(self.interval, self.interval.max(3 * SAMPLE_INTERVAL));
        // A long sample may hide a suspension, so it counts for one interval at most.
        self.updated = self.updated.max(now - (now - began).min(self.interval));
    }

    /// Whether it has used more than a quarter of a core lately: see [`RECENT`].
    pub fn is_computing(&self) -> bool {
        let (available, cpu) = self.history[0];
        (self.cpu - cpu) * 4 > self.available_time().saturating_sub(available)
    }

    /// Whether a runnable tree that is over its wall limit may go on waiting for a core. It may for
    /// [`MAX_STARVED_LIMITS`] further wall limits.
    pub fn may_wait_for_core(&self) -> bool {
        self.wall_time() < self.limits.wall * (1 + MAX_STARVED_LIMITS)
    }

    /// Joins the samples with the figures that the system gave at the end.
    pub fn final_usage(&self, reported: Usage) -> Usage {
        let discounted = (self.updated - self.started).saturating_sub(self.elapsed);
        Usage {
            cpu: self.cpu.max(reported.cpu),
            // The discount may shorten the wall time only down to the CPU time. With several threads the CPU time can
            // be the longer one, and the wall time then stays as reported.
            wall: reported.wall.saturating_sub(discounted).max(reported.cpu.min(reported.wall)),
            memory_kib: self.memory_kib.max(reported.memory_kib),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The wall time after 100 periods, in each of which the referee waited this long for a core.
    fn wall_time(period_ms: u64, starved_ms: u64) -> Duration {
        let limits = Limits { cpu: Duration::from_secs(1), wall: Duration::from_secs(5), memory_kib: 1024 };
        let start = Instant::now();
        let mut meter = Meter::new(limits, SAMPLE_INTERVAL, start);
        for period in 0..=100 {
            let now = start + Duration::from_millis(period * period_ms);
            let referee_starved = Some(Duration::from_millis(7000 + period * starved_ms));
            meter.record(Sample { referee_starved, ..Sample::default() }, now);
            meter.schedule(now, now);
        }
        meter.wall_time()
    }

    #[test]
    fn the_referees_waits_for_a_core_are_discounted_once() {
        assert_eq!(wall_time(10, 0), Duration::from_millis(1000));
        assert_eq!(wall_time(10, 9), Duration::from_millis(100));
        assert_eq!(wall_time(50, 40), Duration::from_millis(1000));
    }
}
