//! A process tree that is held to its limits. Nothing here depends on the system.

use std::ops::DerefMut;
use std::path::Path;
use std::time::Duration;

use super::disk::{DiskRoom, DiskWatch};
use super::meter::{Meter, SAMPLE_INTERVAL};
use super::{
    Activity, BytesMoved, Inspection, JoinedEnds, Launch, Launcher, Limits, NativeTree, ProcessOutcome, ProcessTree,
    Role, StopReason, Unread, check_interrupt,
};
use crate::base::error::Result;

pub struct Child<Tree> {
    tree: Tree,
    meter: Meter,
    /// What it was doing at the last sample.
    activity: Activity,
    disk: Option<DiskWatch>,
    /// Memory up to this much need not be measured exactly, which is slow for several processes.
    ignored_memory_kib: u64,
}

impl<'a> Child<NativeTree<'a>> {
    pub fn start(launcher: impl DerefMut<Target = Launcher> + 'a, launch: Launch) -> Result<Self> {
        Self::start_on(launcher, launch, None)
    }

    /// With `ends`, it talks to its judge directly. Otherwise it gets new pipes, which end at the referee.
    pub fn start_on(
        launcher: impl DerefMut<Target = Launcher> + 'a,
        launch: Launch,
        ends: Option<JoinedEnds>,
    ) -> Result<Self> {
        let limits = launch.limits;
        // A judge's memory is never shown, so all that matters is whether it is over its limit.
        let ignored_memory_kib = if matches!(launch.role, Role::Judge) { limits.memory_kib } else { 0 };
        let tree = match ends {
            #[cfg(unix)]
            Some(ends) => NativeTree::start_joined(launcher, launch, ends)?,
            _ => NativeTree::start(launcher, launch)?,
        };
        Ok(Self { ignored_memory_kib, ..Self::new(tree, limits) })
    }
}

impl<Tree: ProcessTree> Child<Tree> {
    pub fn new(tree: Tree, limits: Limits) -> Self {
        let meter = Meter::new(limits, SAMPLE_INTERVAL, tree.now());
        Self { meter, tree, activity: Activity::Running, disk: None, ignored_memory_kib: 0 }
    }

    pub fn sample_every(&mut self, interval: Duration) {
        self.meter.set_interval(interval, self.tree.now());
    }

    /// From now on, every sample also looks whether the disk under its scratch folder is full.
    pub fn watch_disk(&mut self, scratch: &Path) {
        self.disk = Some(DiskWatch::new(scratch));
    }

    /// How much room it had for its files. Call it after [`Self::end`].
    pub fn disk_room(&self, has_failed: bool) -> DiskRoom {
        self.disk.as_ref().map_or(DiskRoom::Enough, |disk| disk.room(has_failed))
    }

    /// Whether it has ended, and was stopped for a while before that because the referee was suspended.
    pub fn was_suspended(&self) -> bool {
        self.tree.exit_report().is_some_and(|report| report.was_suspended)
    }

    /// Queues bytes for its stdin, and never blocks.
    pub fn send(&mut self, bytes: &[u8]) {
        self.tree.send(bytes);
    }

    /// Closes its stdin once the queue is written.
    pub fn close_input(&mut self) {
        self.tree.close_input();
    }

    /// Replaces `bytes` with what it has written since the last call, up to the output limit.
    pub fn take_output(&mut self, bytes: &mut Vec<u8>) {
        self.tree.output_mut().take_stdout(bytes);
    }

    /// Raises its output limit to this many bytes. Call it before any output is read.
    pub fn allow_output(&mut self, bytes: u64) {
        self.tree.output_mut().allow(bytes);
    }

    /// From now on, all of its stderr is kept until it is taken.
    pub fn follow_stderr(&mut self) {
        self.tree.output_mut().follow_stderr();
    }

    pub fn take_stderr(&mut self) -> Vec<u8> {
        self.tree.output_mut().take_stderr()
    }

    /// The start and the end of what it has written to stderr.
    pub fn stderr(&self) -> &[u8] {
        self.tree.output().stderr()
    }

