//! Chooses the lines of stderr that a result keeps.

use super::{Trace, WIDTH, last_trace, lines};
use crate::base::text;

const HEAD_LINES: usize = 4;
const TAIL_LINES: usize = 12;
const LINES_BEFORE_TRACE: usize = 3;
const LINES_AFTER_TRACE: usize = 4;
/// How many lines are kept at each end of a long trace. Languages differ in which end has the crash.
const TRACE_END_LINES: usize = 8;

/// The first lines, and then the report of a crash or else the last lines. They are safe to show.
pub fn excerpt(stderr: &[u8], has_crashed: bool) -> Vec<String> {
    let readable = String::from_utf8_lossy(stderr);
    let trace = has_crashed.then(|| last_trace(&lines(&readable))).flatten();
    // Split the raw bytes into the same lines as `readable`, so that the trace's indices apply and bytes that are not
    // UTF-8 can be shown escaped.
    let lines: Vec<&[u8]> =
        stderr.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty()).collect();
    let ending: Vec<usize> = match trace {
        Some(trace) => telling_lines(&trace, lines.len()),
        None => (lines.len().saturating_sub(TAIL_LINES)..lines.len()).collect(),
    };
    let is_kept = |index: usize| index < HEAD_LINES || ending.contains(&index);
    let mut shown = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let follows_kept = index == 0 || is_kept(index - 1);
        // Leaving out a single line would save nothing, because the mark for a gap takes a line too.
        if is_kept(index) || (follows_kept && is_kept(index + 1)) {
            shown.push(text::clipped(line, WIDTH).replace("\\t", "    "));
        } else if follows_kept {
            shown.push("...".to_owned());
        }
    }
    shown
}

/// The trace without the frames of libraries, what was written just before it, and the program's last lines.
fn telling_lines(trace: &Trace, line_count: usize) -> Vec<usize> {
    let mut kept = vec![true; trace.span.end];
    if trace.frames.iter().any(|frame| frame.own.is_some()) {
        for frame in trace.frames.iter().filter(|frame| frame.own.is_none()) {
            kept[frame.span.clone()].fill(false);
        }
    }
    let mut indices: Vec<usize> = trace.span.clone().filter(|&index| kept[index]).collect();
    if indices.len() > 2 * TRACE_END_LINES {
        indices.drain(TRACE_END_LINES..indices.len() - TRACE_END_LINES);
    }
    indices.extend(trace.span.start.saturating_sub(LINES_BEFORE_TRACE)..trace.span.start);
    if trace.may_go_on {
        indices.extend(trace.span.end.max(line_count.saturating_sub(LINES_AFTER_TRACE))..line_count);
    }
    indices
}
