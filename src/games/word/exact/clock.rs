//! Checks the time limit of `--exact`, and logs its progress.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::bounds::Cost;

/// The clock is read once in this many table lookups, so that reading it costs next to nothing.
const WORK_PER_READING: usize = 1 << 18;
/// The gap between progress lines doubles from the first of these to the second.
const REPORT_GAPS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(10));

#[derive(Debug)]
pub struct OutOfTime;

/// Each thread has a clone, and all of them share the progress.
#[derive(Clone)]
pub struct Clock {
    start: Instant,
    pub limit: Option<Duration>,
    progress: Arc<Mutex<Progress>>,
    work: usize,
}

#[derive(Default)]
pub struct Progress {
    /// The cost of the best strategy so far.
    pub best: Cost,
    pub bound: Cost,
    pub activity: String,
    next_report: Duration,
}

impl Clock {
    pub fn start(limit: Option<Duration>) -> Self {
        let progress = Progress { next_report: REPORT_GAPS.0, ..Progress::default() };
        Self { start: Instant::now(), limit, progress: Arc::new(Mutex::new(progress)), work: 0 }
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("no thread panics with the lock")
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), OutOfTime> {
        self.work += work;
        if self.work < WORK_PER_READING { Ok(()) } else { self.read() }
    }

    fn read(&mut self) -> Result<(), OutOfTime> {
        self.work = 0;
        let elapsed = self.start.elapsed();
        let Progress { best, bound, activity, next_report } = &mut *self.progress();
        if elapsed >= *next_report {
            *next_report = elapsed + elapsed.min(REPORT_GAPS.1);
            log::info!("{:>5} s  best {best}, lower bound {bound}; {activity}", elapsed.as_secs());
        }
        if self.limit.is_some_and(|limit| elapsed >= limit) { Err(OutOfTime) } else { Ok(()) }
    }
}
