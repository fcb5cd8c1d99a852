//! The referee's ends of two pipes that a judge shares with a seat.
//!
//! The judge's [`PipePair`] keeps its writer, so the judge sees the end of its input only when the referee closes that.
//! Both pairs keep a reader, but do not read from it until the other program is gone.

use std::io::{PipeReader, PipeWriter};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;

use super::{PipePair, os};
use crate::process::{JoinedEnds, Unread};

impl PipePair {
    /// Gives the ends on which a seat can talk to this program directly, if the system and the pipes allow that. Call
    /// it before anything is sent or read.
    pub fn join(&mut self) -> Option<JoinedEnds> {
        let (writer, reader) = (self.writer.as_ref()?, self.reader.as_ref()?);
        let ends = JoinedEnds {
            stdin: os::reopen_pipe(reader.as_fd(), OFlags::RDONLY)?.into(),
            stdout: os::reopen_pipe(writer.as_fd(), OFlags::WRONLY)?.into(),
            spare_stdin: reader.try_clone().ok()?,
            spare_stdout: os::reopen_pipe(writer.as_fd(), OFlags::RDONLY)?.into(),
        };
        self.is_joined = true;
        Some(ends)
    }

    /// The other program is gone, so the referee reads in its place.
    pub fn unjoin(&mut self) {
        if std::mem::take(&mut self.is_joined) {
            self.drain();
        }
    }

    /// What waits in the pipe of a joined program's output.
    pub(super) fn unread_output(&self) -> Unread {
        self.reader.as_ref().filter(|_| self.is_joined).map(unread).unwrap_or_default()
    }

    pub(super) fn is_joined_input_full(&self) -> bool {
        self.joined_input.as_ref().is_some_and(|input| unread(input).fills_pipe)
    }
}

fn unread(reader: &PipeReader) -> Unread {
    let bytes = rustix::io::ioctl_fionread(reader).unwrap_or_default();
    // The number of bytes that fill a pipe depends on how they were written, so only a write end can tell.
    let has_room = || {
        let writer = PipeWriter::from(os::reopen_pipe(reader.as_fd(), OFlags::WRONLY)?);
        poll(&mut [PollFd::new(&writer, PollFlags::OUT)], Some(&Timespec::default())).ok().map(|ready| ready > 0)
    };
    Unread { bytes, fills_pipe: bytes > 0 && has_room() != Some(true) }
}
