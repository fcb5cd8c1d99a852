//! A running process tree and its three pipes, none of which ever blocks.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::Instant;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, read, write};

use super::launcher::SPAWNING;
use super::waiter::Waiter;
use super::{Launcher, Sampler, os};
use crate::base::error::{OrMachine, Result};
use crate::process::outcome::ExitReport;
use crate::process::output::Output;
use crate::process::sample::{Holdings, Sample};
use crate::process::{Activity, Launch, MAX_PROCESSES, MAX_THREADS, ProcessTree, StopReason, sandbox, scratch};

const CHUNK: usize = 64 << 10;
/// A read this long comes from a buffer, or from a writer that might fill the pipe during a pause.
const MAX_PIECE: usize = 4096;
/// No pipe holds more, so a process that escaped the kill cannot keep us reading.
const MAX_PIPE_CHUNKS: usize = 256;

pub struct NativeTree<'a> {
    launcher: &'a mut Launcher,
    sampler: Sampler,
    last_sample: Sample,
    holdings: Holdings,
    /// Its scratch folder, if it is sandboxed.
    confined_to: Option<PathBuf>,
    may_run_own_programs: bool,
    stdin: Option<PipeWriter>,
    /// What the pipe to its stdin has not taken yet.
    queue: VecDeque<u8>,
    is_input_complete: bool,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    output: Output,
    buffer: Vec<u8>,
    /// Whether it has been written to since it last wrote.
    pub(super) has_turn: bool,
    /// How many short reads in a row, since it was last written to, have left its line unfinished.
    pub(super) line_pieces: u32,
    waiter: Waiter,
    report: Option<ExitReport>,
}

#[derive(Clone, Copy)]
pub(super) enum Channel {
    Stdin,
    Stdout,
    Stderr,
    Keeper,
}

impl<'a> NativeTree<'a> {
    pub fn start(launcher: &'a mut Launcher, launch: Launch) -> Result<Self> {
        let _no_new_keeper = SPAWNING.read();
        let pipe = || io::pipe().or_machine("cannot make a pipe");
        let ((its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr)) = (pipe()?, pipe()?, pipe()?);
        for ours in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            ioctl_fionbio(ours, true).or_machine("cannot set up a pipe")?;
        }
        let confined_to = launch.sandbox.as_ref().and(launch.directory.clone().map(Into::into));
        let may_run_own_programs = launch.role.may_run_own_programs();
        let sampler = launcher.start(launch, [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()])?;
        Ok(Self {
            launcher,
            sampler,
            last_sample: Sample::default(),
            holdings: Holdings::default(),
            confined_to,
            may_run_own_programs,
            stdin: Some(stdin),
            queue: VecDeque::new(),
            is_input_complete: false,
            stdout: Some(stdout),
            stderr: Some(stderr),
            output: Output::default(),
            buffer: Vec::with_capacity(CHUNK),
            has_turn: false,
            line_pieces: 0,
            waiter: Waiter::new(),
            report: None,
        })
    }

    fn write_stdin(&mut self) {
        while let (Some(stdin), false) = (&self.stdin, self.queue.is_empty()) {
            match write(stdin, self.queue.as_slices().0) {
                Ok(length) => drop(self.queue.drain(..length)),
                Err(error) if is_transient(error) => return,
                // It has closed its stdin, which is allowed.
                Err(_) => (self.stdin, self.queue) = (None, VecDeque::new()),
            }
            (self.has_turn, self.line_pieces) = (true, 0);
        }
        self.stdin.take_if(|_| self.is_input_complete);
    }

    /// Reads once, and tells whether anything came.
    pub(super) fn read_stdout(&mut self) -> bool {
        let bytes = read_some(&mut self.stdout, &mut self.buffer);
        self.output.push_stdout(bytes);
        let has_written = !bytes.is_empty();
        self.has_turn &= !has_written;
        if has_written {
            let is_piece = bytes.len() < MAX_PIECE && !bytes.ends_with(b"\n");
            self.line_pieces = if is_piece { self.line_pieces + 1 } else { 0 };
        }
        // What it wrote to stderr before these bytes must not be shown after them.
        if has_written && self.output.is_following_stderr() {
            self.read_stderr();
        }
        has_written
    }

    fn read_stderr(&mut self) -> bool {
        let bytes = read_some(&mut self.stderr, &mut self.buffer);
        self.output.push_stderr(bytes);
        !bytes.is_empty()
    }

    /// The descriptors to poll, and for what.
    pub(super) fn interests(&self) -> impl Iterator<Item = (Channel, BorrowedFd<'_>, PollFlags)> {
        let stdin = self.stdin.as_ref().filter(|_| !self.queue.is_empty());
        let interests = [
            stdin.map(|pipe| (Channel::Stdin, pipe.as_fd(), PollFlags::OUT)),
            self.stdout.as_ref().map(|pipe| (Channel::Stdout, pipe.as_fd(), PollFlags::IN)),
            self.stderr.as_ref().map(|pipe| (Channel::Stderr, pipe.as_fd(), PollFlags::IN)),
            self.report.is_none().then(|| (Channel::Keeper, self.launcher.socket(), PollFlags::IN)),
        ];
        interests.into_iter().flatten()
    }

    pub(super) fn serve(&mut self, channel: Channel) -> Result<()> {
        match channel {
            Channel::Stdin => self.write_stdin(),
            Channel::Stdout => _ = self.read_stdout(),
            Channel::Stderr => _ = self.read_stderr(),
            Channel::Keeper => _ = self.collect()?,
        }
        Ok(())
    }

    /// Takes the keeper's report, and then all that the dead tree left in its pipes.
    fn collect(&mut self) -> Result<ExitReport> {
        let report = self.launcher.exit_report()?;
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read_stdout()).for_each(drop);
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read_stderr()).for_each(drop);
        (self.stdin, self.stdout, self.stderr, self.report) = (None, None, None, Some(report));
        Ok(report)
    }
}

