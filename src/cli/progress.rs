//! Shows on stderr what the user is waiting for, once the wait is long: a bar on a terminal, or a line.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::base::progress::{self, Display, Wait};

const BAR_DELAY: Duration = Duration::from_millis(500);
const LINE_DELAY: Duration = Duration::from_secs(1);
/// How often a line is repeated while its work goes on, so that a long wait does not look like a hang.
const REMINDER_INTERVAL: Duration = Duration::from_secs(60);
const TICK: Duration = Duration::from_millis(200);

/// How many [`StepCounter`]s are under way. Their steps, such as the builds of a class, are not announced one by one.
static COUNTS: AtomicUsize = AtomicUsize::new(0);

pub fn start() {
    progress::set_display(&Stderr);
}

struct Stderr;

/// Work with a known number of steps. It has a progress bar only if stderr is a terminal.
struct StepCounter(Option<(ProgressBar, Delayed)>);

/// A thread that shows something once a delay is over. Dropping this ends the thread.
#[derive(Default)]
struct Delayed(Option<(Sender<()>, JoinHandle<()>)>);

impl Display for Stderr {
    fn count(&self, label: &'static str, steps: usize) -> Box<dyn Wait> {
        COUNTS.fetch_add(1, Ordering::Relaxed);
        Box::new(StepCounter(std::io::stderr().is_terminal().then(|| delayed_bar(label, steps))))
    }

    fn announce(&self, line: &str) -> Box<dyn Wait> {
        if COUNTS.load(Ordering::Relaxed) > 0 {
            return Box::new(Delayed::default());
        }
        let line = line.to_owned();
        Box::new(Delayed::new(LINE_DELAY, move |ended| {
            let _ = writeln!(std::io::stderr(), "{line}");
            let began = Instant::now();
            while ended.recv_timeout(REMINDER_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let _ = writeln!(std::io::stderr(), "{line} ({} s so far)", began.elapsed().as_secs());
            }
        }))
    }
}

fn delayed_bar(label: &'static str, steps: usize) -> (ProgressBar, Delayed) {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}").expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
        .with_style(style)
        .with_message(label);
    let drawn = bar.clone();
    let draw = move |ended: Receiver<()>| {
        drawn.set_draw_target(ProgressDrawTarget::stderr());
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            drawn.tick();
        }
        drawn.finish_and_clear();
    };
    (bar, Delayed::new(BAR_DELAY, draw))
}

impl Wait for StepCounter {
    fn advance(&self) {
        if let Some((bar, _)) = &self.0 {
            bar.inc(1);
        }
    }
}

impl Drop for StepCounter {
    fn drop(&mut self) {
        COUNTS.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Delayed {
    /// `show` gets a channel that closes when the work ends. If no thread can be started, nothing is shown.
    fn new(delay: Duration, show: impl FnOnce(Receiver<()>) + Send + 'static) -> Self {
        let (working, ended) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            if ended.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                show(ended);
            }
        });
        Self(thread.ok().map(|thread| (working, thread)))
    }
}

impl Wait for Delayed {
    fn advance(&self) {}
}

impl Drop for Delayed {
    /// Waits for the thread, so that a bar is cleared before anything else is printed.
    fn drop(&mut self) {
        if let Some((working, thread)) = self.0.take() {
            drop(working);
            let _ = thread.join();
        }
    }
}
