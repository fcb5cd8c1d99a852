//! Lets any module say what the user is waiting for. As with `log`, nothing is shown until `cli` sets a display.

use std::sync::OnceLock;

/// Shows waits to the user.
pub trait Display: Sync {
    /// Starts showing work that has a known number of steps.
    fn count(&self, label: &'static str, steps: usize) -> Box<dyn Wait>;

    /// Starts showing work that one line describes, such as "building a.cpp".
    fn announce(&self, line: &str) -> Box<dyn Wait>;
}

/// Work that is under way. It is dropped when the work ends.
pub trait Wait: Sync {
    /// Records that one more step is done.
    fn advance(&self);
}

static DISPLAY: OnceLock<&'static dyn Display> = OnceLock::new();

pub fn set_display(display: &'static dyn Display) {
    DISPLAY.get_or_init(|| display);
}

/// Runs `work`, which calls its argument after each of its `steps`. Without a label, nothing is shown.
pub fn show<T>(label: Option<&'static str>, steps: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let wait = DISPLAY.get().zip(label).map(|(display, label)| display.count(label, steps));
    work(&|| wait.iter().for_each(|wait| wait.advance()))
}

/// Runs `work`. The line is shown if that takes long.
pub fn announce<T>(line: &str, work: impl FnOnce() -> T) -> T {
    let _wait = DISPLAY.get().map(|display| display.announce(line));
    work()
}