impl ProcessTree for NativeTree<'_> {
    fn send(&mut self, bytes: &[u8]) {
        if self.stdin.is_some() && !bytes.is_empty() {
            let was_blocked = !self.queue.is_empty();
            self.queue.extend(bytes);
            if !was_blocked {
                self.write_stdin();
            }
        }
    }

    fn close_input(&mut self) {
        self.is_input_complete = true;
        self.stdin.take_if(|_| self.queue.is_empty());
    }

    fn has_read_all_input(&self) -> bool {
        self.queue.is_empty() && self.stdin.as_ref().is_some_and(|pipe| os::is_drained(pipe.as_fd()))
    }

    fn is_input_full(&self) -> bool {
        !self.queue.is_empty()
    }

    fn output(&self) -> &Output {
        &self.output
    }

    fn output_mut(&mut self) -> &mut Output {
        &mut self.output
    }

    fn is_output_ready(&self) -> bool {
        self.stdout.as_ref().is_some_and(is_ready)
    }

    fn has_closed_output(&self) -> bool {
        self.stdout.is_none()
    }

    fn wait(&mut self, other: Option<&mut Self>, deadline: Instant) -> Result<()> {
        let mut waiter = self.waiter;
        let waited = match other {
            Some(other) => waiter.wait(&mut [self, other], deadline),
            None => waiter.wait(&mut [self], deadline),
        };
        self.waiter = waiter;
        waited
    }

    fn sample(&mut self, known_peak_kib: u64) -> Result<Sample> {
        let _owner = self.confined_to.as_deref().map(sandbox::act_as_owner);
        self.last_sample = self.sampler.sample(known_peak_kib)?;
        if let Some(scratch) = &self.confined_to {
            self.holdings = self.sampler.holdings(scratch);
            self.last_sample.together_kib = self.last_sample.together_kib.max(self.holdings.total_memory_kib);
        }
        Ok(self.last_sample)
    }

    fn thread_activity(&self) -> Activity {
        let _owner = self.confined_to.as_deref().map(sandbox::act_as_owner);
        self.sampler.activity()
    }

    #[cfg(target_os = "linux")]
    fn inspect(&mut self, is_deadlocked: bool) -> Result<crate::process::Inspection> {
        self.sampler.reader().map_or(Ok(Default::default()), |reader| reader.inspect(self, is_deadlocked))
    }

    fn sandbox_excess(&self) -> Option<StopReason> {
        let folder = self.confined_to.as_ref()?;
        let (processes, threads) = match self.report {
            Some(report) => (report.processes, 0),
            None => (self.last_sample.processes, self.last_sample.threads),
        };
        if processes > MAX_PROCESSES || threads > MAX_THREADS {
            return Some(StopReason::Tasks);
        }
        let unlinked = if self.report.is_some() { 0 } else { self.holdings.unlinked_bytes };
        if scratch::is_overfull(folder, unlinked) {
            return Some(StopReason::Scratch);
        }
        let has_own_program =
            || self.holdings.runs_own_code || (self.report.is_some() && scratch::holds_program(folder));
        (!self.may_run_own_programs && has_own_program()).then_some(StopReason::OwnProgram)
    }

    fn exit_report(&self) -> Option<ExitReport> {
        self.report
    }

    fn kill(&mut self) -> Result<ExitReport> {
        self.launcher.kill()?;
        self.collect()
    }
}

/// One read that does not block. The pipe is dropped at its end.
fn read_some<'b>(pipe: &mut Option<PipeReader>, buffer: &'b mut Vec<u8>) -> &'b [u8] {
    buffer.clear();
    // Into spare capacity, as zeroing the buffer would touch pages that a short case never needs.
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
    use std::io::{Read, Write};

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
