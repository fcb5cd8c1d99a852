//! The referee's ends of two pipes to one program: one that it writes to, and one that it reads from. Neither blocks.

use std::collections::VecDeque;
use std::io::{PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, read, write};

use super::os;
use super::tree::MAX_PIPE_CHUNKS;
use super::waiter::Channel;
use crate::base::error::{OrMachine, Result};
use crate::process::output::Output;

const CHUNK: usize = 64 << 10;
/// A longer read is not counted as a piece of a line: its writer is fast, and might fill the pipe if we paused.
const MAX_PIECE: usize = 4096;

/// "Input" and "output" are meant as the program sees them.
pub struct PipePair {
    pub(super) writer: Option<PipeWriter>,
    /// The FIFO that will be the writer, once the program has opened it.
    pub(super) unopened_input: Option<PathBuf>,
    /// Our own writer on the FIFO that we read. Without it, that FIFO would seem to have ended before the program has
    /// opened it. It is dropped when the first bytes come.
    pub(super) spare_writer: Option<OwnedFd>,
    /// Input that did not fit in the pipe yet.
    queue: VecDeque<u8>,
    is_input_complete: bool,
    pub(super) reader: Option<PipeReader>,
    /// Whether another program reads the output directly, so that we must leave it in the pipe.
    pub(super) is_joined: bool,
    /// A read end of a joined seat's input, which shows whether the seat has read all of it. `writer` is then `None`.
    pub(super) joined_input: Option<PipeReader>,
    pub output: Output,
    /// Holds the bytes of one read.
    pub(super) buffer: Vec<u8>,
    /// Whether the program has been written to since it last wrote, so that it is likely to write next.
    pub(super) has_turn: bool,
    /// How many short reads in a row have left its line unfinished. Writing to it resets the count.
    pub(super) line_pieces: u32,
}

impl PipePair {
    pub(super) fn new(writer: PipeWriter, reader: PipeReader) -> Result<Self> {
        never_block(&writer)?;
        Self::of_ends(Some(writer), reader)
    }

    /// The writer must not block.
    pub(super) fn of_ends(writer: Option<PipeWriter>, reader: PipeReader) -> Result<Self> {
        never_block(&reader)?;
        Ok(Self {
            writer,
            unopened_input: None,
            spare_writer: None,
            queue: VecDeque::new(),
            is_input_complete: false,
            reader: Some(reader),
            is_joined: false,
            joined_input: None,
            output: Output::default(),
            buffer: Vec::with_capacity(CHUNK),
            has_turn: false,
            line_pieces: 0,
        })
    }

    /// Queues bytes for the program, and writes as many as fit.
    pub fn send(&mut self, bytes: &[u8]) {
        if (self.writer.is_some() || self.unopened_input.is_some()) && !bytes.is_empty() {
            let was_full = self.is_input_full();
            self.queue.extend(bytes);
            if !was_full {
                self.write();
            }
        }
    }

    /// Closes the input once the queue is written.
    pub fn close_input(&mut self) {
        self.is_input_complete = true;
        self.writer.take_if(|_| self.queue.is_empty());
    }

    /// Whether the input is open, and the program has read all that was sent.
    pub fn has_read_all_input(&self) -> bool {
        if let Some(input) = &self.joined_input {
            return !is_ready(input);
        }
        self.queue.is_empty() && self.writer.as_ref().is_some_and(|pipe| os::is_drained(pipe.as_fd()))
    }

