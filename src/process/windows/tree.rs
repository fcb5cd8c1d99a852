//! A running process tree and its three pipes, none of which ever blocks.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;

use super::pipe::Pipe;
use super::{Launcher, Sampler, wait_for_any};
use crate::base::error::{OrMachine, Result};
use crate::process::outcome::ExitReport;
use crate::process::output::Output;
use crate::process::sample::Sample;
use crate::process::{Activity, Launch, ProcessTree, StopReason};

/// The pipes of a dead tree end at once, unless it has handed them to a process outside its job.
const TIME_TO_DRAIN: Duration = Duration::from_secs(2);

pub struct NativeTree<'a> {
    launcher: &'a mut Launcher,
    sampler: Sampler,
    stdin: Option<Pipe>,
    /// What the pipe to its stdin has not taken yet.
    queue: VecDeque<u8>,
    is_input_complete: bool,
    stdout: Option<Pipe>,
    stderr: Option<Pipe>,
    output: Output,
    report: Option<ExitReport>,
}

impl<'a> NativeTree<'a> {
    pub fn start(launcher: &'a mut Launcher, launch: Launch) -> Result<Self> {
        let (stdin, its_stdin) = Pipe::to_child().or_machine("cannot make a pipe")?;
        let (stdout, its_stdout) = Pipe::from_child().or_machine("cannot make a pipe")?;
        let (stderr, its_stderr) = Pipe::from_child().or_machine("cannot make a pipe")?;
        let sampler = launcher.start(&launch, [its_stdin, its_stdout, its_stderr].map(Into::into))?;
        Ok(Self {
            launcher,
            sampler,
            stdin: Some(stdin),
            queue: VecDeque::new(),
            is_input_complete: false,
            stdout: Some(stdout),
            stderr: Some(stderr),
            output: Output::default(),
            report: None,
        })
    }

    fn write_stdin(&mut self) {
        while let Some(stdin) = &mut self.stdin {
            match stdin.write(self.queue.as_slices().0) {
                Ok(None) => return,
                Ok(Some(0)) => break,
                Ok(Some(length)) => drop(self.queue.drain(..length)),
                // It has closed its stdin, which is allowed.
                Err(_) => (self.stdin, self.queue) = (None, VecDeque::new()),
            }
            self.sampler.note_traffic();
        }
        if self.stdin.take_if(|_| self.is_input_complete).is_some() {
            self.sampler.note_traffic();
        }
    }

    /// Reads stdout and stderr once each, and tells whether bytes or the end of a pipe came.
    fn read_output(&mut self) -> bool {
        let has_written = read_some(&mut self.stdout, |bytes| self.output.push_stdout(bytes));
        if has_written {
            self.sampler.note_traffic();
        }
        has_written | read_some(&mut self.stderr, |bytes| self.output.push_stderr(bytes))
    }

    /// Does what can be done without waiting, and tells whether anything has happened.
    fn serve(&mut self) -> Result<bool> {
        let was_input_full = self.is_input_full();
        if was_input_full {
            self.write_stdin();
        }
        let has_output = self.read_output();
        let has_ended = self.report.is_none() && self.launcher.ends_within(Duration::ZERO)?;
        if has_ended {
            self.kill()?;
        }
        Ok(has_output || has_ended || was_input_full != self.is_input_full())
    }

    fn events(&self) -> impl Iterator<Item = HANDLE> {
        let pipes = [&self.stdin, &self.stdout, &self.stderr].into_iter().flatten();
        pipes.filter_map(Pipe::event).chain(self.launcher.leader())
    }
}

impl ProcessTree for NativeTree<'_> {
    fn send(&mut self, bytes: &[u8]) {
        if self.stdin.is_some() && !bytes.is_empty() {
            self.queue.extend(bytes);
            self.write_stdin();
        }
    }

    fn close_input(&mut self) {
        self.is_input_complete = true;
        self.write_stdin();
    }

    /// Our end does not tell what is still in the pipe. No deadlock is ever declared, so nothing certain rests on this.
    fn has_read_all_input(&self) -> bool {
        self.stdin.is_some() && !self.is_input_full()
    }

    fn is_input_full(&self) -> bool {
        self.stdin.as_ref().and_then(Pipe::event).is_some()
    }

    fn output(&self) -> &Output {
        &self.output
    }

    fn output_mut(&mut self) -> &mut Output {
        &mut self.output
    }

    fn is_output_ready(&self) -> bool {
        let read = self.stdout.as_ref().and_then(Pipe::event);
        read.is_some_and(|read| wait_for_any(&[read], Duration::ZERO).unwrap_or(true))
    }

    fn has_closed_output(&self) -> bool {
        self.stdout.is_none()
    }

    fn wait(&mut self, other: Option<&mut Self>, deadline: Instant) -> Result<()> {
        let mut trees: Vec<_> = [Some(self), other].into_iter().flatten().collect();
        loop {
            let mut has_happened = false;
            for tree in &mut trees {
                has_happened |= tree.serve()?;
            }
            let events: Vec<_> = trees.iter().flat_map(|tree| tree.events()).collect();
            let time = deadline.saturating_duration_since(Instant::now());
            if has_happened || events.is_empty() || time.is_zero() {
                return Ok(());
            }
            wait_for_any(&events, time).or_machine("cannot wait for the contestant")?;
        }
    }

    fn sample(&mut self, known_peak_kib: u64) -> Result<Sample> {
        self.sampler.sample(known_peak_kib)
    }

    fn thread_activity(&self) -> Activity {
        self.sampler.activity()
    }

    fn sandbox_excess(&self) -> Option<StopReason> {
        None
    }

    fn exit_report(&self) -> Option<ExitReport> {
        self.report
    }

    fn kill(&mut self) -> Result<ExitReport> {
        let report = self.launcher.exit_report()?;
        self.stdin = None;
        let deadline = Instant::now() + TIME_TO_DRAIN;
        while (self.stdout.is_some() || self.stderr.is_some()) && Instant::now() < deadline {
            if !self.read_output() {
                let (events, time) =
                    (Vec::from_iter(self.events()), deadline.saturating_duration_since(Instant::now()));
                wait_for_any(&events, time).or_machine("cannot wait for the contestant")?;
            }
        }
        (self.stdout, self.stderr, self.report) = (None, None, Some(report));
        Ok(report)
    }
}

/// After an error or Ctrl-C, the tree must be gone before its scratch folder can be removed.
impl Drop for NativeTree<'_> {
    fn drop(&mut self) {
        if self.launcher.leader().is_some() {
            let _ = self.launcher.exit_report();
        }
    }
}

/// Tells whether bytes or the end of the pipe came. The pipe is dropped at its end.
fn read_some(pipe: &mut Option<Pipe>, take: impl FnOnce(&[u8])) -> bool {
    match pipe.as_mut().map(Pipe::read) {
        None | Some(Ok(None)) => return false,
        Some(Ok(Some(bytes))) => take(bytes),
        Some(Err(_)) => *pipe = None,
    }
    true
}
