//! A running process tree and its three pipes, none of which ever blocks.

use std::io::{self, PipeReader, PipeWriter};
use std::ops::DerefMut;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::Instant;

use super::launcher::SPAWNING;
use super::stderr::Stderr;
use super::waiter::{Channel, Source, Sources, Waiter};
use super::{Launcher, PipePair, Sampler};
use crate::base::error::{OrMachine, Result};
use crate::process::outcome::ExitReport;
use crate::process::output::Output;
use crate::process::sample::{Holdings, Sample};
use crate::process::{
    Activity, JoinedEnds, Launch, MAX_PROCESSES, MAX_THREADS, ProcessTree, StopReason, Unread, sandbox, scratch,
};

/// The most reads that empty the pipe of a dead tree. Without a bound, a process that escaped the kill could keep us
/// reading.
pub(super) const MAX_PIPE_CHUNKS: usize = 256;

pub struct NativeTree<'a> {
    launcher: Box<dyn DerefMut<Target = Launcher> + 'a>,
    sampler: Sampler,
    last_sample: Sample,
    holdings: Holdings,
    /// Its scratch folder, if it is sandboxed.
    confined_to: Option<PathBuf>,
    may_run_own_programs: bool,
    /// Its stdin and stdout.
    pub(super) pipes: PipePair,
    pub(super) stderr: Stderr,
    /// What a joined judge had not read when this tree ended.
    left_unread: Unread,
    waiter: Waiter,
    report: Option<ExitReport>,
}

impl<'a> NativeTree<'a> {
    pub fn start(launcher: impl DerefMut<Target = Launcher> + 'a, launch: Launch) -> Result<Self> {
        let _no_new_keeper = SPAWNING.read();
        let ((its_stdin, stdin), (stdout, its_stdout)) = (pipe()?, pipe()?);
        Self::start_on(launcher, launch, PipePair::new(stdin, stdout)?, (its_stdin, its_stdout))
    }

    pub fn start_joined(
        launcher: impl DerefMut<Target = Launcher> + 'a,
        launch: Launch,
        ends: JoinedEnds,
    ) -> Result<Self> {
        let mut pipes = PipePair::of_ends(None, ends.spare_stdout)?;
        (pipes.is_joined, pipes.joined_input) = (true, Some(ends.spare_stdin));
        Self::start_on(launcher, launch, pipes, (ends.stdin, ends.stdout))
    }

    fn start_on(
        mut launcher: impl DerefMut<Target = Launcher> + 'a,
        launch: Launch,
        pipes: PipePair,
        (its_stdin, its_stdout): (PipeReader, PipeWriter),
    ) -> Result<Self> {
        let (stderr, its_stderr) = pipe()?;
        let stderr = Stderr::new(stderr)?;
        let confined_to = launch.sandbox.as_ref().and(launch.directory.clone().map(Into::into));
        let may_run_own_programs = launch.role.may_run_own_programs();
        let sampler = launcher.start(launch, [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()])?;
        Ok(Self {
            launcher: Box::new(launcher),
            sampler,
            last_sample: Sample::default(),
            holdings: Holdings::default(),
            confined_to,
            may_run_own_programs,
            pipes,
            stderr,
            left_unread: Unread::default(),
            waiter: Waiter::new(),
            report: None,
        })
    }

    /// Reads once, and tells whether any bytes came.
    pub(super) fn read_stdout(&mut self) -> bool {
        let has_written = self.pipes.read();
        // What it wrote to stderr before these bytes must not be shown after them.
        if has_written && self.pipes.output.is_following_stderr() {
            self.read_stderr();
        }
        has_written
    }

    fn read_stderr(&mut self) -> bool {
        let bytes = self.stderr.read(&mut self.pipes.buffer);
        self.pipes.output.push_stderr(bytes);
        !bytes.is_empty()
    }

    /// The descriptors to poll.
    pub(super) fn interests(&self) -> impl Iterator<Item = (Channel, BorrowedFd<'_>)> {
        let stderr = self.stderr.to_poll().map(|pipe| (Channel::Stderr, pipe));
        let keeper = self.report.is_none().then(|| (Channel::Keeper, self.launcher.socket()));
        self.pipes.interests().chain(stderr).chain(keeper)
    }

