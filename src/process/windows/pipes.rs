//! The referee's ends of two pipes to one program: one that it writes to, and one that it reads from. Neither blocks.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Storage::FileSystem::{PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND};

use super::pipe::Pipe;
use super::wait_for_any;
use crate::base::error::{OrMachine, Result};
use crate::process::output::Output;

/// The names under which a program can open its own stdin and stdout, if the system has any.
pub const STANDARD_STREAM_PATHS: Option<[&str; 2]> = None;
/// The most reads that empty a pipe, so that a program that goes on writing cannot keep us reading.
const MAX_PIPE_CHUNKS: usize = 256;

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
        Self { writer: Some(writer), reader: Some(reader), ..Self::closed() }
    }

    pub(super) fn closed() -> Self {
        Self {
            writer: None,
            queue: VecDeque::new(),
            is_input_complete: false,
            reader: None,
            output: Output::default(),
            has_had_traffic: false,
        }
    }

    /// Makes two named pipes. The program is to read from the first path, and to write to the second.
    pub fn named(folder: &Path, number: usize) -> Result<(Self, [PathBuf; 2])> {
        let [input, output] = ["from", "to"].map(|kind| pipe_name(folder, kind, number));
        let writer = Pipe::named(&input, PIPE_ACCESS_OUTBOUND).or_machine("cannot make a pipe")?;
        let reader = Pipe::named(&output, PIPE_ACCESS_INBOUND).or_machine("cannot make a pipe")?;
        Ok((Self::new(writer, reader), [input.into(), output.into()]))
    }

    /// There is nothing to do here, because a wait notices when a program opens a named pipe.
    pub fn connect(&mut self) {}

    /// Windows does not show who is blocked on a pipe, so all bytes are relayed.
    pub fn join(&mut self) -> Option<crate::process::JoinedEnds> {
        None
    }

    pub fn unjoin(&mut self) {}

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

    /// Whether a transfer is still under way, because the pipe has no room or the program has not opened it yet.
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

    /// Whether the program has yet to read something that was sent. Our end cannot tell, so it assumes so.
    pub fn has_unread_input(&self) -> bool {
        self.writer.is_some()
    }

    /// Whether the next wait will move bytes, without the program doing anything.
    pub fn has_bytes_to_move(&self) -> bool {
        self.output.has_untaken_stdout() || self.is_output_ready()
    }

    /// Whether the program has closed both pipes while ours were open. Only a write could tell, so it assumes not.
    pub fn has_hung_up(&self) -> bool {
        false
    }

    /// Reads all that is in the pipe now.
    pub fn drain(&mut self) {
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.serve()).for_each(drop);
    }

    /// Closes both pipes at once.
    pub fn close(&mut self) {
        (self.writer, self.reader) = (None, None);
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

/// Pipes have no folders, so the name is made from that of the scratch folder which `folder` is in. That one is random.
pub(super) fn pipe_name(folder: &Path, kind: &str, number: usize) -> String {
    let scratch = folder.parent().and_then(Path::file_name).unwrap_or_default();
    format!(r"\\.\pipe\{}-{kind}-{number}", scratch.to_string_lossy())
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
