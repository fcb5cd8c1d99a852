//! The conventions: how each contest system calls an interactor, and how that interactor gives its verdict.
//!
//! To add one, add a variant to [`Convention`]. The compiler then asks for an arm in each `match` on it, and all of
//! those are in this folder. A long reader of verdicts gets a file of its own, as `testlib` has.

mod atcoder;
mod calling;
mod cms;
mod exit;
mod own_bug;
pub(super) mod recognition;
mod testlib;

use super::files::Files;
use super::{Award, CaseScoring, JudgeOptions, Pattern};
use crate::base::cause::Cause;
use crate::base::choice;
use crate::base::fault::Fault;
use crate::base::text;
use crate::play::interactor::Printed;
use crate::play::{Judgement, crash_reports};
use crate::process::shell;

pub const KATTIS_ACCEPTS: i32 = 42;
pub const KATTIS_REJECTS: i32 = 43;
const TEAM_MESSAGE: &str = "teammessage.txt";
const NO_SCORE: &str = "printed no line that matches --score (if that is how it rejects, add --accept)";
const SCORE_CUT_OFF: &str = "printed no score in the last 8 MiB of its stderr, and the rest is too long to keep";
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
    #[strum(message = "INPUT, or its placeholders; exit 0 accepts and any other status rejects (testing tools)")]
    Exit,
    #[strum(message = "SOLVER < INPUT; prints \"Score = N\", and 0 rejects (AtCoder's heuristic contests)")]
    AtCoder,
    #[strum(message = "two FIFOs for each process, < INPUT; prints an outcome from 0 to 1 (CMS, the IOI)")]
    Cms,
}

impl Convention {
    /// Whether a status that means a rejection is more likely that of a crash, going by stderr.
    pub(super) fn looks_like_crash(self, stderr: &[u8]) -> bool {
        match self {
            Self::Kattis | Self::AtCoder | Self::Cms => false,
            Self::Testlib | Self::CodeJam | Self::Exit => testlib::looks_like_crash(stderr),
        }
    }

    /// Whether a judge that has just rejected has in fact died of a bug of its own.
    fn has_died_of_own_bug(self, stderr: &[u8]) -> bool {
        match self {
            // No crash exits with 43.
            Self::Kattis => false,
            Self::Testlib | Self::CodeJam | Self::Exit | Self::AtCoder | Self::Cms => own_bug::is_reported_in(stderr),
        }
    }
}

impl JudgeOptions {
    /// Whether a judge that has exited has found no fault. This is asked during play, so it reads no file.
    pub(super) fn accepts(&self, code: i32, printed: &Printed) -> bool {
        self.verdict(code, printed).is_ok_and(|judgement| judgement.objection.is_none())
    }

    /// The verdict that the exit status and the printed text give, without a message.
    fn verdict(&self, code: i32, printed: &Printed) -> Result<Judgement, String> {
        let stderr = &printed.stderr;
        let score = || self.score.as_ref()?.last_group(printed).map(|score| parse_score(&score));
        let mut judgement = match self.convention {
            Convention::Kattis => kattis(code),
            Convention::Testlib => testlib::judgement(code, stderr),
            Convention::CodeJam => code_jam(code, stderr),
            Convention::Exit => Ok(exit::judgement(code, printed, self.accept.is_some())),
            Convention::AtCoder => atcoder::judgement(code, printed, score().transpose()?),
            Convention::Cms => cms::judgement(code, printed),
        }?;
        if judgement.is_fully_accepted()
            && let Some(accept) = &self.accept
            && !accept.matches(printed)
        {
            judgement = rejection_by(accept);
        }
        if judgement.objection.is_some() {
            let has_died = self.convention.has_died_of_own_bug(stderr);
            return if has_died { Err("died of an error of its own".into()) } else { Ok(judgement) };
        }
        if self.score.is_some() {
            let missing = if printed.stderr_cut.is_some() { SCORE_CUT_OFF } else { NO_SCORE };
            judgement.award = Award::Points(score().ok_or(missing)??);
        }
        Ok(judgement)
    }

