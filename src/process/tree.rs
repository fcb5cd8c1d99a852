//! What a back end must provide of a running program.

use std::time::Instant;

use super::outcome::ExitReport;
use super::output::Output;
use super::sample::Sample;
use super::{Activity, BytesMoved, Inspection, JoinedEnds, StopReason, Unread};
use crate::base::error::Result;

/// A process, all that it has started, and its three pipes. Only [`Self::wait`] and [`Self::kill`] block.
pub trait ProcessTree: Sized {
    /// Two pipes that do not belong to a tree, but are served while trees are waited for.
    type Pipes;

    /// The clock of all timing. Only a fake has one of its own.
    fn now(&self) -> Instant {
        Instant::now()
    }

    /// Queues bytes for its stdin, and writes as many as fit.
    fn send(&mut self, bytes: &[u8]);

    /// Closes its stdin once the queue is written.
    fn close_input(&mut self);

    /// Whether its stdin is open, and it has read all that was sent.
    fn has_read_all_input(&self) -> bool;

    /// Whether it has left more unread than its pipe holds.
    fn is_input_full(&self) -> bool;

    /// What has been read from its stdout and stderr.
    fn output(&self) -> &Output;

    fn output_mut(&mut self) -> &mut Output;

    /// Whether a read of its stdout would now give bytes or the end of the pipe.
    fn is_output_ready(&self) -> bool;

    fn has_closed_output(&self) -> bool;

    /// Gives the ends on which a seat can talk to it directly, if the system allows that. Call it before any wait.
    fn join(&mut self) -> Option<JoinedEnds> {
        None
    }

    /// The program that it was joined to is gone, so the referee reads its output from now on.
    fn unjoin(&mut self) {}

    /// What the judge has not read of this joined seat's output, now or when the seat ended.
    fn unread_output(&self) -> Unread {
        Unread::default()
    }

    /// Whether a write of the judge to this joined seat would have to wait.
    fn is_joined_input_full(&self) -> bool {
        false
    }

    /// Gives `None` if the system does not count them.
    fn bytes_moved(&self) -> Option<BytesMoved> {
        None
    }

    /// Each of its threads, with its number of context switches. The list changes whenever one has run and blocked.
    fn context_switches(&self) -> Vec<(i32, u64)> {
        Vec::new()
    }

    /// Moves bytes to and from this tree, any number of others, and `pipes`. Returns when something has happened, or
    /// at the deadline. The others stay in the caller's own list, so that a wait need not build one.
    fn wait<Other>(
        &mut self,
        others: &mut [Other],
        tree_of: impl Fn(&mut Other) -> &mut Self,
        pipes: &mut [Self::Pipes],
        deadline: Instant,
    ) -> Result<()>;

    /// Like [`Self::wait`], for this tree only.
    #[cfg(target_os = "linux")]
    fn wait_alone(&mut self, deadline: Instant) -> Result<()> {
        self.wait(&mut [], |tree| tree, &mut [], deadline)
    }

    /// The memory of several processes, which is slow to work out, may be left out if it is below `known_peak_kib`.
    /// It is an error if a process cannot be measured.
    fn sample(&mut self, known_peak_kib: u64) -> Result<Sample>;

    /// What its threads are doing, whatever is in the pipes.
    fn thread_activity(&self) -> Activity;

    /// Like [`Self::thread_activity`], for a judge whose input is not its stdin, but any other pipe or FIFO.
    fn activity_on_other_pipes(&self) -> Activity {
        self.thread_activity()
    }

    /// Looks inside a tree that is about to be killed for waiting. A deadlocked one may end because of it.
    fn inspect(&mut self, _is_deadlocked: bool) -> Result<Inspection> {
        Ok(Inspection::default())
    }

    /// The limit of the sandbox that it was over at the last sample, or at its end.
    fn sandbox_excess(&self) -> Option<StopReason>;

    /// Present once no process is left, and all that the tree wrote has been read.
    fn exit_report(&self) -> Option<ExitReport>;

    /// Kills every process, and reads what they left in the pipes. Not called once there is an exit report.
    fn kill(&mut self) -> Result<ExitReport>;
}
