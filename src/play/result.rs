//! From what the opponent and the process layer saw, to a case's result.

use super::blame::{self, Blame, Circumstances};
use crate::base::fault::Fault;
use crate::base::verdict::Verdict;
use crate::games::{Match, Scorecard};
use crate::process::{Limits, Usage};
use crate::results::{CaseLimits, CaseResult, CaseUsage, Crash, Explanation};

/// What the opponent made of the play.
#[derive(Default)]
pub struct Assessment {
    /// Its first objection to what the contestant wrote, or its own failure.
    pub objection: Option<Fault>,
    pub scorecard: Scorecard,
    /// Where the play stood at the end; may be empty.
    pub position: String,
    /// Of a game: the round in play at the end, and the number dealt.
    pub round: Option<usize>,
    pub rounds_dealt: Option<usize>,
    /// What the contestant could not see of the round in which it failed.
    pub revealed: Option<String>,
    /// What an interactor said of an accepted case.
    pub remark: String,
    /// What students read in place of the objection, shortfall or remark, if that may quote someone else's judge.
    pub student_message: Option<String>,
}

impl Assessment {
    pub fn of_match(game: Match) -> Self {
        let (position, revealed) = (game.position(), game.reveal());
        let (round, rounds_dealt) = (game.round(), Some(game.rounds_dealt()));
        let (objection, scorecard) = game.conclude();
        Self {
            objection,
            scorecard,
            position,
            round,
            rounds_dealt,
            revealed,
            remark: String::new(),
            student_message: None,
        }
    }
}

/// What the contestant did as a process.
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

/// What happened in a case.
#[derive(Default)]
pub struct Played {
    pub(super) assessment: Assessment,
    pub(super) process: ProcessReport,
    pub(super) circumstances: Circumstances,
    /// The hint to give if the contestant was sandboxed.
    pub(super) denial: Option<String>,
    /// What the machine was short of, if that could explain a failure.
    pub(super) shortage: Option<String>,
    /// Whether the contestant was killed from outside, or suspended with the referee. A failure then proves nothing.
    pub(super) was_disturbed: bool,
}

/// The result of a case whose process, if it had one, was not watched here.
pub fn case_result(
    name: String,
    assessment: Assessment,
    process: &ProcessReport,
    exchanges: Vec<String>,
) -> CaseResult {
    Played { assessment, process: process.clone(), ..Played::default() }.into_result(name, exchanges)
}

impl Played {
    pub(super) fn blame(&self) -> Blame {
        let verdict = |fault: &Option<Fault>| fault.as_ref().map(|fault| fault.verdict);
        blame::decide(verdict(&self.assessment.objection), verdict(&self.process.fault), self.circumstances)
    }

    /// The fault that gives the case its verdict.
    pub(super) fn fault(&self) -> Option<Fault> {
        match self.blame() {
            Blame::Nobody => None,
            Blame::Output | Blame::Opponent => self.assessment.objection.clone(),
            Blame::Process => self.process.fault.clone().map(|fault| fault.at(&self.assessment.position)),
        }
    }

    /// The shortage, if the contestant lost the case or part of its score.
    pub(super) fn costly_shortage(&self) -> Option<String> {
        let has_lost = match self.blame() {
            Blame::Nobody => self.assessment.scorecard.shortfall.is_some(),
            Blame::Output | Blame::Process => true,
            Blame::Opponent => false,
        };
        self.shortage.clone().filter(|_| has_lost)
    }

    /// The process's fault, unless it came after a bad line that was waiting: a replay could not tell that order.
    pub(super) fn fault_for_transcript(&self) -> Option<Fault> {
        self.process.fault.clone().filter(|_| !self.circumstances.was_bad_line_waiting)
    }

    pub(super) fn into_result(self, name: String, exchanges: Vec<String>) -> CaseResult {
        let student_message = self.assessment.student_message.clone().filter(|_| self.blame() != Blame::Process);
        let (fault, was_killed_from_outside) = (self.fault(), self.was_disturbed);
        let Self { assessment: Assessment { scorecard, round, rounds_dealt, revealed, remark, .. }, process, .. } =
            self;
        let rest = Explanation {
            stderr: process.stderr,
            crash: process.crash,
            lacks_symbols: process.lacks_symbols,
            was_killed_from_outside,
            ..Explanation::default()
        };
        let (verdict, score, message, explanation) = match (fault, scorecard.shortfall) {
            (Some(Fault { cause, verdict, message, hint, .. }), _) => {
                let (details, failed_round) = (revealed.into_iter().collect(), round);
                let explanation = Explanation { cause, failed_round, rounds_dealt, exchanges, details, hint, ..rest };
                (verdict, 0.0, message, Some(explanation))
            }
            (None, Some(Fault { cause, verdict, message, details, hint })) => {
                (verdict, scorecard.score, message, Some(Explanation { cause, details, hint, ..rest }))
            }
            (None, None) => (Verdict::Ac, scorecard.score, remark, None),
        };
        let CaseUsage { cpu_ms, wall_ms, memory_kib } = process.usage;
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
            figures,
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