    /// Reads the verdict of a program that has exited. An error says how it failed, worded to follow "the interactor".
    ///
    /// Only a package has a `scoring`. Its results keep the award, so that another group can score the same test.
    pub(super) fn judgement(
        &self,
        code: i32,
        printed: &Printed,
        files: &Files,
        scoring: Option<CaseScoring>,
    ) -> Result<Judgement, String> {
        let mut judgement = self.verdict(code, printed)?;
        if self.convention.traits().has_feedback_files {
            let written = kattis_award(code, files, scoring)?;
            judgement.award = if self.score.is_some() { judgement.award } else { written };
        }
        judgement.student_message = Some(self.student_message(&judgement, files));
        let own_words = || self.message(&["judgemessage.txt", TEAM_MESSAGE], printed, files);
        let message = match self.convention {
            Convention::AtCoder if judgement.objection.is_none() => String::new(),
            Convention::AtCoder => last_lines(&crash_reports::excerpt(atcoder::up_to_score(&printed.stderr), false)),
            Convention::Cms => cms::message(&printed.stderr),
            // Many tools reject with a traceback, of which only the cause says anything about the solver.
            Convention::Exit => crash_reports::diagnose(&printed.stderr).map_or_else(own_words, |crash| crash.cause),
            Convention::Kattis | Convention::Testlib | Convention::CodeJam => own_words(),
        };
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
    fn student_message(&self, judgement: &Judgement, files: &Files) -> String {
        match files
            .feedback(TEAM_MESSAGE)
            .filter(|lines| self.convention.traits().has_feedback_files && !lines.is_empty())
        {
            Some(lines) => last_lines(&lines),
            None if judgement.objection.is_some() => Cause::JudgeRejected.title().into(),
            None if judgement.scorecard.shortfall.is_some() => Cause::PartialPoints.title().into(),
            None => String::new(),
        }
    }

    /// What an interactor that failed had to say.
    pub(super) fn failure_message(&self, printed: &Printed, files: &Files) -> String {
        // `judgeerror.txt` comes first, and then stderr. `judgemessage.txt` is read only if both are empty.
        let fallback = if printed.stderr.trim_ascii().is_empty() { "judgemessage.txt" } else { "judgeerror.txt" };
        self.message(&["judgeerror.txt", fallback], printed, files)
    }

    /// The end of the first of these that says anything, on one line: the named feedback files, stderr and stdout.
    fn message(&self, names: &[&str], printed: &Printed, files: &Files) -> String {
        let names = if self.convention.traits().has_feedback_files { names } else { &[] };
        let feedback = names.iter().filter_map(|name| files.feedback(name));
        let streams =
            [&printed.stderr[..], printed.end_of_stdout()].into_iter().map(|it| crash_reports::excerpt(it, false));
        last_lines(&feedback.chain(streams).find(|lines| !lines.is_empty()).unwrap_or_default())
    }
}

/// The rejection of a play that the exit status accepts, but `--accept` does not. The judge's own last lines, if it has
/// any, later replace the message, so the hint gives the cause too.
fn rejection_by(accept: &Pattern) -> Judgement {
    let cause = text::escaped(format!("no line of the judge matches --accept {}", shell::quote(&accept.to_string())));
    let hint = format!("its exit status accepts, but {cause}; if the answer is right, change or drop that option");
    Judgement {
        objection: Some(Fault::new(Cause::JudgeRejected, cause).with_advice_for_teacher(hint)),
        ..Judgement::default()
    }
}

fn last_lines(lines: &[String]) -> String {
    let (earlier, last) = lines.split_at(lines.len().saturating_sub(MESSAGE_LINES));
    format!("{}{}", if earlier.is_empty() { "" } else { "... | " }, last.join(" | "))
}

fn kattis(code: i32) -> Result<Judgement, String> {
    match code {
        KATTIS_ACCEPTS => Ok(Judgement::accepted(Award::Unstated)),
        KATTIS_REJECTS => Ok(Judgement::rejected(Cause::JudgeRejected)),
        _ => Err(format!("exited with status {code}, not {KATTIS_ACCEPTS} or {KATTIS_REJECTS}")),
    }
}

/// The award in the feedback files. It is an error if those files contradict a rejection.
fn kattis_award(code: i32, files: &Files, scoring: Option<CaseScoring>) -> Result<Award, String> {
    // Where a package ignores scores, as in a pass-fail problem, one that comes with a rejection is ignored too.
    let is_scored = scoring.is_some_and(|scoring| !matches!(scoring, CaseScoring::Fixed(_)));
    let has_score = || ["score.txt", "score_multiplier.txt"].iter().any(|name| files.feedback(name).is_some());
    let number_in = |name| files.feedback(name).map(|lines| parse_score(&lines.join(" "))).transpose();
    match code {
        KATTIS_ACCEPTS => {
            let multiplier = number_in("score_multiplier.txt")?.map(Award::Multiplier);
            Ok(number_in("score.txt")?.map(Award::Points).or(multiplier).unwrap_or_default())
        }
        _ if files.has_next_pass() => Err("rejected, and yet asked for another pass".into()),
        _ if is_scored && has_score() => Err("rejected, and yet wrote a score".into()),
        _ => Ok(Award::Unstated),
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
    score
        .filter(|score| score.abs() < CaseScoring::LIMIT)
        .ok_or_else(|| format!("gave \"{}\" as the score", text::excerpt(written)))
}
