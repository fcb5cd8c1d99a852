//! Reads the verdict of a testlib interactor or checker from its exit status and all that is kept of its stderr.
//!
//! testlib prints its verdict last, but not always at the start of a line, and its message may have more lines.

use super::parse_score;
use crate::base::cause::Cause;
use crate::base::text;
use crate::play::{Award, Judgement};

const PARTIAL: &str = "partially correct (";
const POINTS: &str = "points ";
const POINTS_INFO: &str = "points_info=";
const REJECTIONS: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];

/// An error completes a sentence that starts with "the interactor".
pub fn judgement(code: i32, stderr: &[u8]) -> Result<Judgement, String> {
    let stderr = text::decode(stderr);
    // `quitf(_pc(n), ..)` exits with n, or 50 + n under TESTSYS, so only its message tells it from any other ending.
    if let Some(points) = partial(&stderr).filter(|&points| [0, 50].contains(&(code - i32::from(points)))) {
        return Ok(Judgement::partial(Award::Points(points.into())));
    }
    match code {
        0 => Ok(Judgement::accepted(Award::Unstated)),
        1 => Ok(Judgement::rejected(Cause::JudgeRejected)),
        2 | 4 | 8 => Ok(Judgement::rejected(Cause::JudgeRejectedFormat)),
        3 => Err("reported a failure of its own".into()),
        7 => points(&stderr).map(|points| Judgement::partial(Award::Points(points))),
        _ => Err(format!("exited with the unknown status {code}")),
    }
}

/// Whether stderr has text, but none of testlib's words for a rejection. A crash, too, may exit with 1 or 2.
pub fn looks_like_crash(stderr: &[u8]) -> bool {
    let stderr = text::decode(stderr);
    !stderr.trim().is_empty() && !REJECTIONS.iter().any(|words| stderr.contains(words))
}

fn partial(stderr: &str) -> Option<u8> {
    let (before, rest) = stderr.rsplit_once(PARTIAL)?;
    // The message of a rejection may quote the contestant, who could write those very words.
    let is_quoted = REJECTIONS.iter().any(|words| before.contains(words));
    let was_only_logged = is_quoted || rest.lines().skip(1).any(|line| line.starts_with("ok "));
    rest.split_once(')')?.0.parse().ok().filter(|_| !was_only_logged)
}

fn points(stderr: &str) -> Result<f64, String> {
    // `quitpi` gives a word for the judge's own use, which need not be a number.
    let number = |rest: &str| match rest.strip_prefix(POINTS_INFO) {
        Some(info) => Some(parse_score(info).unwrap_or_default()),
        None => parse_score(rest).ok(),
    };
    let mut lines = stderr.lines().rev().filter(|line| !line.trim().is_empty());
    let at_start = lines.clone().find_map(|line| number(line.strip_prefix(POINTS)?));
    let within = || lines.clone().find_map(|line| line.split(POINTS).skip(1).find_map(number));
    match at_start.or_else(within) {
        Some(points) => Ok(points),
        // Without testlib, the last line may be the score alone.
        None => parse_score(lines.next().map_or("", |last| last.strip_prefix(POINTS).unwrap_or(last))),
    }
}
