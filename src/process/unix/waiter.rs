//! Waits for children's pipes.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, Timespec, poll};
use rustix::io::Errno;

use super::NativeTree;
use crate::base::error::{OrMachine, Result};
use crate::process::meter::SAMPLE_INTERVAL;

/// A quick reply comes sooner than the kernel can put us to sleep and wake us.
const SPIN: Duration = Duration::from_micros(50);
/// After a spin that was wasted, we do not spin for this many times its length.
const BACK_OFF: u32 = 10;
/// An unbuffered program writes a long line word by word. After this many pieces we let more gather between reads,
/// since waking us costs the writer more than the write does.
const MANY_PIECES: u32 = 8;
const GATHERING: Duration = Duration::from_micros(200);

#[derive(Clone, Copy)]
pub struct Waiter {
    next_spin: Instant,
    next_poll: Instant,
}

impl Waiter {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { next_spin: now, next_poll: now }
    }

    /// Moves bytes to and from the children. Returns when something has happened, or at the deadline.
    pub fn wait(&mut self, children: &mut [&mut NativeTree], deadline: Instant) -> Result<()> {
        if children.iter().any(|child| child.line_pieces >= MANY_PIECES) {
            std::thread::sleep(GATHERING);
        } else if self.spin(children) {
            return Ok(());
        }
        let timeout = deadline.saturating_duration_since(Instant::now());
        let interests = children
            .iter()
            .enumerate()
            .flat_map(|(index, child)| child.interests().map(move |interest| (index, interest)));
        let (sources, mut events): (Vec<_>, Vec<_>) = interests
            .map(|(index, (channel, pipe, flags))| ((index, channel), PollFd::from_borrowed_fd(pipe, flags)))
            .unzip();
        match poll(&mut events, Some(&Timespec::try_from(timeout).or_machine("cannot wait")?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error).or_machine("cannot wait for the contestant"),
        }
        let ready: Vec<_> = sources
            .into_iter()
            .zip(events)
            .filter(|(_, event)| !event.revents().is_empty())
            .map(|(source, _)| source)
            .collect();

        self.next_poll = Instant::now() + SAMPLE_INTERVAL / 2;
        ready.into_iter().try_for_each(|(index, channel)| children[index].serve(channel))
    }

    /// Tries for output without sleeping. The other pipes still get a poll every so often.
    fn spin(&mut self, children: &mut [&mut NativeTree]) -> bool {
        let began = Instant::now();
        if began < self.next_spin || began > self.next_poll {
            return false;
        }
        let is_open_turn = children.iter().all(|child| !child.has_turn);
        loop {
            let has_output = children.iter_mut().any(|child| (child.has_turn || is_open_turn) && child.read_stdout());
            let spent = began.elapsed();
            if spent > SPIN {
                self.next_spin = began + spent * BACK_OFF;
            }
            if has_output || spent > SPIN {
                return has_output;
            }
            // The child may be waiting for this very core.
            std::thread::yield_now();
        }
    }
}
