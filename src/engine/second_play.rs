//! A case that was played with its programs joined directly has no dialogue. If it failed, it is played a second time
//! through the relay, which sees every byte. This decides what is reported of the two plays.

use super::environment::add_hint;
use crate::base::cause::Cause;
use crate::base::verdict::Verdict;
use crate::play::JoinOutcome;
use crate::results::CaseResult;

const HINT: &str = "the solver or the judge does not play the same way each time, so the dialogue of this failure is \
                    unknown; with --transcript, every first play is recorded";

/// The referee sees only the lines that a joined solver has left unread, and those would mislead.
pub fn forget_dialogue(result: &mut CaseResult) {
    result.record.dialogue = None;
    result.explanation.iter_mut().for_each(|explanation| explanation.exchanges.clear());
}

/// Gives the result to report. If the second play failed in the same way, that play is reported, so that the message,
/// the dialogue and the stderr belong together. Otherwise the first play's verdict stands, without a dialogue.
///
/// There are two exceptions, in which only the dialogue can show that the first verdict should have been JE: the machine
/// was short of something, or what looked like a rejection was a crash of the judge.
///
/// A rejection also gives way to the TLE or OLE of a second play. While the two are joined, a full pipe holds back a
/// solver that floods a slow judge. Through the relay, that solver reaches its limit before the judge rejects it.
pub fn result_to_report(mut first: CaseResult, joining: JoinOutcome, second: CaseResult) -> CaseResult {
    let cause = |result: &CaseResult| result.explanation.as_ref().map(|explanation| explanation.cause);
    // Only the relay can find out why a solver was waiting.
    let has_same_cause = first.verdict == Verdict::Ile || cause(&first) == cause(&second);
    let has_judge_failed = cause(&second) == Some(Cause::JudgeFailed);
    let corrects_first =
        second.verdict == Verdict::Je && (!has_judge_failed || joining == JoinOutcome::MayBeJudgesCrash);
    let was_held_back =
        cause(&first) == Some(Cause::JudgeRejected) && matches!(second.verdict, Verdict::Tle | Verdict::Ole);
    if corrects_first || was_held_back || (first.verdict == second.verdict && has_same_cause) {
        return second;
    }
    let outcome = match second.verdict {
        verdict if verdict == first.verdict => "failed in another way".to_owned(),
        verdict => format!("got {verdict}"),
    };
    first.message = format!("{}; played again to see the dialogue, it {outcome}", first.message);
    if let Some(explanation) = &mut first.explanation {
        add_hint(explanation, HINT);
    }
    first
}
