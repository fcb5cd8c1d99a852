//! Works through numbered tasks on several threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::base::error::{Error, Result};
use crate::base::progress;
use crate::process::interrupted;

/// The usual stack of a main thread, which runs the same tasks.
const STACK_BYTES: usize = 8 << 20;

/// Runs the tasks numbered from 0 on up to `jobs` threads, and gives their results in order.
///
/// Tasks start in order, and no more start after an error, a `Break` or an interrupt. A task that was interrupted has
/// no result. Each thread has a `State` of its own. With a `label`, the tasks are counted on a progress bar.
pub fn map<State: Default, Output: Send>(
    jobs: usize,
    tasks: usize,
    label: Option<&'static str>,
    task: impl Fn(&mut State, usize) -> Result<ControlFlow<Output, Output>> + Sync,
) -> Result<Vec<Output>> {
    let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let finished = Mutex::new(Vec::new());
    progress::show(label, tasks, |advance| {
        let work = || {
            let mut state = State::default();
            while !is_over.load(Ordering::Relaxed) && !interrupted() {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number >= tasks {
                    break;
                }
                let result = task(&mut state, number);
                is_over.fetch_or(!matches!(result, Ok(ControlFlow::Continue(_))), Ordering::Relaxed);
                let result = result.map(|(ControlFlow::Continue(output) | ControlFlow::Break(output))| output);
                finished.lock().expect("no task runs under the lock").push((number, result));
                advance();
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..jobs.min(tasks) {
                // With fewer threads than asked for, the work still gets done.
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
    });
    let mut finished = finished.into_inner().expect("no task runs under the lock");
    finished.sort_unstable_by_key(|&(number, _)| number);
    let results = finished.into_iter().map(|(_, result)| result);
    results.filter(|result| !matches!(result, Err(Error::Interrupted))).collect()
}
