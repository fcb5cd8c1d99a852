//! Makes a case's result from the judge's judgement and from how the seats ended.

use super::Award;
use super::blame::{self, Blame, JudgeExcess, SeatEnd};
use super::seat::SeatResult;
use crate::base::cause::Cause;
use crate::base::fault::Fault;
use crate::base::verdict::Verdict;
use crate::games::{Match, Scorecard};
use crate::process::{Limits, Usage};
use crate::results::{CaseLimits, CaseResult, CaseUsage, Crash, Explanation};

/// What the judge says of the play.
#[derive(Default)]
pub struct Judgement {
    /// Its first objection to what the contestant wrote, or its own failure.
    pub objection: Option<Fault>,
    pub scorecard: Scorecard,
    /// What an interactor or a checker said that the case has earned.
    pub award: Award,
    /// Where the play stood at the end, such as "round 3". It may be empty.
    pub position: String,
    /// In a game, the round that was in play at the end.
    pub round: Option<usize>,
    pub rounds_dealt: Option<usize>,
    /// The secret of the round in which the contestant failed.
    pub revealed: Option<String>,
    /// What an interactor said of an accepted case.
    pub remark: String,
    /// What students read in place of a message that quotes an interactor or a checker, which may give a secret away.
    pub student_message: Option<String>,
}

impl Judgement {
    pub fn of_match(game: Match) -> Self {
        let (position, revealed) = (game.position(), game.reveal());
        let (round, rounds_dealt) = (game.round(), Some(game.rounds_dealt()));
        let (objection, scorecard) = game.conclude();
        Self { objection, scorecard, position, round, rounds_dealt, revealed, ..Self::default() }
    }

    /// Whether the judge has neither rejected the play nor given it partial points.
    pub(super) fn is_fully_accepted(&self) -> bool {
        self.objection.is_none() && self.scorecard.shortfall.is_none()
    }

    pub(super) fn accepted(award: Award) -> Self {
        Self { award, ..Self::default() }
    }

    pub(super) fn partial(award: Award) -> Self {
        let scorecard = Scorecard { shortfall: Some(Cause::PartialPoints.into()), ..Scorecard::default() };
        Self { award, scorecard, ..Self::default() }
    }

    pub(super) fn rejected(cause: Cause) -> Self {
        Self { objection: Some(Fault::new(cause, "rejected without a message")), ..Self::default() }
    }
}

/// What one seat did as a process, whatever it wrote.
#[derive(Clone, Default)]
pub struct ProcessReport {
    pub fault: Option<Fault>,
    pub usage: CaseUsage,
    pub limits: CaseLimits,
    pub stderr: Vec<String>,
    pub crash: Option<Crash>,
    /// See [`Explanation::lacks_symbols`].
    pub lacks_symbols: bool,
}

/// All that happened in a case, before blame turns it into a result.
pub struct PlayedCase {
    pub judgement: Judgement,
    pub judge_excess: Option<JudgeExcess>,
    /// In the order of their numbers. It is never empty.
    seats: Vec<SeatResult>,
    /// What the case is charged.
    pub usage: CaseUsage,
}

/// The result of a case that the play loop did not play, such as a replayed one.
pub fn case_result(name: String, judgement: Judgement, process: &ProcessReport, exchanges: Vec<String>) -> CaseResult {
    PlayedCase { judgement, ..PlayedCase::of_process(process.clone()) }.into_result(name, exchanges)
}

/// The higher of each figure.
pub fn greatest(one: CaseUsage, other: CaseUsage) -> CaseUsage {
    CaseUsage {
        cpu_ms: one.cpu_ms.max(other.cpu_ms),
        wall_ms: one.wall_ms.max(other.wall_ms),
        memory_kib: one.memory_kib.max(other.memory_kib),
    }
}

impl PlayedCase {
    /// The case is charged the most that any seat used, or the sum of their CPU time if they share the time limit.
    ///
    /// That sum is checked only here, after the play. If the seats were stopped as soon as they reached it, timing
    /// would decide what they get to write.
    pub fn new(seats: Vec<SeatResult>, limits: Limits, shares_time_limit: bool) -> Self {
        if seats.is_empty() {
            return Self::of_process(ProcessReport { limits: limits.into(), ..ProcessReport::default() });
        }
        let usage = seats.iter().map(|seat| seat.process.usage).fold(CaseUsage::default(), greatest);
        let mut played = Self { judgement: Judgement::default(), judge_excess: None, seats, usage };
        if shares_time_limit {
            played.usage.cpu_ms = played.seats.iter().map(|seat| seat.process.usage.cpu_ms).sum();
            if played.usage.cpu_ms > limits.cpu.as_secs_f64() * 1000.0 {
                let message = format!("over the CPU limit of {:?}, together with the other processes", limits.cpu);
                played.add_process_fault(Fault::new(Cause::TimeLimit, message));
            }
        }
        played
    }

    pub fn of_process(process: ProcessReport) -> Self {
        let usage = process.usage;
        let seats = vec![SeatResult { process, ..SeatResult::default() }];
        Self { judgement: Judgement::default(), judge_excess: None, seats, usage }
    }

