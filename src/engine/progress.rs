//! The progress bar, on a terminal and for long work only.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(200);

/// Runs `work`, which calls its argument after each of its `steps`.
pub fn show<T>(label: Option<&'static str>, steps: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let Some(label) = label.filter(|_| std::io::stderr().is_terminal()) else { return work(&|| {}) };
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}").expect("the template is valid");
    let bar = &ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
        .with_style(style)
        .with_message(label);
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            if done.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        let result = work(&|| bar.inc(1));
        drop(working);
        result
    })
}
