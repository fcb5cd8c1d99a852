//! An uncaught exception of a program that GHC has built. Only `error` and a failed pattern tell their place.

use super::{Frame, Place, Trace, frames_from};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    with_call_stack(lines).or_else(|| failed_pattern(lines))
}

fn with_call_stack(lines: &[&str]) -> Option<Trace> {
    let heading =
        lines.iter().rposition(|line| ["CallStack (from HasCallStack):", "HasCallStack backtrace:"].contains(line))?;
    let start = heading.checked_sub(1)?;
    let frames = frames_from(lines, heading + 1, |line| {
        let (location, module) = line.split_once(", called at ")?.1.rsplit_once(" in ")?;
        Some(Place::at(location, "").filter(|_| module.starts_with("main:")))
    });
    let cause = lines[start].strip_prefix("program: ").unwrap_or(lines[start]).to_owned();
    Some(Trace { span: start..heading + 1 + frames.len(), cause, frames, may_go_on: false })
}

/// From `program: word.hs:3:1-14: Non-exhaustive patterns in function play`. The place may be `(3,1)-(4,9)`.
fn failed_pattern(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.contains(": Non-exhaustive "))?;
    let (location, cause) = lines[start].rsplit_once(": ")?;
    let (file, span) = location.strip_prefix("program: ").unwrap_or(location).rsplit_once(".hs:")?;
    let line = span.trim_start_matches('(').split([':', ',']).next()?;
    let frames = vec![Frame { span: start..start + 1, own: Place::new(&format!("{file}.hs"), line, "") }];
    Some(Trace { span: start..start + 1, cause: cause.to_owned(), frames, may_go_on: false })
}
