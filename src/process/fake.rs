//! A process tree that follows a script, on a clock that moves only when the referee waits or a test moves it.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::outcome::ExitReport;
use super::output::Output;
use super::sample::Sample;
use super::{Activity, Exit, ProcessTree, StopReason, Usage};
use crate::base::error::Result;

const MILLISECOND: Duration = Duration::from_millis(1);
const PIPE_LINES: usize = 1000;

/// What a fake does next. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Write(&'static str),
    CloseOutput,
    /// Blocks until a line comes or its stdin is closed.
    ReadLine,
    Compute(u32),
    Sleep(u32),
    /// Waits for a core, of which the system keeps no record.
    Starve(u32),
    /// Takes this many KiB.
    Allocate(u64),
    Exit(Exit),
    /// Stops the referee for this long, while the fakes go on.
    SuspendReferee(u32),
    /// Computes until the referee decides to kill it. The remaining steps come just before the kill.
    ComputeUntilKill,
    /// Sleeps until the referee has seen that it has read all its input. The steps up to the next that takes time then
    /// come just before the referee looks at its threads.
    SleepUntilInspected,
}

/// Shared by the fakes of one test.
#[derive(Clone)]
pub struct Clock(Rc<Cell<Instant>>);

impl Clock {
    pub fn new() -> Self {
        Self(Rc::new(Cell::new(Instant::now())))
    }

    pub fn now(&self) -> Instant {
        self.0.get()
    }

    pub fn advance(&self, milliseconds: u32) {
        self.0.set(self.now() + MILLISECOND * milliseconds);
    }
}

/// The program's side of the pipes.
#[derive(Default)]
struct FakeProgram {
    steps: VecDeque<Step>,
    unread_lines: usize,
    is_input_closed: bool,
    /// Written, and not yet read by the referee.
    pipe: Vec<u8>,
    is_output_closed: bool,
    usage: Usage,
    exit: Option<Exit>,
}

impl FakeProgram {
    /// Does the steps that take no time, up to the next that does.
    fn run_instant_steps(&mut self, clock: &Clock) {
        while let (Some(&step), None) = (self.steps.front(), self.exit) {
            match step {
                Step::Write(text) => self.pipe.extend(text.bytes()),
                Step::CloseOutput => self.is_output_closed = true,
                Step::ReadLine if self.unread_lines > 0 => self.unread_lines -= 1,
                Step::ReadLine if self.is_input_closed => {}
                Step::Allocate(kib) => self.usage.memory_kib += kib,
                Step::Exit(exit) => self.exit = Some(exit),
                Step::SuspendReferee(time) => clock.advance(time),
                Step::Compute(0) | Step::Sleep(0) | Step::Starve(0) => {}
                _ => return,
            }
            self.steps.pop_front();
        }
    }

    /// Lives until `age`, a millisecond at a time.
    fn run_until(&mut self, age: Duration, clock: &Clock) {
        self.run_instant_steps(clock);
        while self.usage.wall < age && self.exit.is_none() {
            self.usage.wall += MILLISECOND;
            if let Some(Step::Compute(_) | Step::ComputeUntilKill) = self.steps.front() {
                self.usage.cpu += MILLISECOND;
            }
            if let Some(Step::Compute(left) | Step::Sleep(left) | Step::Starve(left)) = self.steps.front_mut() {
                *left -= 1;
            }
            self.run_instant_steps(clock);
        }
    }

    /// Ends the current step, if it is this one.
    fn skip(&mut self, step: Step) {
        if self.steps.front() == Some(&step) {
            self.steps.pop_front();
        }
    }

    fn activity(&self) -> Activity {
        match self.steps.front() {
            Some(Step::Compute(_) | Step::ComputeUntilKill | Step::Starve(_)) => Activity::Running,
            Some(Step::ReadLine) => Activity::BlockedOnInput,
            _ => Activity::Sleeping,
        }
    }
}

