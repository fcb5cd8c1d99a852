//! The referee's ends of two pipes to one program: one that it writes to, and one that it reads from. Neither blocks.

use std::collections::VecDeque;
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;

use super::pipe::Pipe;
use super::wait_for_any;
use crate::process::output::Output;

/// "Input" and "output" are meant as the program sees them.
pub struct PipePair {
    pub(super) writer: Option<Pipe>,
    /// Input that did not fit in the pipe yet.
    queue: VecDeque<u8>,
    is_input_complete: bool,
    pub(super) reader: Option<Pipe>,
    pub output: Output,
    /// Set whenever bytes have moved or a pipe has closed.
    pub(super) has_had_traffic: bool,
}

impl PipePair {
    pub(super) fn new(writer: Pipe, reader: Pipe) -> Self {
        Self {
            writer: Some(writer),
            queue: VecDeque::new(),
            is_input_complete: false,
            reader: Some(reader),
            output: Output::default(),
            has_had_traffic: false,
        }
    }

    /// Queues bytes for the program, and writes as many as fit.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.writer.is_some() && !bytes.is_empty() {
            self.queue.extend(bytes);
            self.write();
        }
    }

    /// Closes the input once the queue is written.
    pub fn close_input(&mut self) {
        self.is_input_complete = true;
        self.write();
    }

    /// Our end cannot tell what is still in the pipe, so this may be true too early. That is harmless, because no
    /// deadlock is ever declared on Windows.
    pub fn has_read_all_input(&self) -> bool {
        self.writer.is_some() && !self.is_input_full()
    }

    pub fn is_input_full(&self) -> bool {
        self.writer.as_ref().and_then(Pipe::event).is_some()
    }

    /// Whether a read would now give bytes or the end of the pipe.
    pub fn is_output_ready(&self) -> bool {
        let read = self.reader.as_ref().and_then(Pipe::event);
        read.is_some_and(|read| wait_for_any(&[read], Duration::ZERO).unwrap_or(true))
    }

    pub fn has_closed_output(&self) -> bool {
        self.reader.is_none()
    }

    /// Writes and reads what it can without waiting, and tells whether anything has happened.
    pub(super) fn serve(&mut self) -> bool {
        let was_input_full = self.is_input_full();
        if was_input_full {
            self.write();
        }
        let has_output = read_some(&mut self.reader, |bytes| self.output.push_stdout(bytes));
        self.has_had_traffic |= has_output;
        has_output || was_input_full != self.is_input_full()
    }

    /// What to wait for.
    pub(super) fn events(&self) -> impl Iterator<Item = HANDLE> {
        [&self.writer, &self.reader].into_iter().flatten().filter_map(Pipe::event)
    }

    fn write(&mut self) {
        while let Some(writer) = &mut self.writer {
            match writer.write(self.queue.as_slices().0) {
                Ok(None) => return,
                Ok(Some(0)) => break,
                Ok(Some(length)) => drop(self.queue.drain(..length)),
                // The program has closed its input, which is allowed.
                Err(_) => (self.writer, self.queue) = (None, VecDeque::new()),
            }
            self.has_had_traffic = true;
        }
        self.has_had_traffic |= self.writer.take_if(|_| self.is_input_complete).is_some();
    }
}

/// Tells whether bytes or the end of the pipe came. At the end, it sets `pipe` to `None`.
pub(super) fn read_some(pipe: &mut Option<Pipe>, take: impl FnOnce(&[u8])) -> bool {
    match pipe.as_mut().map(Pipe::read) {
        None | Some(Ok(None)) => return false,
        Some(Ok(Some(bytes))) => take(bytes),
        Some(Err(_)) => *pipe = None,
    }
    true
}
