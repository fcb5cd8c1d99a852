//! The referee's end of a program's stderr.
//!
//! Most languages do not buffer stderr, so a log line is often many writes. Waking the referee for each would cost the
//! program more than the writes do. After a read, the pipe is therefore left alone for a moment, to let more gather.

use std::io::PipeReader;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use super::pipes::{never_block, read_some};
use crate::base::error::Result;

const PAUSE: Duration = Duration::from_millis(2);
/// A read of this much means that the pipe might fill up during a pause, and hold the program back.
/// It is half of what a pipe holds.
const FLOOD: usize = if cfg!(target_os = "macos") { 8 << 10 } else { 32 << 10 };
/// After such a read, there is no pause for this long.
const FLOOD_TIME: Duration = Duration::from_millis(100);

pub struct Stderr {
    pipe: Option<PipeReader>,
    paused_until: Option<Instant>,
    last_flood: Option<Instant>,
}

impl Stderr {
    pub fn new(pipe: PipeReader) -> Result<Self> {
        never_block(&pipe)?;
        Ok(Self { pipe: Some(pipe), paused_until: None, last_flood: None })
    }

    /// Reads once, even during a pause.
    pub fn read<'b>(&mut self, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        read_some(&mut self.pipe, buffer)
    }

    /// Begins a pause after a read of this length, unless the program writes too much for that.
    pub fn pause(&mut self, length: usize) {
        let now = Instant::now();
        if length >= FLOOD {
            self.last_flood = Some(now);
        } else if length > 0 && self.last_flood.is_none_or(|flood| now > flood + FLOOD_TIME) {
            self.paused_until = Some(now + PAUSE);
        }
    }

    /// Ends a pause whose time is over. Otherwise it says when that will be.
    pub fn end_of_pause(&mut self, now: Instant) -> Option<Instant> {
        self.paused_until.take_if(|end| *end <= now);
        self.paused_until
    }

    /// Gives `None` during a pause, and once the pipe is closed.
    pub fn to_poll(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().filter(|_| self.paused_until.is_none()).map(AsFd::as_fd)
    }

    pub fn close(&mut self) {
        (self.pipe, self.paused_until) = (None, None);
    }
}