    fn seat_ends(&self) -> Vec<SeatEnd> {
        self.seats.iter().map(SeatResult::end).collect()
    }

    fn shown_number(&self) -> usize {
        blame::failed_seat(&self.seat_ends()).unwrap_or_default()
    }

    /// The seat whose failure and stderr the result shows. If none has failed, that is the first.
    pub fn shown_seat(&self) -> &SeatResult {
        &self.seats[self.shown_number()]
    }

    /// The failure of the shown seat.
    pub fn process_fault_mut(&mut self) -> &mut Option<Fault> {
        let number = self.shown_number();
        &mut self.seats[number].process.fault
    }

    /// Records a fault of the seats together, unless one of them has failed already.
    pub fn add_process_fault(&mut self, fault: Fault) {
        self.process_fault_mut().get_or_insert(fault);
    }

    pub fn blame(&self) -> Blame {
        let objection = self.judgement.objection.as_ref().map(|fault| fault.verdict);
        blame::decide(objection, self.judge_excess, &self.seat_ends())
    }

    /// The fault that gives the case its verdict.
    pub fn fault(&self) -> Option<Fault> {
        match self.blame() {
            Blame::Nobody => None,
            Blame::Output | Blame::Judge => self.judgement.objection.clone(),
            Blame::Seat(number) => {
                let seat = if self.seats.len() > 1 { format!("process {number}") } else { String::new() };
                self.seats[number].process.fault.clone().map(|fault| fault.at(&seat).at(&self.judgement.position))
            }
        }
    }

    /// What the machine was short of, if that may be why the contestant lost the case or part of its score.
    pub fn costly_shortage(&self) -> Option<String> {
        let has_lost = match self.blame() {
            Blame::Nobody => self.judgement.scorecard.shortfall.is_some(),
            Blame::Output | Blame::Seat(_) => true,
            Blame::Judge => false,
        };
        self.seats.iter().find_map(|seat| seat.shortage.clone()).filter(|_| has_lost)
    }

    /// The process fault that a transcript stores. It is left out if a rejected line was still waiting for the judge
    /// when the seat ended. That line came first, and a replay could not tell that from the transcript.
    pub fn fault_for_transcript(&self) -> Option<Fault> {
        let seat = self.shown_seat();
        seat.process.fault.clone().filter(|_| !seat.was_bad_line_waiting)
    }

    pub fn into_result(mut self, name: String, exchanges: Vec<String>) -> CaseResult {
        let student_message =
            self.judgement.student_message.clone().filter(|_| !matches!(self.blame(), Blame::Seat(_)));
        let (fault, was_disturbed) = (self.fault(), self.seats.iter().any(|seat| seat.was_disturbed));
        let process = self.seats.swap_remove(self.shown_number()).process;
        let Judgement { scorecard, award, round, rounds_dealt, revealed, remark, .. } = self.judgement;
        let rest = Explanation {
            stderr: process.stderr,
            crash: process.crash,
            lacks_symbols: process.lacks_symbols,
            was_disturbed,
            ..Explanation::default()
        };
        let (verdict, score, message, explanation) = match (fault, scorecard.shortfall) {
            (Some(Fault { cause, verdict, message, hint, is_hint_for_teacher, .. }), _) => {
                let (details, failed_round) = (revealed.into_iter().collect(), round);
                let explanation = Explanation {
                    cause,
                    failed_round,
                    rounds_dealt,
                    exchanges,
                    details,
                    hint,
                    is_hint_for_teacher,
                    ..rest
                };
                (verdict, 0.0, message, Some(explanation))
            }
            (None, Some(Fault { cause, verdict, message, details, hint, is_hint_for_teacher })) => (
                verdict,
                scorecard.score,
                message,
                Some(Explanation { cause, details, hint, is_hint_for_teacher, ..rest }),
            ),
            (None, None) => (Verdict::Ac, scorecard.score, remark, None),
        };
        let CaseUsage { cpu_ms, wall_ms, memory_kib } = self.usage;
        let (limits, figures, rounds) = (process.limits, scorecard.figures, scorecard.rounds);
        CaseResult {
            name,
            verdict,
            score,
            message,
            student_message,
            cpu_ms,
            wall_ms,
            memory_kib,
            limits,
            record: Default::default(),
            figures,
            awarded: award.points(),
            multiplier: award.multiplier(),
            explanation,
            rounds,
        }
    }
}

impl From<Usage> for CaseUsage {
    fn from(usage: Usage) -> Self {
        let milliseconds = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
        Self { cpu_ms: milliseconds(usage.cpu), wall_ms: milliseconds(usage.wall), memory_kib: usage.memory_kib }
    }
}

impl From<Limits> for CaseLimits {
    fn from(limits: Limits) -> Self {
        Self {
            cpu_ms: limits.cpu.as_millis() as u64,
            wall_ms: limits.wall.as_millis() as u64,
            memory_kib: limits.memory_kib,
        }
    }
}
