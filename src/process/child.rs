//! A running process tree and its three pipes. Nothing here blocks, except [`Child::end`].

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::link::ExitReport;
use super::meter::Meter;
use super::stderr::HeadAndTail;
use super::{Activity, Launch, Launcher, MAX_OUTPUT, ProcessOutcome, StopReason, os};
use crate::error::{OrMachine, Result};

const CHUNK: usize = 64 << 10;
/// No pipe holds more, so a process that escaped the kill cannot keep us reading.
const MAX_PIPE_CHUNKS: usize = 256;

pub struct Child<'a> {
    launcher: &'a mut Launcher,
    pub(super) meter: Meter,
    input: Option<PipeWriter>,
    /// What its input pipe has not taken yet.
    queue: VecDeque<u8>,
    is_input_complete: bool,
    output: Option<PipeReader>,
    /// What has been read and not yet taken.
    unheard: Vec<u8>,
    output_length: u64,
    errors: Option<PipeReader>,
    stderr: HeadAndTail,
    buffer: Vec<u8>,
    /// Whether it has been written to since it last wrote.
    pub(super) has_turn: bool,
    ending: Option<ExitReport>,
}

#[derive(Clone, Copy)]
pub(super) enum Channel {
    Input,
    Output,
    Errors,
    Keeper,
}

impl<'a> Child<'a> {
    pub fn start(launcher: &'a mut Launcher, launch: Launch) -> Result<Self> {
        let pipe = || io::pipe().or_machine("cannot make a pipe");
        let ((its_input, input), (output, its_output), (errors, its_errors)) = (pipe()?, pipe()?, pipe()?);
        for ours in [input.as_fd(), output.as_fd(), errors.as_fd()] {
            ioctl_fionbio(ours, true).or_machine("cannot set up a pipe")?;
        }
        let probe = os::Probe::new(launcher.keeper(), launcher.spent, its_input.as_fd())?;
        let confined_to = launch.sandbox.as_ref().and(launch.directory.clone().map(Into::into));
        let meter = Meter::new(probe, launch.limits, confined_to);
        launcher.start(launch, [its_input.as_fd(), its_output.as_fd(), its_errors.as_fd()])?;
        Ok(Self {
            launcher,
            meter,
            input: Some(input),
            queue: VecDeque::new(),
            is_input_complete: false,
            output: Some(output),
            unheard: Vec::new(),
            output_length: 0,
            errors: Some(errors),
            stderr: HeadAndTail::default(),
            buffer: vec![0; CHUNK],
            has_turn: false,
            ending: None,
        })
    }

