//! What is needed to *join* a seat to its judge: the two then share their pipes, and no byte crosses the referee.
//!
//! Only Linux does this, because only there can the referee tell from outside what two joined programs are doing.

use std::io::{PipeReader, PipeWriter};

/// The ends of a judge's two pipes on which a seat is to be started.
#[cfg_attr(windows, allow(dead_code, reason = "Windows joins nothing"))]
pub struct JoinedEnds {
    pub(super) stdin: PipeReader,
    pub(super) stdout: PipeWriter,
    /// The referee's own read ends of the same two pipes. They show what is unread, and spare the writers a SIGPIPE.
    pub(super) spare_stdin: PipeReader,
    pub(super) spare_stdout: PipeReader,
}

/// All that a tree's processes have read and written, whether through pipes or files. It also counts earlier trees of
/// the same keeper, so only a difference has a meaning.
#[derive(Clone, Copy, Default)]
pub struct BytesMoved {
    pub read: u64,
    pub written: u64,
}

/// What a joined seat has written and its judge has not read.
#[derive(Clone, Copy, Default)]
pub struct Unread {
    pub bytes: u64,
    /// Whether a further write would have to wait.
    pub fills_pipe: bool,
}
