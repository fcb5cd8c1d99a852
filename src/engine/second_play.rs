//! A case that was played with its programs joined directly has no dialogue. If it failed, it is played a second time
//! through the relay, which sees every byte. This decides what is reported of the two plays.

use crate::base::verdict::Verdict;
use crate::results::CaseResult;

const HINT: &str = "the solver or the judge does not play the same way each time, so the dialogue of this failure is \
                    unknown; with --transcript, every first play is recorded";

/// The referee sees only the lines that a joined solver has left unread, and those would mislead.
pub fn forget_dialogue(result: &mut CaseResult) {
    result.record.dialogue = None;
    result.explanation.iter_mut().for_each(|explanation| explanation.exchanges.clear());
}

/// The first play's verdict stands. If the second play failed in the same way, all that is reported comes from that
/// play, so that the message, the dialogue and the stderr belong together. Otherwise nothing comes from it.
///
/// A JE of the second play also stands, because some failures of the judge or the machine show only in the dialogue.
pub fn reported(mut first: CaseResult, second: CaseResult) -> CaseResult {
    let cause = |result: &CaseResult| result.explanation.as_ref().map(|explanation| explanation.cause);
    // Only the relay can find out why a solver was waiting.
    let has_same_cause = first.verdict == Verdict::Ile || cause(&first) == cause(&second);
    if second.verdict == Verdict::Je || (first.verdict == second.verdict && has_same_cause) {
        return second;
    }
    let outcome = match second.verdict {
        verdict if verdict == first.verdict => "failed in another way".to_owned(),
        verdict => format!("got {verdict}"),
    };
    first.message = format!("{}; played again to see the dialogue, it {outcome}", first.message);
    if let Some(explanation) = &mut first.explanation {
        explanation.hint =
            if explanation.hint.is_empty() { HINT.into() } else { format!("{}; {HINT}", explanation.hint) };
    }
    first
}
