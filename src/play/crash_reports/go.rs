//! A panic or a fatal error of Go.

use super::{Frame, Place, Trace};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))?;
    let is_heading = |index: &usize| lines[*index].starts_with("goroutine ");
    // The goroutine that failed comes first.
    let heading = (start..lines.len()).find(is_heading)?;
    let end = (heading + 1..lines.len()).find(is_heading).unwrap_or(lines.len());
    let frames = (heading + 2..end).filter_map(|index| {
        let location = lines[index].strip_prefix('\t')?;
        Some(Frame { span: index - 1..index + 1, own: own_place(lines[index - 1], location) })
    });
    Some(Trace { span: start..end, cause: lines[start].to_owned(), frames: frames.collect(), may_go_on: false })
}

/// From `main.play(0x1)` and `/src/word.go:12 +0x1d`.
fn own_place(call: &str, location: &str) -> Option<Place> {
    let (function, _arguments) = call.strip_prefix("main.")?.rsplit_once('(')?;
    Place::at(location.split(" +0x").next()?, function)
}
