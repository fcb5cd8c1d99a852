//! One process tree of the contestant: its part in the play loop, and what is known of it once it is gone.

use super::blame::{self, SeatEnd, Violation};
use super::crash_reports::{self, Diagnosis};
use super::joined::Watch;
use super::judge_side::JudgeSide;
use super::machine::Evidence;
use super::reply_timer::ReplyTimer;
use super::stream_files::Stream;
use super::waiting::Waiting;
use super::{Dialogue, ProcessReport, State, faults};
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::process::sandbox::denial_hint;
use crate::process::{
    Child, Exit, Limits, ProcessOutcome, ProcessTree, SAMPLE_INTERVAL, StopReason, hard_limits, is_kill_from_outside,
};

pub struct Seat<Tree> {
    number: usize,
    pub child: Child<Tree>,
    /// Present if it was started on its judge's own pipes. It then takes the place of the reply timer.
    watch: Option<Watch>,
    reply_timer: ReplyTimer,
    /// The judge's state after the last exchange that was not a rejection.
    state: State,
    was_closed_output_reported: bool,
    /// These two buffers are kept, so that an exchange allocates nothing.
    received: Vec<u8>,
    reply: Vec<u8>,
}

/// What is known of a seat that is gone.
#[derive(Default)]
pub struct SeatResult {
    pub number: usize,
    pub process: ProcessReport,
    /// Why the referee ended it.
    pub stop: Option<StopReason>,
    /// See [`SeatEnd::was_bad_line_waiting`].
    pub was_bad_line_waiting: bool,
    /// A hint on what the sandbox may have denied it, going by its stderr.
    pub denial: Option<String>,
    /// What the machine was short of, if that could explain a failure.
    pub shortage: Option<String>,
    /// Whether it was killed from outside, or suspended with the referee. A failure then proves nothing.
    pub was_disturbed: bool,
}

impl<Tree> AsMut<Child<Tree>> for Seat<Tree> {
    fn as_mut(&mut self) -> &mut Child<Tree> {
        &mut self.child
    }
}

impl<Tree: ProcessTree> Seat<Tree> {
    pub fn new(number: usize, mut child: Child<Tree>, watch: Option<Watch>, dialogue: &mut Dialogue) -> Self {
        if dialogue.wants_stderr() {
            child.follow_stderr();
        }
        let (reply_timer, received, reply) = (ReplyTimer::new(), Vec::new(), Vec::new());
        Self {
            number,
            child,
            watch,
            reply_timer,
            state: State::Playing,
            was_closed_output_reported: false,
            received,
            reply,
        }
    }

    /// Whether it talks to its judge directly, and that judge is still there.
    pub fn is_joined(&self) -> bool {
        self.watch.is_some() && self.state != State::Finished
    }

    pub fn is_judge_behind(&self) -> bool {
        self.state == State::Behind
    }

    /// Gives the seat's new output to the judge, and sends the judge's reply to the seat. The time that this takes is
    /// taken off the seat's wall clock.
    pub fn exchange(&mut self, judge: &mut impl JudgeSide<Tree>, dialogue: &mut Dialogue) -> Result<State> {
        if self.watch.is_some() {
            return self.check_joined(judge, dialogue);
        }
        let Self { number, child, received, reply, .. } = self;
        child.take_output(received);
        let began = child.elapsed();
        dialogue.note_stderr(*number, &child.take_stderr())?;
        dialogue.save(Stream::Out, received)?;
        let state = judge.exchange(*number, received, reply, dialogue)?;
        let judging = child.elapsed() - began;
        child.discount(judging);
        if let Some((interactor, _)) = judge.process() {
            // Closing the seat's input counts as a reply, because the seat may be waiting for exactly that.
            let has_replied = !reply.is_empty() || (state == State::Finished && self.state != State::Finished);
            self.reply_timer.note((child, !received.is_empty()), (interactor, has_replied));
        }
        if state == State::Rejected {
            return Ok(state);
        }
        self.state = state;
        dialogue.save(Stream::In, reply)?;
        child.send(reply);
        reply.clear();
        if state == State::Finished {
            child.close_input();
        }
        Ok(state)
    }

    /// Takes the place of an exchange for a joined seat. It notices the judge's end, and lets the [`Watch`] make its
    /// checks. An undecided play is ended like a rejected one.
    fn check_joined(&mut self, judge: &mut impl JudgeSide<Tree>, dialogue: &mut Dialogue) -> Result<State> {
        let Self { number, child, watch: Some(watch), received, reply, .. } = self else { return Ok(self.state) };
        child.take_output(received);
        watch.bytes_taken += received.len() as u64;
        let state = judge.exchange(*number, &[], reply, dialogue)?;
        if state == State::Finished {
            child.unjoin();
            self.state = state;
        } else if state == State::Playing && watch.is_check_due(child) {
            let is_judge_busy = !judge.needs_input();
            watch.discount_wait(child, is_judge_busy);
            if judge.process().is_some_and(|(interactor, _)| watch.is_undecided(child, interactor, is_judge_busy)) {
                judge.abandon()?;
                return Ok(State::Rejected);
            }
        }
        Ok(state)
    }

    /// Whether a reply could still bring it back under its wall limit.
    pub fn may_wait_be_discounted(&mut self, judge: &mut impl JudgeSide<Tree>) -> bool {
        self.watch.is_none()
            && judge
                .process()
                .is_some_and(|(interactor, _)| self.reply_timer.may_still_discount(&mut self.child, interactor))
    }