/// It sleeps for ever after its last step.
pub struct FakeTree {
    clock: Clock,
    started: Instant,
    program: RefCell<FakeProgram>,
    output: Output,
    has_read_end_of_output: bool,
    report: Option<ExitReport>,
}

impl FakeTree {
    pub fn new(clock: &Clock, steps: &[Step]) -> Self {
        let usage = Usage { memory_kib: 1, ..Usage::default() };
        let program = FakeProgram { steps: steps.iter().copied().collect(), usage, ..FakeProgram::default() }.into();
        Self {
            clock: clock.clone(),
            started: clock.now(),
            program,
            output: Output::default(),
            has_read_end_of_output: false,
            report: None,
        }
    }

    /// The program, brought up to the present.
    fn program(&self) -> RefMut<'_, FakeProgram> {
        let mut program = self.program.borrow_mut();
        program.run_until(self.now() - self.started, &self.clock);
        program
    }

    /// Reads the pipe and notices an exit. Tells whether there was anything.
    fn poll(&mut self) -> bool {
        let mut program = self.program();
        let written = std::mem::take(&mut program.pipe);
        let report =
            program.exit.map(|exit| ExitReport { exit, usage: program.usage, processes: 1, was_suspended: false });
        let is_closed = program.is_output_closed || report.is_some();
        drop(program);
        let was_closed = std::mem::replace(&mut self.has_read_end_of_output, is_closed);
        self.output.push_stdout(&written);
        let was_running = std::mem::replace(&mut self.report, report).is_none();
        !written.is_empty() || was_closed != is_closed || (was_running && report.is_some())
    }
}

impl ProcessTree for FakeTree {
    type Pipes = ();

    fn now(&self) -> Instant {
        self.clock.now()
    }

    fn send(&mut self, bytes: &[u8]) {
        self.program().unread_lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
    }

    fn close_input(&mut self) {
        self.program().is_input_closed = true;
    }

    fn has_read_all_input(&self) -> bool {
        let program = self.program();
        program.unread_lines == 0 && !program.is_input_closed
    }

    fn is_input_full(&self) -> bool {
        self.program().unread_lines > PIPE_LINES
    }

    fn output(&self) -> &Output {
        &self.output
    }

    fn output_mut(&mut self) -> &mut Output {
        &mut self.output
    }

    fn is_output_ready(&self) -> bool {
        let program = self.program();
        !program.pipe.is_empty() || program.is_output_closed != self.has_read_end_of_output
    }

    fn has_closed_output(&self) -> bool {
        self.has_read_end_of_output
    }

    fn wait<Other>(
        &mut self,
        others: &mut [Other],
        tree_of: impl Fn(&mut Other) -> &mut Self,
        _pipes: &mut [()],
        deadline: Instant,
    ) -> Result<()> {
        while !others.iter_mut().fold(self.poll(), |has_happened, other| has_happened | tree_of(other).poll())
            && self.now() < deadline
        {
            self.clock.advance(1);
        }
        Ok(())
    }

    fn sample(&mut self, _known_peak_kib: u64) -> Result<Sample> {
        let Usage { cpu, memory_kib, .. } = self.program().usage;
        let is_runnable = self.program().activity() == Activity::Running;
        Ok(Sample { cpu, single_peak_kib: memory_kib, is_runnable, processes: 1, threads: 1, ..Sample::default() })
    }

    fn thread_activity(&self) -> Activity {
        self.program().skip(Step::SleepUntilInspected);
        self.program().activity()
    }

    fn sandbox_excess(&self) -> Option<StopReason> {
        None
    }

    fn exit_report(&self) -> Option<ExitReport> {
        self.report
    }

    fn kill(&mut self) -> Result<ExitReport> {
        self.program().skip(Step::ComputeUntilKill);
        self.program().exit.get_or_insert(Exit::Killed);
        self.poll();
        Ok(self.report.expect("it has exited"))
    }
}