    /// Keeps at least this many bytes of the end of its stderr. Call it before any output is read.
    pub fn keep_stderr(&mut self, bytes: usize) {
        self.tree.output_mut().keep_stderr(bytes);
    }

    /// Where the end starts in [`Self::stderr`], if the middle was dropped.
    pub fn stderr_cut(&self) -> Option<usize> {
        self.tree.output().stderr_cut()
    }

    pub fn has_ended(&self) -> bool {
        self.tree.exit_report().is_some()
    }

    /// Whether it has left more unread than its pipe holds.
    pub fn is_input_full(&self) -> bool {
        self.tree.is_input_full()
    }

    pub fn has_closed_output(&self) -> bool {
        self.tree.has_closed_output()
    }

    /// See [`ProcessTree::join`].
    pub fn join(&mut self) -> Option<JoinedEnds> {
        self.tree.join()
    }

    /// See [`ProcessTree::unjoin`].
    pub fn unjoin(&mut self) {
        self.tree.unjoin();
    }

    /// See [`ProcessTree::unread_output`].
    pub fn unread_output(&self) -> Unread {
        self.tree.unread_output()
    }

    /// See [`ProcessTree::is_joined_input_full`].
    pub fn is_joined_input_full(&self) -> bool {
        self.tree.is_joined_input_full()
    }

    pub fn bytes_moved(&self) -> Option<BytesMoved> {
        self.tree.bytes_moved()
    }

    /// See [`ProcessTree::context_switches`].
    pub fn context_switches(&self) -> Vec<(i32, u64)> {
        self.tree.context_switches()
    }

    /// Moves bytes to and from this child, the others and `pipes`. Returns when something has happened, or when a
    /// sample of one of the children is due.
    pub fn wait_with(&mut self, others: &mut [impl AsMut<Self>], pipes: &mut [Tree::Pipes]) -> Result<()> {
        check_interrupt()?;
        let children = others.iter_mut().map(|other| &*other.as_mut()).chain([&*self]);
        let next_sample = children.filter(|child| !child.has_ended()).map(|child| child.meter.next_sample()).min();
        let deadline = next_sample.unwrap_or_else(|| self.tree.now());
        self.tree.wait(others, |other| &mut other.as_mut().tree, pipes, deadline)
    }

    /// Like [`Self::wait_with`], for this child only.
    pub fn wait(&mut self) -> Result<()> {
        self.wait_with(&mut [] as &mut [Box<Self>], &mut [])
    }

    /// The time since its start, less what was discounted.
    pub fn elapsed(&mut self) -> Duration {
        self.meter.advance(self.tree.now())
    }

    /// Takes time that was not its own off [`Self::elapsed`].
    pub fn discount(&mut self, time: Duration) {
        self.meter.discount(time);
    }

    /// The time that counts against its wall limit: [`Self::elapsed`], less its waits for a core.
    pub fn wall_time(&self) -> Duration {
        self.meter.wall_time()
    }

    pub fn limits(&self) -> Limits {
        self.meter.limits
    }

    /// What it was doing at the last sample.
    pub fn last_activity(&self) -> Activity {
        self.activity
    }

    /// Whether it was waiting for input at the last sample.
    pub fn was_waiting_for_input(&self) -> bool {
        matches!(self.activity, Activity::WaitingForInput | Activity::BlockedOnInput)
    }

    /// Names a limit that it is over, or a deadlock. It looks at the processes only when a sample is due.
    pub fn check(&mut self) -> Result<Option<StopReason>> {
        if !self.is_sample_due() {
            return Ok(self.output_excess());
        }
        if let Some(excess) = self.check_usage()? {
            return Ok(Some(excess));
        }
        self.activity = self.activity();
        if self.wall_time() > self.meter.limits.wall {
            return Ok(self.reason_at_wall_limit());
        }
        Ok((self.activity == Activity::BlockedOnInput).then_some(StopReason::Deadlock))
    }

