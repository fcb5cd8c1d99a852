//! A run-time error or an unhandled exception of Free Pascal.

use super::{Frame, Place, Trace};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| {
        line.starts_with("Runtime error ") || line.starts_with("An unhandled exception occurred at $")
    })?;
    let (cause, first_frame) = match lines[start].strip_prefix("Runtime error ") {
        Some(rest) => (runtime_error(rest.split_once(" at $")?.0), start + 1),
        None => ((*lines.get(start + 1)?).to_owned(), start + 2),
    };
    let frames: Vec<Frame> = (first_frame..lines.len())
        .take_while(|&index| lines[index].starts_with("  $"))
        .map(|index| Frame { span: index..index + 1, own: own_place(lines[index]) })
        .collect();
    Some(Trace { span: start..first_frame + frames.len(), cause, frames, may_go_on: false })
}

fn runtime_error(number: &str) -> String {
    let meaning = match number {
        "106" => ": not a number",
        "200" => ": division by zero",
        "201" => ": out of range",
        "202" => ": stack overflow",
        "215" => ": arithmetic overflow",
        "216" => ": bad memory access",
        _ => "",
    };
    format!("runtime error {number}{meaning}")
}

/// From `  $0000000000401090  PLAY,  line 5 of word.pas`.
fn own_place(frame: &str) -> Option<Place> {
    let (function, location) = frame.trim_start().split_once(' ')?.1.split_once("line ")?;
    let (line, file) = location.split_once(" of ")?;
    Place::new(file, line, function.trim().trim_end_matches(','))
}
