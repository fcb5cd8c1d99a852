//! How Kattis, testlib and Code Jam call an interactor, and what its exit status means.

use std::ffi::OsString;

use super::files::Files;
use super::{Award, CaseScoring, testlib};
use crate::base::cause::Cause;
use crate::base::choice;
use crate::base::fault::Fault;
use crate::base::text;
use crate::games::Scorecard;
use crate::play::interactor::Accepts;
use crate::play::{Assessment, trace};

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
const TEAM_MESSAGE: &str = "teammessage.txt";
/// A log ends with its conclusion, so a message is its last lines.
const MESSAGE_LINES: usize = 3;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::Display,
    strum::EnumString,
    strum::EnumMessage,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = choice::unknown::<Convention>)]
pub enum Convention {
    #[strum(message = "INPUT ANSWER FEEDBACK_DIR/; exit 42 accepts and 43 rejects (also DOMjudge)")]
    Kattis,
    #[strum(message = "INPUT OUTPUT [ANSWER]; exit 0 accepts (Codeforces, Polygon)")]
    Testlib,
    #[strum(message = "no arguments but its own; exit 0 accepts and 1 rejects (Google Code Jam)")]
    CodeJam,
}

/// What an interactor or a checker says of the contestant.
pub(super) enum Finding {
    Accepted(Award),
    Partial(Award),
    Rejected(Cause),
}

impl Convention {
    pub(super) fn arguments(self, files: &Files) -> Vec<OsString> {
        match self {
            Self::Kattis => files.kattis_arguments(),
            Self::Testlib => files.testlib_arguments(false),
            Self::CodeJam => Vec::new(),
        }
    }

    /// Whether a program that ends normally has thereby accepted. Such a judge is tried on nonsense first.
    pub(super) fn accepts_by_default(self) -> bool {
        match self {
            Self::Kattis => false,
            Self::Testlib | Self::CodeJam => true,
        }
    }

    pub(super) fn accepts(self) -> Accepts {
        match self {
            Self::Kattis => |code, _| code == KATTIS_ACCEPTS,
            Self::Testlib => {
                |code, stderr| matches!(testlib::finding(code, stderr), Ok(Finding::Accepted(_) | Finding::Partial(_)))
            }
            Self::CodeJam => |code, _| code == 0,
        }
    }

    /// What an exit status says of the contestant, or how it shows that the interactor failed.
    ///
    /// Only a package has a `scoring` of its own. Its results keep the award, for other groups with the same test.
    pub(super) fn ruling(
        self,
        code: i32,
        stderr: &[u8],
        files: &Files,
        scoring: Option<CaseScoring>,
    ) -> Result<Assessment, String> {
        let message = self.message(&["judgemessage.txt", TEAM_MESSAGE], stderr, files);
        let finding = match self {
            Self::Kattis => kattis(code, files),
            Self::Testlib => testlib::finding(code, stderr),
            Self::CodeJam => code_jam(code, stderr),
        };
        let scorecard = |award: Award| -> Result<Scorecard, String> {
            let figures = scoring.map(|_| award.figures()).unwrap_or_default();
            Ok(Scorecard { score: scoring.unwrap_or_default().score(award)?, figures, ..Scorecard::default() })
        };
        let finding = finding?;
        let student_message = Some(self.student_message(&finding, files));
        let mut assessment = Assessment { student_message, ..Assessment::default() };
        match finding {
            // Only the last pass is scored.
            Finding::Accepted(_) if files.has_next_pass() => {}
            Finding::Accepted(award) => (assessment.scorecard, assessment.remark) = (scorecard(award)?, message),
            Finding::Partial(award) => {
                let shortfall = Some(Fault::new(Cause::PartialPoints, message));
                assessment.scorecard = Scorecard { shortfall, ..scorecard(award)? };
            }
            Finding::Rejected(cause) => {
                let message = if message.is_empty() { "rejected without a message" } else { &message };
                assessment.objection = Some(Fault::new(cause, message));
            }
        }
        Ok(assessment)
    }

    /// Only `teammessage.txt` is written for contestants. Any other message may tell a test's secret.
    fn student_message(self, finding: &Finding, files: &Files) -> String {
        match (files.feedback(TEAM_MESSAGE).filter(|lines| self == Self::Kattis && !lines.is_empty()), finding) {
            (Some(lines), _) => last_lines(&lines),
            (None, Finding::Accepted(_)) => String::new(),
            (None, Finding::Partial(_)) => Cause::PartialPoints.title().into(),
            (None, Finding::Rejected(_)) => Cause::JudgeRejected.title().into(),
        }
    }

    /// What an interactor that failed had to say.
    pub(super) fn failure_message(self, stderr: &[u8], files: &Files) -> String {
        let fallback = if stderr.trim_ascii().is_empty() { "judgemessage.txt" } else { "judgeerror.txt" };
        self.message(&["judgeerror.txt", fallback], stderr, files)
    }

    /// The end of the first of these feedback files that says anything, or else of stderr, on one line.
    fn message(self, names: &[&str], stderr: &[u8], files: &Files) -> String {
        let feedback = names.iter().filter_map(|name| files.feedback(name)).find(|lines| !lines.is_empty());
        last_lines(&feedback.filter(|_| self == Self::Kattis).unwrap_or_else(|| trace::excerpt(stderr, false)))
    }
}

fn last_lines(lines: &[String]) -> String {
    let (earlier, last) = lines.split_at(lines.len().saturating_sub(MESSAGE_LINES));
    format!("{}{}", if earlier.is_empty() { "" } else { "... | " }, last.join(" | "))
}

fn kattis(code: i32, files: &Files) -> Result<Finding, String> {
    let number_in = |name| files.feedback(name).map(|lines| parse_score(&lines.join(" "))).transpose();
    match code {
        KATTIS_ACCEPTS => {
            let multiplier = number_in("score_multiplier.txt")?.map(Award::Multiplier);
            Ok(Finding::Accepted(number_in("score.txt")?.map(Award::Points).or(multiplier).unwrap_or(Award::Unstated)))
        }
        KATTIS_REJECTS if files.has_next_pass() => Err("rejected, and yet asked for another pass".into()),
        KATTIS_REJECTS => Ok(Finding::Rejected(Cause::JudgeRejected)),
        _ => Err(format!("exited with status {code}, not {KATTIS_ACCEPTS} or {KATTIS_REJECTS}")),
    }
}

fn code_jam(code: i32, stderr: &[u8]) -> Result<Finding, String> {
    match code {
        0 => Ok(Finding::Accepted(Award::Unstated)),
        1 if text::decode(stderr).lines().any(|line| line.starts_with("JUDGE_ERROR")) => {
            Err("reported a failure of its own".into())
        }
        1 => Ok(Finding::Rejected(Cause::JudgeRejected)),
        _ => Err(format!("exited with status {code}, not 0 or 1")),
    }
}

pub(super) fn parse_score(written: &str) -> Result<f64, String> {
    let score = written.split_whitespace().next().and_then(|score| score.parse::<f64>().ok());
    // Bounded, so that sums of scores stay finite.
    score.filter(|score| score.abs() < 1e100).ok_or_else(|| format!("gave \"{}\" as the score", text::excerpt(written)))
}