    /// Queues bytes for its stdin, and writes as many as fit.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.input.is_some() && !bytes.is_empty() {
            let was_blocked = !self.queue.is_empty();
            self.queue.extend(bytes);
            if !was_blocked {
                self.write_input();
            }
        }
    }

    /// Closes its stdin once the queue is written.
    pub fn close_input(&mut self) {
        self.is_input_complete = true;
        self.input.take_if(|_| self.queue.is_empty());
    }

    fn write_input(&mut self) {
        while let (Some(input), false) = (&mut self.input, self.queue.is_empty()) {
            match input.write(self.queue.as_slices().0) {
                Ok(length) => drop(self.queue.drain(..length)),
                Err(error) if is_transient(&error) => return,
                // It has closed its stdin, which is its right.
                Err(_) => (self.input, self.queue) = (None, VecDeque::new()),
            }
            self.has_turn = true;
        }
        self.input.take_if(|_| self.is_input_complete);
    }

    /// Reads its stdout once, and tells whether anything came.
    pub(super) fn read_output(&mut self) -> bool {
        let bytes = read_some(&mut self.output, &mut self.buffer);
        let allowed = MAX_OUTPUT.saturating_sub(self.output_length).min(bytes.len() as u64);
        self.unheard.extend_from_slice(&bytes[..allowed as usize]);
        self.output_length += bytes.len() as u64;
        self.has_turn &= bytes.is_empty();
        !bytes.is_empty()
    }

    fn read_errors(&mut self) -> bool {
        let bytes = read_some(&mut self.errors, &mut self.buffer);
        self.stderr.push(bytes);
        !bytes.is_empty()
    }

    /// Replaces `bytes` with what it has written since the last call, up to the output limit.
    pub fn take_output(&mut self, bytes: &mut Vec<u8>) {
        bytes.clear();
        std::mem::swap(&mut self.unheard, bytes);
    }

    pub(super) fn interests(&self) -> impl Iterator<Item = (Channel, BorrowedFd<'_>, PollFlags)> {
        let input = self.input.as_ref().filter(|_| !self.queue.is_empty());
        let interests = [
            input.map(|pipe| (Channel::Input, pipe.as_fd(), PollFlags::OUT)),
            self.output.as_ref().map(|pipe| (Channel::Output, pipe.as_fd(), PollFlags::IN)),
            self.errors.as_ref().map(|pipe| (Channel::Errors, pipe.as_fd(), PollFlags::IN)),
            self.ending.is_none().then(|| (Channel::Keeper, self.launcher.socket(), PollFlags::IN)),
        ];
        interests.into_iter().flatten()
    }

    pub(super) fn serve(&mut self, channel: Channel) -> Result<()> {
        match channel {
            Channel::Input => self.write_input(),
            Channel::Output => _ = self.read_output(),
            Channel::Errors => _ = self.read_errors(),
            Channel::Keeper => _ = self.collect()?,
        }
        Ok(())
    }

    /// Takes the keeper's report, and then all that the dead tree left in its pipes.
    fn collect(&mut self) -> Result<ExitReport> {
        let ending = self.launcher.ending()?;
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read_output()).for_each(drop);
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read_errors()).for_each(drop);
        (self.input, self.output, self.errors, self.ending) = (None, None, None, Some(ending));
        Ok(ending)
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub fn has_closed_output(&self) -> bool {
        self.output.is_none()
    }

    /// Time that does not count against its wall limit.
    pub fn discount(&mut self, time: Duration) {
        self.meter.discounted += time;
    }

    pub fn clock(&self) -> Duration {
        self.meter.clock()
    }

    pub fn cpu(&self) -> Duration {
        self.meter.cpu()
    }

    /// Names a limit that it is over, or a deadlock. It looks at the tree only when a sample is due.
    pub fn check(&mut self) -> Option<StopReason> {
        if self.output_length > MAX_OUTPUT {
            return Some(StopReason::Output);
        }
        if self.has_ended() || Instant::now() < self.meter.next_sample {
            return None;
        }
        if let Some(stop) = self.meter.sample() {
            return Some(stop);
        }
        if self.clock() > self.meter.limits.wall {
            return match self.activity() {
                _ if self.meter.is_computing() => Some(StopReason::WallComputing),
                Activity::Listening | Activity::Stuck => Some(StopReason::WallWaitingForInput),
                Activity::Running | Activity::Asleep => {
                    (!self.meter.may_be_starved()).then_some(StopReason::WallSleeping)
                }
            };
        }
        (self.activity() == Activity::Stuck).then_some(StopReason::Deadlock)
    }

    pub fn activity(&self) -> Activity {
        let (Some(input), true) = (&self.input, self.queue.is_empty()) else { return Activity::Asleep };
        // The order matters: first nothing is on its way in, then no thread runs, then nothing has come out.
        if !os::is_drained(input.as_fd()) {
            return Activity::Asleep;
        }
        let activity = self.meter.probe.activity();
        let has_spoken = !self.unheard.is_empty() || self.output.as_ref().is_some_and(has_news);
        if has_spoken { Activity::Running } else { activity }
    }

    /// Kills what is left of the tree, for the reason given. Its last output can still be taken.
    pub fn end(&mut self, stop: Option<StopReason>) -> Result<ProcessOutcome> {
        let ending = match self.ending {
            Some(ending) => ending,
            None => {
                if stop == Some(StopReason::Rejected) {
                    self.meter.sample();
                }
                self.launcher.kill()?;
                self.collect()?
            }
        };
        let stop = stop.or((self.output_length > MAX_OUTPUT).then_some(StopReason::Output));
        Ok(self.meter.outcome(stop, ending))
    }

    pub fn stderr(&self) -> Vec<String> {
        self.stderr.lines()
    }
}

/// One read that does not block. The pipe is dropped at its end.
fn read_some<'b>(pipe: &mut Option<PipeReader>, buffer: &'b mut [u8]) -> &'b [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(length @ 1..)) => return &buffer[..length],
        Some(Err(error)) if is_transient(&error) => {}
        _ => *pipe = None,
    }
    &[]
}

/// Whether a read would give bytes or the end of the pipe. Either may be what the other side is waiting for.
fn has_news(pipe: &PipeReader) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&Timespec::default())) != Ok(0)
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
