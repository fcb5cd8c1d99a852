//! Reads the verdict of a tester from one of AtCoder's heuristic contests.

use super::{SCORE_CUT_OFF, parse_score};
use crate::base::cause::Cause;
use crate::base::text;
use crate::play::interactor::Printed;
use crate::play::{Award, Judgement};

const SCORE: &str = "Score = ";

/// `matched` is the score that `--score` has found. An error completes a sentence that starts with "the interactor".
pub fn judgement(code: i32, printed: &Printed, matched: Option<f64>) -> Result<Judgement, String> {
    let score = match matched {
        None => written_score(printed.end_of_stderr()).map(|score| parse_score(&score)).transpose()?,
        matched => matched,
    };
    match (code, score) {
        (0, None) if printed.stderr_cut.is_some() => Err(SCORE_CUT_OFF.into()),
        (0, None) => Err(format!("printed no \"{SCORE}\" on stderr")),
        (0, Some(score)) if score != 0.0 => Ok(Judgement::accepted(Award::Points(score))),
        _ => Ok(Judgement::rejected(Cause::JudgeRejected)),
    }
}

/// What follows the last `Score = `.
pub fn written_score(stderr: &[u8]) -> Option<String> {
    text::decode(stderr).lines().rev().find_map(|line| Some(line.rsplit_once(SCORE)?.1.to_owned()))
}

/// The part of stderr up to the end of its first line with a score. Some testers go on to print all the solver's moves.
pub fn up_to_score(stderr: &[u8]) -> &[u8] {
    let Some(start) = memchr::memmem::find(stderr, SCORE.as_bytes()) else { return stderr };
    memchr::memchr(b'\n', &stderr[start..]).map_or(stderr, |length| &stderr[..start + length])
}
