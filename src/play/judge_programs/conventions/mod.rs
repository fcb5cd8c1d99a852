//! The conventions: how each contest system calls an interactor, and how that interactor gives its verdict.
//!
//! To add one, add a variant to [`Convention`] and an arm to each `match` on it here. A long reader of verdicts gets a
//! file of its own, as `testlib` has.

mod testlib;

use std::ffi::OsString;

use super::files::Files;
use super::{Award, CaseScoring};
use crate::base::cause::Cause;
use crate::base::choice;
use crate::base::text;
use crate::play::interactor::Accepts;
use crate::play::wiring::{Stdio, Wiring};
use crate::play::{Judgement, crash_reports};
use crate::process::ProcessTree;

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
const TEAM_MESSAGE: &str = "teammessage.txt";
/// How many of a judge's last lines make its message. A log usually ends with its conclusion.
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

impl Convention {
    /// The interactor's arguments, and the wiring that connects it to its seats.
    pub(super) fn connect<Tree: ProcessTree>(self, files: &Files) -> (Vec<OsString>, Box<dyn Wiring<Tree>>) {
        match self {
            Self::Kattis => (files.kattis_arguments(), Box::new(Stdio)),
            Self::Testlib => (files.testlib_arguments(false), Box::new(Stdio)),
            Self::CodeJam => (Vec::new(), Box::new(Stdio)),
        }
    }

    /// Whether a status that means a rejection is more likely that of a crash, going by stderr.
    pub(super) fn looks_like_crash(self, stderr: &[u8]) -> bool {
        match self {
            Self::Kattis => false,
            Self::Testlib | Self::CodeJam => testlib::looks_like_crash(stderr),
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
            Self::Testlib => |code, stderr| testlib::judgement(code, stderr).is_ok_and(|it| it.objection.is_none()),
            Self::CodeJam => |code, _| code == 0,
        }
    }

    /// Reads the verdict of a program that has exited. An error says how it failed, worded to follow "the interactor".
    ///
    /// Only a package has a `scoring`. Its results keep the award, so that another group can score the same test.
    pub(super) fn judgement(
        self,
        code: i32,
        stderr: &[u8],
        files: &Files,
        scoring: Option<CaseScoring>,
    ) -> Result<Judgement, String> {
        let mut judgement = match self {
            Self::Kattis => kattis(code, files, scoring),
            Self::Testlib => testlib::judgement(code, stderr),
            Self::CodeJam => code_jam(code, stderr),
        }?;
        judgement.student_message = Some(self.student_message(&judgement, files));
        let message = self.message(&["judgemessage.txt", TEAM_MESSAGE], stderr, files);
        let award = std::mem::take(&mut judgement.award);
        match (&mut judgement.objection, &mut judgement.scorecard.shortfall) {
            (Some(_), _) if message.is_empty() => return Ok(judgement),
            (Some(objection), _) => {
                objection.message = message;
                return Ok(judgement);
            }
            (None, Some(shortfall)) => shortfall.message = message,
            // Only the last pass is scored.
            (None, None) if files.has_next_pass() => return Ok(judgement),
            (None, None) => judgement.remark = message,
        }
        judgement.scorecard.score = scoring.unwrap_or_default().score(award)?;
        Ok(Judgement { award: scoring.map_or(Award::Unstated, |_| award), ..judgement })
    }

    /// Only `teammessage.txt` is meant for contestants. Any other message may give away a test's secret.
    fn student_message(self, judgement: &Judgement, files: &Files) -> String {
        match files.feedback(TEAM_MESSAGE).filter(|lines| self == Self::Kattis && !lines.is_empty()) {
            Some(lines) => last_lines(&lines),
            None if judgement.objection.is_some() => Cause::JudgeRejected.title().into(),
            None if judgement.scorecard.shortfall.is_some() => Cause::PartialPoints.title().into(),
            None => String::new(),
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
        last_lines(&feedback.filter(|_| self == Self::Kattis).unwrap_or_else(|| crash_reports::excerpt(stderr, false)))
    }
}

fn last_lines(lines: &[String]) -> String {
    let (earlier, last) = lines.split_at(lines.len().saturating_sub(MESSAGE_LINES));
    format!("{}{}", if earlier.is_empty() { "" } else { "... | " }, last.join(" | "))
}

fn kattis(code: i32, files: &Files, scoring: Option<CaseScoring>) -> Result<Judgement, String> {
    // Where a package ignores scores, as in a pass-fail problem, one that comes with a rejection is ignored too.
    let is_scored = scoring.is_some_and(|scoring| !matches!(scoring, CaseScoring::Fixed(_)));
    let has_score = || ["score.txt", "score_multiplier.txt"].iter().any(|name| files.feedback(name).is_some());
    let number_in = |name| files.feedback(name).map(|lines| parse_score(&lines.join(" "))).transpose();
    match code {
        KATTIS_ACCEPTS => {
            let multiplier = number_in("score_multiplier.txt")?.map(Award::Multiplier);
            Ok(Judgement::accepted(
                number_in("score.txt")?.map(Award::Points).or(multiplier).unwrap_or(Award::Unstated),
            ))
        }
        KATTIS_REJECTS if files.has_next_pass() => Err("rejected, and yet asked for another pass".into()),
        KATTIS_REJECTS if is_scored && has_score() => Err("rejected, and yet wrote a score".into()),
        KATTIS_REJECTS => Ok(Judgement::rejected(Cause::JudgeRejected)),
        _ => Err(format!("exited with status {code}, not {KATTIS_ACCEPTS} or {KATTIS_REJECTS}")),
    }
}

fn code_jam(code: i32, stderr: &[u8]) -> Result<Judgement, String> {
    match code {
        0 => Ok(Judgement::accepted(Award::Unstated)),
        1 if text::decode(stderr).lines().any(|line| line.starts_with("JUDGE_ERROR")) => {
            Err("reported a failure of its own".into())
        }
        1 => Ok(Judgement::rejected(Cause::JudgeRejected)),
        _ => Err(format!("exited with status {code}, not 0 or 1")),
    }
}

fn parse_score(written: &str) -> Result<f64, String> {
    let score = written.split_whitespace().next().and_then(|score| score.parse::<f64>().ok());
    // Bounded, so that sums of scores stay finite.
    score.filter(|score| score.abs() < 1e100).ok_or_else(|| format!("gave \"{}\" as the score", text::excerpt(written)))
}