    pub fn is_input_full(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether a read would now give bytes or the end of the pipe.
    pub fn is_output_ready(&self) -> bool {
        !self.is_joined && self.reader.as_ref().is_some_and(is_ready)
    }

    pub fn has_closed_output(&self) -> bool {
        self.reader.is_none()
    }

    /// Whether the program has yet to read something that was sent.
    pub fn has_unread_input(&self) -> bool {
        !self.queue.is_empty() || self.writer.as_ref().is_some_and(|pipe| !os::is_drained(pipe.as_fd()))
    }

    /// Whether the next wait will move bytes, without the program doing anything.
    pub fn has_bytes_to_move(&self) -> bool {
        let has_room = || self.writer.as_ref().is_some_and(|pipe| os::is_drained(pipe.as_fd()));
        (self.is_input_full() && has_room()) || self.output.has_untaken_stdout() || self.is_output_ready()
    }

    /// Whether the program has closed both pipes while ours were open.
    pub fn has_hung_up(&self) -> bool {
        let has_no_reader = |pipe: &PipeWriter| {
            let mut events = [PollFd::new(pipe, PollFlags::OUT)];
            let polled = poll(&mut events, Some(&Timespec::default()));
            polled.is_ok() && events[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        };
        self.has_closed_output() && self.writer.as_ref().is_some_and(has_no_reader)
    }

    /// Reads all that is in the pipe now.
    pub fn drain(&mut self) {
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read()).for_each(drop);
    }

    /// Closes both pipes at once.
    pub fn close(&mut self) {
        (self.writer, self.reader, self.joined_input) = (None, None, None);
    }

    /// Writes as much of the queue as fits.
    pub(super) fn write(&mut self) {
        while let (Some(writer), false) = (&self.writer, self.queue.is_empty()) {
            match write(writer, self.queue.as_slices().0) {
                Ok(length) => drop(self.queue.drain(..length)),
                Err(error) if is_transient(error) => return,
                // The program has closed its input, which is allowed.
                Err(_) => (self.writer, self.queue) = (None, VecDeque::new()),
            }
            (self.has_turn, self.line_pieces) = (true, 0);
        }
        self.writer.take_if(|_| self.is_input_complete);
    }

    /// Reads once, and tells whether any bytes came.
    pub(super) fn read(&mut self) -> bool {
        if self.is_joined {
            return false;
        }
        let bytes = read_some(&mut self.reader, &mut self.buffer);
        if bytes.is_empty() {
            return false;
        }
        self.output.push_stdout(bytes);
        self.spare_writer = None;
        let is_piece = bytes.len() < MAX_PIECE && !bytes.ends_with(b"\n");
        (self.has_turn, self.line_pieces) = (false, if is_piece { self.line_pieces + 1 } else { 0 });
        true
    }

    /// The descriptors to poll.
    pub(super) fn interests(&self) -> impl Iterator<Item = (Channel, BorrowedFd<'_>)> {
        let writer = self.writer.as_ref().filter(|_| self.is_input_full()).map(|pipe| (Channel::Input, pipe.as_fd()));
        let reader = self.reader.as_ref().filter(|_| !self.is_joined).map(|pipe| (Channel::Output, pipe.as_fd()));
        writer.into_iter().chain(reader)
    }
}

pub(super) fn never_block(pipe: impl AsFd) -> Result<()> {
    ioctl_fionbio(pipe, true).or_machine("cannot set up a pipe")
}

/// Reads once without blocking. At the end of the pipe, it sets `pipe` to `None`.
pub(super) fn read_some<'b>(pipe: &mut Option<PipeReader>, buffer: &'b mut Vec<u8>) -> &'b [u8] {
    buffer.clear();
    // Reading into spare capacity avoids zeroing the buffer, which would touch pages that a short case never needs.
    match pipe.as_ref().map(|pipe| read(pipe, spare_capacity(buffer))) {
        Some(Ok(1..)) => {}
        Some(Err(error)) if is_transient(error) => {}
        _ => *pipe = None,
    }
    buffer
}

/// Whether a read would give bytes or the end of the pipe.
fn is_ready(pipe: &PipeReader) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&Timespec::default())) != Ok(0)
}

fn is_transient(error: Errno) -> bool {
    matches!(error, Errno::AGAIN | Errno::INTR)
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read, Write};

    use super::*;

    #[test]
    fn both_bytes_and_the_end_of_a_pipe_are_ready() {
        let (mut reader, mut writer) = io::pipe().unwrap();
        assert!(!is_ready(&reader));
        writer.write_all(b"x").unwrap();
        assert!(is_ready(&reader));
        drop(writer);
        reader.read_to_end(&mut Vec::new()).unwrap();
        assert!(is_ready(&reader));
    }
}
