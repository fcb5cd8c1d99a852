//! A running process tree and its three pipes, none of which ever blocks.

use std::ops::DerefMut;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;

use super::pipe::Pipe;
use super::pipes::{PipePair, read_some};
use super::{Launcher, Sampler, wait_for_any};
use crate::base::error::{OrMachine, Result};
use crate::process::outcome::ExitReport;
use crate::process::output::Output;
use crate::process::sample::Sample;
use crate::process::{Activity, Launch, ProcessTree, StopReason};

/// The pipes of a dead tree end at once, unless it has handed them to a process outside its job.
const TIME_TO_DRAIN: Duration = Duration::from_secs(2);
/// Windows waits for at most this many handles at once. If there are more, we look at all of them every millisecond.
const MAX_EVENTS: usize = 64;

pub struct NativeTree<'a> {
    launcher: Box<dyn DerefMut<Target = Launcher> + 'a>,
    sampler: Sampler,
    /// Its stdin and stdout.
    pipes: PipePair,
    stderr: Option<Pipe>,
    report: Option<ExitReport>,
}

impl<'a> NativeTree<'a> {
    pub fn start(mut launcher: impl DerefMut<Target = Launcher> + 'a, launch: Launch) -> Result<Self> {
        let (stdin, its_stdin) = Pipe::to_child().or_machine("cannot make a pipe")?;
        let (stdout, its_stdout) = Pipe::from_child().or_machine("cannot make a pipe")?;
        let (stderr, its_stderr) = Pipe::from_child().or_machine("cannot make a pipe")?;
        let sampler = launcher.start(&launch, [its_stdin, its_stdout, its_stderr].map(Into::into))?;
        Ok(Self {
            launcher: Box::new(launcher),
            sampler,
            pipes: PipePair::new(stdin, stdout),
            stderr: Some(stderr),
            report: None,
        })
    }

    /// Tells the sampler if bytes have moved since the last call.
    fn note_traffic(&mut self) {
        if std::mem::take(&mut self.pipes.has_had_traffic) {
            self.sampler.note_traffic();
        }
    }

    /// Serves each of its three pipes once, and tells whether anything has happened.
    fn serve_pipes(&mut self) -> bool {
        let has_happened = self.pipes.serve();
        self.note_traffic();
        has_happened | read_some(&mut self.stderr, |bytes| self.pipes.output.push_stderr(bytes))
    }

    /// Does what can be done without waiting, and tells whether anything has happened.
    fn serve(&mut self) -> Result<bool> {
        let has_happened = self.serve_pipes();
        let has_ended = self.report.is_none() && self.launcher.ends_within(Duration::ZERO)?;
        if has_ended {
            self.kill()?;
        }
        Ok(has_happened || has_ended)
    }

    fn events(&self) -> impl Iterator<Item = HANDLE> {
        self.pipes.events().chain(self.stderr.as_ref().and_then(Pipe::event)).chain(self.launcher.leader())
    }
}

impl ProcessTree for NativeTree<'_> {
    type Pipes = PipePair;

    fn send(&mut self, bytes: &[u8]) {
        self.pipes.send(bytes);
        self.note_traffic();
    }

    fn close_input(&mut self) {
        self.pipes.close_input();
        self.note_traffic();
    }

    fn has_read_all_input(&self) -> bool {
        self.pipes.has_read_all_input()
    }

    fn is_input_full(&self) -> bool {
        self.pipes.is_input_full()
    }

    fn output(&self) -> &Output {
        &self.pipes.output
    }

    fn output_mut(&mut self) -> &mut Output {
        &mut self.pipes.output
    }

    fn is_output_ready(&self) -> bool {
        self.pipes.is_output_ready()
    }

    fn has_closed_output(&self) -> bool {
        self.pipes.has_closed_output()
    }

    fn wait<Other>(
        &mut self,
        others: &mut [Other],
        tree_of: impl Fn(&mut Other) -> &mut Self,
        pipes: &mut [PipePair],
        deadline: Instant,
    ) -> Result<()> {
        let mut events = Vec::new();
        loop {
            let mut has_happened = false;
            events.clear();
            for tree in std::iter::once(&mut *self).chain(others.iter_mut().map(&tree_of)) {
                has_happened |= tree.serve()?;
                events.extend(tree.events());
            }
            for pair in pipes.iter_mut() {
                has_happened |= pair.serve();
                events.extend(pair.events());
                // These pipes lead to this tree, which is a judge.
                self.pipes.has_had_traffic |= std::mem::take(&mut pair.has_had_traffic);
                self.note_traffic();
            }
            let mut time = deadline.saturating_duration_since(Instant::now());
            if has_happened || events.is_empty() || time.is_zero() {
                return Ok(());
            }
            if events.len() > MAX_EVENTS {
                events.truncate(MAX_EVENTS);
                time = time.min(Duration::from_millis(1));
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
        // Taking the report is what kills the processes that are left.
        let report = self.launcher.exit_report()?;
        self.pipes.writer = None;
        let deadline = Instant::now() + TIME_TO_DRAIN;
        while (!self.has_closed_output() || self.stderr.is_some()) && Instant::now() < deadline {
            if !self.serve_pipes() {
                let (events, time) =
                    (Vec::from_iter(self.events()), deadline.saturating_duration_since(Instant::now()));
                wait_for_any(&events, time).or_machine("cannot wait for the contestant")?;
            }
        }
        (self.pipes.reader, self.stderr, self.report) = (None, None, Some(report));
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
