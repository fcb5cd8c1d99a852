//! Reads the verdict of a judge that accepts with status 0.
//!
//! Some of these judges exit with 1 on a malformed line, and so pass the trial on nonsense, but report a wrong answer
//! only in words. So that such an answer never gets AC, those words reject too.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::cause::Cause;
use crate::base::text;
use crate::play::interactor::Printed;
use crate::play::{Award, Judgement};

/// A line that starts with a rejection, perhaps after a mark such as `[*] `. "Error: 0.5" may be a measurement.
static REJECTION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:\[.\] )?(?:(WA|(?i:wrong|incorrect))\b|(?i:(error:) [a-z]))|((?i:wrong answer))"));

/// A count of no mistakes at the start of a line. Only these plurals are sure to be counts: "Wrong guess: 0" and
/// "Wrong values: 0" may quote the solver.
static NO_MISTAKES: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)^(\[.\] )?(wrong|incorrect) (guesses|attempts|tries) ?[:=] ?0\s*($|\|\s*)"));

/// A tool that starts the solver several times may print its words of success, and then fail in a later round.
static TRACEBACK: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\[.\] )?Traceback \(most recent call last\)"));

/// `has_accept` tells whether `--accept` is given. Then the user has said which words count, and only a traceback rejects.
pub fn judgement(code: i32, printed: &Printed, has_accept: bool) -> Judgement {
    let mut rejection = Judgement::rejected(Cause::JudgeRejected);
    if code != 0 {
        return rejection;
    }
    let streams = [&printed.stdout, &printed.stderr].map(|stream| text::decode(stream));
    let lines = || streams.iter().flat_map(|stream| stream.lines());
    if lines().any(|line| TRACEBACK.is_match(line)) {
        return rejection;
    }
    let Some(word) = lines().filter(|_| !has_accept).find_map(rejecting_word) else {
        return Judgement::accepted(Award::Unstated);
    };
    let hint = format!(
        "the judge exited with 0, but printed \"{word}\", which counts as a rejection; to override that, name its \
         words of success with --accept"
    );
    rejection.objection = rejection.objection.map(|fault| fault.with_advice_for_teacher(hint));
    rejection
}

fn rejecting_word(line: &str) -> Option<&str> {
    let rest = &line[NO_MISTAKES.find(line).map_or(0, |count| count.end())..];
    REJECTION.captures(rest)?.iter().skip(1).flatten().next().map(|word| word.as_str())
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
