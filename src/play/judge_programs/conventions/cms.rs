//! Reads the verdict of a CMS manager: an outcome on the first line of stdout, and a message on that of stderr.

use super::parse_score;
use crate::base::cause::Cause;
use crate::base::text;
use crate::play::interactor::Printed;
use crate::play::{Award, CaseScoring, Judgement};

/// An error completes a sentence that starts with "the interactor".
pub fn judgement(code: i32, printed: &Printed) -> Result<Judgement, String> {
    if code != 0 {
        return Err(format!("exited with status {code}, not 0"));
    }
    let outcome = outcome(printed)?;
    let award = Award::Points(outcome * CaseScoring::FULL);
    Ok(match outcome {
        1.0.. => Judgement::accepted(award),
        ..=0.0 => Judgement::rejected(Cause::JudgeRejected),
        _ => Judgement::partial(award),
    })
}

pub fn outcome(printed: &Printed) -> Result<f64, String> {
    let written = first_line(&printed.stdout);
    let outcome = parse_score(&written).ok().filter(|outcome| (0.0..=1.0).contains(outcome));
    outcome.ok_or_else(|| format!("printed \"{}\" on stdout, not an outcome from 0 to 1", text::excerpt(&written)))
}

/// The manager's message, or the words for the stock message that it names.
pub fn message(stderr: &[u8]) -> String {
    let line = first_line(stderr);
    match line.strip_prefix("translate:").map(str::trim) {
        Some("success") => String::new(),
        Some("partial") => "the output is partly correct".into(),
        Some("wrong") => "the output is not correct".into(),
        _ => text::clipped(line.as_bytes(), 300),
    }
}

fn first_line(stream: &[u8]) -> String {
    text::decode(stream).lines().next().unwrap_or_default().trim().into()
}
