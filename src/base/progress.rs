//! Says on stderr what the user is waiting for, once the wait is long.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const BAR_DELAY: Duration = Duration::from_millis(500);
const LINE_DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);

/// How many calls of [`show`] with a label are under way.
static LABELLED: AtomicUsize = AtomicUsize::new(0);

/// Runs `work`, which calls its argument after each of its `steps`. With a label, a terminal shows a bar.
pub fn show<T>(label: Option<&'static str>, steps: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let Some(label) = label else { return work(&|| {}) };
    LABELLED.fetch_add(1, Ordering::Relaxed);
    let result = if std::io::stderr().is_terminal() { with_bar(label, steps, work) } else { work(&|| {}) };
    LABELLED.fetch_sub(1, Ordering::Relaxed);
    result
}

/// Prints the line if `work` is slow, unless it is a step of something that has a label of its own.
pub fn announce<T>(line: &str, work: impl FnOnce() -> T) -> T {
    if LABELLED.load(Ordering::Relaxed) > 0 {
        return work();
    }
    when_slow(LINE_DELAY, work, |_| _ = writeln!(std::io::stderr(), "{line}"))
}

fn with_bar<T>(label: &'static str, steps: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}").expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
        .with_style(style)
        .with_message(label);
    let draw = |done: Receiver<()>| {
        bar.set_draw_target(ProgressDrawTarget::stderr());
        while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            bar.tick();
        }
        bar.finish_and_clear();
    };
    when_slow(BAR_DELAY, || work(&|| bar.inc(1)), draw)
}

/// Calls `tell` on another thread if `work` outlasts the delay. Its channel closes when the work is done.
fn when_slow<T>(delay: Duration, work: impl FnOnce() -> T, tell: impl FnOnce(Receiver<()>) + Send) -> T {
    let (working, done) = mpsc::channel();
    std::thread::scope(|scope| {
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            if done.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                tell(done);
            }
        });
        let result = work();
        drop(working);
        result
    })
}