    pub(super) fn serve(&mut self, channel: Channel) -> Result<()> {
        match channel {
            Channel::Input => self.pipes.write(),
            Channel::Output => _ = self.read_stdout(),
            Channel::Stderr => {
                self.read_stderr();
                if !self.pipes.output.is_following_stderr() {
                    self.stderr.pause(self.pipes.buffer.len());
                }
            }
            Channel::Keeper => _ = self.collect()?,
        }
        Ok(())
    }

    /// Takes the keeper's report, and then all that the dead tree left in its pipes.
    fn collect(&mut self) -> Result<ExitReport> {
        let report = self.launcher.exit_report()?;
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read_stdout()).for_each(drop);
        (0..MAX_PIPE_CHUNKS).take_while(|_| self.read_stderr()).for_each(drop);
        self.left_unread = self.pipes.unread_output();
        self.pipes.close();
        self.stderr.close();
        self.report = Some(report);
        Ok(report)
    }
}

fn pipe() -> Result<(PipeReader, PipeWriter)> {
    io::pipe().or_machine("cannot make a pipe")
}

impl ProcessTree for NativeTree<'_> {
    type Pipes = PipePair;

    fn send(&mut self, bytes: &[u8]) {
        self.pipes.send(bytes);
    }

    fn close_input(&mut self) {
        self.pipes.close_input();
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
        // The referee holds a write end of a joined seat's output, so that pipe never ends. Look at the seat's open
        // files instead.
        #[cfg(target_os = "linux")]
        if self.pipes.is_joined
            && self.pipes.joined_input.is_some()
            && let Some(output) = &self.pipes.reader
        {
            let _owner = self.confined_to.as_deref().map(sandbox::act_as_owner);
            return !super::os::holds_pipe(self.launcher.keeper(), output.as_fd());
        }
        self.pipes.has_closed_output()
    }

    fn join(&mut self) -> Option<JoinedEnds> {
        self.pipes.join()
    }

    fn unjoin(&mut self) {
        self.pipes.unjoin();
    }

    fn unread_output(&self) -> Unread {
        if self.report.is_some() { self.left_unread } else { self.pipes.unread_output() }
    }

    fn is_joined_input_full(&self) -> bool {
        self.pipes.is_joined_input_full()
    }

    #[cfg(target_os = "linux")]
    fn bytes_moved(&self) -> Option<crate::process::BytesMoved> {
        super::os::bytes_moved(self.launcher.keeper())
    }

    #[cfg(target_os = "linux")]
    fn context_switches(&self) -> Vec<(i32, u64)> {
        let _owner = self.confined_to.as_deref().map(sandbox::act_as_owner);
        super::os::context_switches(self.launcher.keeper())
    }

    fn wait<Other>(
        &mut self,
        others: &mut [Other],
        tree_of: impl Fn(&mut Other) -> &mut Self,
        pipes: &mut [PipePair],
        deadline: Instant,
    ) -> Result<()> {
        let mut waiter = self.waiter;
        let waited = waiter.wait(&mut Waited { first: self, others, tree_of, pipes }, deadline);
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
    fn activity_on_other_pipes(&self) -> Activity {
        self.sampler.activity_on_other_pipes()
    }

    #[cfg(target_os = "linux")]
    fn inspect(&mut self, is_deadlocked: bool) -> Result<crate::process::Inspection> {
        // What it has written to stderr so far must not be taken for its answer to the inspection.
        self.read_stderr();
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

/// The arguments of [`ProcessTree::wait`].
struct Waited<'w, 'launcher, Other, TreeOf> {
    first: &'w mut NativeTree<'launcher>,
    others: &'w mut [Other],
    tree_of: TreeOf,
    pipes: &'w mut [PipePair],
}

impl<'launcher, Other, TreeOf> Sources<'launcher> for Waited<'_, 'launcher, Other, TreeOf>
where
    TreeOf: Fn(&mut Other) -> &mut NativeTree<'launcher>,
{
    fn each<'s>(&'s mut self) -> impl Iterator<Item = Source<'s, 'launcher>>
    where
        'launcher: 's,
    {
        let trees = std::iter::once(&mut *self.first).chain(self.others.iter_mut().map(&self.tree_of));
        trees.map(Source::Tree).chain(self.pipes.iter_mut().map(Source::Pipes))
    }
}