    /// Like [`Self::check`], but leaves out the wall limit and deadlocks, which cost the most to look for.
    pub fn check_usage(&mut self) -> Result<Option<StopReason>> {
        match self.output_excess() {
            None if self.is_sample_due() => self.sample(),
            excess => Ok(excess),
        }
    }

    fn is_sample_due(&self) -> bool {
        !self.has_ended() && self.tree.now() >= self.meter.next_sample()
    }

    fn output_excess(&self) -> Option<StopReason> {
        self.tree.output().is_over_limit().then_some(StopReason::Output)
    }

    fn sample(&mut self) -> Result<Option<StopReason>> {
        let began = self.tree.now();
        // Check the disk before sampling. If the solver has filled it, the sample then includes the files that did so.
        let flood = self.check_disk();
        let sample = self.tree.sample(self.meter.memory_kib().max(self.ignored_memory_kib))?;
        let excess = self.meter.record(sample, began).or(flood).or_else(|| self.tree.sandbox_excess());
        self.meter.schedule(began, self.tree.now());
        Ok(excess)
    }

    fn check_disk(&mut self) -> Option<StopReason> {
        self.disk.as_mut()?.check()
    }

    fn reason_at_wall_limit(&self) -> Option<StopReason> {
        if self.meter.is_computing() {
            return Some(StopReason::WallComputing);
        }
        if self.was_waiting_for_input() {
            return Some(StopReason::WallWaitingForInput);
        }
        // The system may record a wait for a core only when that wait is over. A tree that is runnable may be in such a
        // wait, so it is not stopped as idle yet.
        // It may also have looked runnable only for a moment, and be waiting for input after all.
        let activity = self.tree.thread_activity();
        if matches!(activity, Activity::WaitingForInput | Activity::BlockedOnInput) && self.tree.has_read_all_input() {
            return Some(StopReason::WallWaitingForInput);
        }
        let may_be_starved = self.meter.may_wait_for_core() && activity == Activity::Running;
        (!may_be_starved).then_some(StopReason::WallSleeping)
    }

    pub fn activity(&self) -> Activity {
        // The checks must come in this order: all input has been read, no thread runs, and no output has come. In
        // another order, the child could read a line or write a reply between two checks, and look blocked although it
        // is not.
        if !self.tree.has_read_all_input() {
            // Its stdin is closed or holds unread bytes, so it is not waiting for input. It is reported as sleeping,
            // whatever its threads are doing.
            return Activity::Sleeping;
        }
        let activity = self.tree.thread_activity();
        let has_written = self.tree.output().has_untaken_stdout() || self.tree.is_output_ready();
        if has_written { Activity::Running } else { activity }
    }

    /// What it is doing, if it is a judge that reaches its seats through other pipes than its stdin and stdout.
    pub fn activity_on_other_pipes(&self) -> Activity {
        self.tree.activity_on_other_pipes()
    }

    /// What can be learned from a child that is about to be ended for this reason.
    pub fn inspect(&mut self, stop: Option<StopReason>) -> Result<Inspection> {
        match stop {
            Some(StopReason::Deadlock) => self.tree.inspect(true),
            Some(StopReason::WallWaitingForInput | StopReason::WallSleeping) => self.tree.inspect(false),
            _ => Ok(Inspection::default()),
        }
    }

    /// Kills what is left of the tree, for the reason given. Its last output can still be taken.
    pub fn end(&mut self, stop: Option<StopReason>) -> Result<ProcessOutcome> {
        self.meter.advance(self.tree.now());
        let report = match self.tree.exit_report() {
            Some(report) => report,
            None => {
                // Blame needs the memory at the moment of a rejection.
                if stop == Some(StopReason::Rejected) {
                    self.sample()?;
                }
                self.tree.kill()?
            }
        };
        let flood = self.check_disk();
        // A solver that has filled the disk is over its limit, whatever went wrong for it after that.
        let stop = flood.or(stop);
        Ok(ProcessOutcome {
            stop: stop.or(self.output_excess()).or_else(|| self.tree.sandbox_excess()),
            exit: report.exit,
            usage: self.meter.final_usage(report.usage),
            sampled_memory_kib: self.meter.memory_kib(),
        })
    }
}