    /// Tells the judge that the seat has closed its stdout. Returns false if the seat has not closed it, or if the
    /// judge knows already.
    pub fn report_closed_output(&mut self, judge: &mut impl JudgeSide<Tree>, dialogue: &mut Dialogue) -> bool {
        let is_news = self.child.has_closed_output() && !self.was_closed_output_reported;
        if is_news {
            self.was_closed_output_reported = true;
            judge.end_of_output(self.number, &mut self.reply, dialogue);
        }
        is_news
    }

    /// Kills the seat's remaining processes, and gives its last output to the judge. `stop` is `None` if the seat
    /// exited by itself.
    pub fn end(
        mut self,
        stop: Option<StopReason>,
        limits: Limits,
        judge: &mut impl JudgeSide<Tree>,
        dialogue: &mut Dialogue,
    ) -> Result<SeatResult> {
        let number = self.number;
        // An inspection may make the seat flush its output, which a joined judge would read.
        let inspection = self.child.inspect(stop.filter(|_| self.watch.is_none()))?;
        let outcome = self.child.end(stop)?;
        dialogue.note_stderr(number, &self.child.take_stderr())?;
        dialogue.end_stderr(number);

        self.received.clear();
        let was_bad_line_waiting = self.is_judge_behind() && self.judge_to_end(judge, dialogue)? == State::Rejected;
        self.child.take_output(&mut self.received);
        dialogue.save(Stream::Out, &self.received)?;
        if let (Some(watch), Some((interactor, _))) = (&mut self.watch, judge.process()) {
            // With the seat gone, only the judge's samples wake the play loop, so they must be frequent again.
            interactor.sample_every(SAMPLE_INTERVAL);
            watch.bytes_taken += std::mem::take(&mut self.received).len() as u64;
            if watch.is_in_doubt_at_end(&outcome, &self.child, interactor) {
                judge.note_doubt();
            }
        }
        if stop != Some(StopReason::Rejected) {
            self.judge_to_end(judge, dialogue)?;
        }

        let (stderr, unfinished_line) = (self.child.stderr(), dialogue.unfinished_line(number));
        let waiting = Waiting { inspection, unfinished_line, is_silent: self.watch.is_none() && dialogue.is_empty() };
        let violation = blame::violation(&outcome, &limits);
        let has_crashed = matches!(violation, Some(Violation::Exit(_)));
        let diagnosis = has_crashed.then(|| crash_reports::diagnose(stderr)).flatten();
        let is_crash_explained = diagnosis.is_some();
        let process = report(&outcome, limits, stderr, &waiting, diagnosis);
        let is_clean = process.fault.is_none() && stop.is_none() && !was_bad_line_waiting;
        if is_clean {
            judge.end_of_output(number, &mut self.reply, dialogue);
        }
        dialogue.note_exit(number, is_clean);
        judge.seat_ended(number, outcome.exit, is_clean);

        let last_lines = &dialogue.recent();
        let evidence = Evidence { violation, usage: outcome.usage, limits, is_crash_explained, stderr, last_lines };
        let was_killed = matches!(violation, Some(Violation::Exit(exit)) if is_kill_from_outside(exit));
        Ok(SeatResult {
            number,
            process,
            stop: outcome.stop,
            was_bad_line_waiting,
            denial: denial_hint(stderr),
            shortage: evidence.shortage(self.child.disk_room(!is_clean), hard_limits()),
            was_disturbed: was_killed || self.child.was_suspended(),
        })
    }

    /// Gives `received` to the judge, and lets it work until it is no longer behind. The replies are never sent.
    fn judge_to_end(&mut self, judge: &mut impl JudgeSide<Tree>, dialogue: &mut Dialogue) -> Result<State> {
        let mut state = judge.exchange(self.number, &self.received, &mut self.reply, dialogue)?;
        while state == State::Behind {
            state = judge.exchange(self.number, &[], &mut self.reply, dialogue)?;
        }
        Ok(state)
    }
}

impl SeatResult {
    /// The facts that blame needs.
    pub fn end(&self) -> SeatEnd {
        let fault = self.process.fault.as_ref();
        SeatEnd {
            verdict: fault.map(|fault| fault.verdict),
            was_only_waiting: fault.is_some_and(|fault| {
                matches!(fault.cause, Cause::WaitsForInput | Cause::ReadsTooMuch | Cause::NeitherBegins)
            }),
            stop: self.stop,
            was_bad_line_waiting: self.was_bad_line_waiting,
        }
    }
}

fn report(
    outcome: &ProcessOutcome,
    limits: Limits,
    stderr: &[u8],
    waiting: &Waiting,
    diagnosis: Option<Diagnosis>,
) -> ProcessReport {
    let violation = blame::violation(outcome, &limits);
    let has_crashed = matches!(violation, Some(Violation::Exit(_)));
    let fault = violation.map(|violation| faults::describe(violation, &limits, waiting));
    ProcessReport {
        fault: match &diagnosis {
            Some(diagnosis) => fault.map(|fault| faults::with_cause(fault, &diagnosis.cause)),
            None => fault,
        },
        usage: blame::charged_usage(outcome).into(),
        limits: limits.into(),
        stderr: crash_reports::excerpt(stderr, has_crashed),
        lacks_symbols: match &diagnosis {
            Some(diagnosis) => diagnosis.place.as_ref().is_none_or(|place| place.function.is_empty()),
            None => matches!(violation, Some(Violation::Exit(Exit::Signal(_)))),
        },
        crash: diagnosis.and_then(Diagnosis::into_crash),
    }
}
