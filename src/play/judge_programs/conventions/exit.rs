//! Reads the verdict of a judge that accepts with status 0.
//!
//! Some of these judges exit with 1 on a malformed line, and so pass the trial on nonsense, but report a wrong answer
//! only in words. So that such an answer never gets AC, those words reject too.

use std::sync::LazyLock;

use crate::base::cause::Cause;
use crate::play::interactor::Printed;
use crate::play::{Award, Judgement, Pattern};

/// A line that starts with a rejection, perhaps after a mark such as `[*] `. "Error: 0.5" may be a measurement.
static REJECTION: LazyLock<Pattern> = LazyLock::new(|| {
    let words = r"WA\b|(?i:wrong|incorrect)\b|(?i:error: [a-z])|Traceback \(most recent call last\)";
    Pattern::new(&format!(r"^(\[.\] )?({words})|(?i:wrong answer)")).expect("the pattern is valid")
});

/// A tool that starts the solver several times may print its words of success, and then fail in a later round.
static TRACEBACK: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"^Traceback \(most recent call last\)").expect("the pattern is valid"));

/// `has_accept` tells whether `--accept` is given. Then the user has said which words count, and only a traceback rejects.
pub fn judgement(code: i32, printed: &Printed, has_accept: bool) -> Judgement {
    let rejection = if has_accept { &TRACEBACK } else { &REJECTION };
    if code == 0 && !rejection.matches(printed) {
        Judgement::accepted(Award::Unstated)
    } else {
        Judgement::rejected(Cause::JudgeRejected)
    }
}
