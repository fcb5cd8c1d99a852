//! How Kattis and testlib call an interactor, and what its exit status means.

use std::ffi::OsString;

use super::files::Files;
use crate::choice;
use crate::games::{Scorecard, Shortfall};
use crate::session::Assessment;
use crate::session::interactor::Accepts;
use crate::text;
use crate::verdict::{Fault, Verdict};

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
const FULL_SCORE: f64 = 100.0;
/// A log ends with its conclusion, so a message is its last lines.
const MESSAGE_LINES: usize = 3;

// The numbers go into the digest of a grade folder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    Kattis = 0,
    Testlib = 1,
}

choice::by_name!(Convention {
    Kattis = "kattis": "INPUT ANSWER FEEDBACK_DIR/; exit 42 accepts and 43 rejects (also DOMjudge)",
    Testlib = "testlib": "INPUT OUTPUT [ANSWER]; exit 0 accepts (Codeforces, Polygon)",
});

/// What an interactor or a checker says of the contestant.
enum Finding {
    Accepted(f64),
    Partial(f64),
    Rejected(Verdict),
}

impl Convention {
    pub(super) fn arguments(self, files: &Files) -> Vec<OsString> {
        match self {
            Self::Kattis => files.kattis_arguments(),
            Self::Testlib => files.testlib_arguments(false),
        }
    }

    pub(super) fn accepts(self) -> Accepts {
        match self {
            Self::Kattis => |code, _| code == KATTIS_ACCEPTS,
            Self::Testlib => {
                |code, stderr| matches!(testlib(code, stderr), Ok(Finding::Accepted(_) | Finding::Partial(_)))
            }
        }
    }

    /// What an exit status says of the contestant, or how it shows that the interactor failed.
    pub(super) fn ruling(self, code: i32, stderr: &[String], files: &Files) -> Result<Assessment, String> {
        let message = self.message(&["judgemessage.txt", "teammessage.txt"], stderr, files);
        let finding = match self {
            Self::Kattis => kattis(code, files),
            Self::Testlib => testlib(code, stderr),
        };
        let mut assessment = Assessment::default();
        match finding? {
            Finding::Accepted(score) => (assessment.scorecard.score, assessment.remark) = (score, message),
            Finding::Partial(score) => {
                let shortfall = Some(Shortfall { message, ..Shortfall::default() });
                assessment.scorecard = Scorecard { score, shortfall, ..Scorecard::default() };
            }
            Finding::Rejected(verdict) => {
                let message = if message.is_empty() { "rejected without a message" } else { &message };
                assessment.objection = Some(Fault::new(verdict, message, ""));
            }
        }
        Ok(assessment)
    }

    /// What an interactor that failed had to say.
    pub(super) fn failure_message(self, stderr: &[String], files: &Files) -> String {
        let fallback = if stderr.is_empty() { "judgemessage.txt" } else { "judgeerror.txt" };
        self.message(&["judgeerror.txt", fallback], stderr, files)
    }

    /// The end of the first of these feedback files that says anything, or else of stderr, on one line.
    fn message(self, names: &[&str], stderr: &[String], files: &Files) -> String {
        let feedback = names.iter().filter_map(|name| files.feedback(name)).find(|lines| !lines.is_empty());
        let lines = feedback.as_deref().filter(|_| self == Self::Kattis).unwrap_or(stderr);
        let (earlier, last) = lines.split_at(lines.len().saturating_sub(MESSAGE_LINES));
        format!("{}{}", if earlier.is_empty() { "" } else { "... | " }, last.join(" | "))
    }
}

fn kattis(code: i32, files: &Files) -> Result<Finding, String> {
    let number_in = |name| files.feedback(name).map(|lines| parse_score(&lines.join(" "))).transpose();
    match code {
        // Accepting the first pass as the whole would be a wrong verdict.
        KATTIS_ACCEPTS if files.feedback("nextpass.in").is_some() => {
            Err("asked for another pass, and multi-pass problems are not supported".into())
        }
        KATTIS_ACCEPTS => {
            let share = number_in("score_multiplier.txt")?.unwrap_or(1.0);
            Ok(Finding::Accepted(number_in("score.txt")?.unwrap_or(FULL_SCORE * share)))
        }
        KATTIS_REJECTS => Ok(Finding::Rejected(Verdict::Wa)),
        _ => Err(format!("exited with status {code}, not {KATTIS_ACCEPTS} or {KATTIS_REJECTS}")),
    }
}

fn testlib(code: i32, stderr: &[String]) -> Result<Finding, String> {
    let after = |prefix| stderr.iter().rev().find_map(|line| line.strip_prefix(prefix));
    // `quitf(_pc(n), ..)` exits with n, or 50 + n under TESTSYS, so only its message tells it from any other ending.
    let partial = after("partially correct (").and_then(|rest| rest.split_once(')')?.0.parse::<u8>().ok());
    if let Some(points) = partial.filter(|&points| [0, 50].contains(&(code - i32::from(points)))) {
        return Ok(Finding::Partial(points.into()));
    }
    match code {
        0 => Ok(Finding::Accepted(FULL_SCORE)),
        1 => Ok(Finding::Rejected(Verdict::Wa)),
        2 | 4 | 8 => Ok(Finding::Rejected(Verdict::Pe)),
        3 => Err("reported a failure of its own".into()),
        7 => parse_score(after("points ").or(stderr.last().map(String::as_str)).unwrap_or_default())
            .map(Finding::Partial),
        _ => Err(format!("exited with the unknown status {code}")),
    }
}

fn parse_score(written: &str) -> Result<f64, String> {
    let score = written.split_whitespace().next().and_then(|score| score.parse::<f64>().ok());
    // Bounded, so that sums of scores stay finite.
    score.filter(|score| score.abs() < 1e100).ok_or_else(|| format!("gave \"{}\" as the score", text::excerpt(written)))
}
