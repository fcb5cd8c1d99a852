//! An uncaught exception in Node. It quotes the line that threw, marks it with `^`, and then prints what was thrown.

use super::{Frame, Place, Trace};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let is_mark = |line: &&str| line.trim_start().bytes().all(|byte| byte == b'^');
    let mark = lines.iter().rposition(is_mark)?;
    let start = mark.checked_sub(2)?;
    let (_file, line) = lines[start].rsplit_once(':')?;
    line.parse::<u32>().ok()?;
    let cause = lines.get(mark + 1)?;
    let stack = (mark + 2..lines.len()).filter_map(|index| {
        let frame = lines[index].strip_prefix("    at ")?.trim_end_matches(" {").trim_start_matches("async ");
        let named = frame.strip_suffix(')').and_then(|frame| frame.split_once(" ("));
        let (function, location) = named.unwrap_or(("<anonymous>", frame));
        Some(Frame { span: index..index + 1, own: own_place(location, function) })
    });
    let mut frames: Vec<Frame> = stack.collect();
    let end = frames.last().map_or(mark + 2, |frame| frame.span.end);
    // Only an `Error` has a stack, and a deep one may be cut before the contestant's code.
    frames.push(Frame { span: start..mark + 1, own: own_place(lines[start], "") });
    Some(Trace { span: start..end, cause: (*cause).to_owned(), frames, may_go_on: false })
}

fn own_place(location: &str, function: &str) -> Option<Place> {
    let is_runtime = ["node:", "internal/", "<"].iter().any(|start| location.starts_with(start));
    let place = Place::at(location.trim_start_matches("file://"), function);
    place.filter(|_| !is_runtime && !location.contains("/node_modules/"))
}
