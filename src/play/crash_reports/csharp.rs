//! An unhandled exception in .NET or Mono.

use super::{Place, Trace, frames_from};

const HEADINGS: [&str; 2] = ["Unhandled exception. ", "[ERROR] FATAL UNHANDLED EXCEPTION: "];

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let cause_in = |line: &str| HEADINGS.iter().find_map(|heading| Some(line.split_once(heading)?.1.to_owned()));
    let (start, cause) = lines.iter().enumerate().rev().find_map(|(index, line)| Some((index, cause_in(line)?)))?;
    // The message may have several lines.
    let first = (start + 1..lines.len()).find(|&index| lines[index].trim_start().starts_with("at "))?;
    let frames = frames_from(lines, first, |line| line.starts_with(' ').then(|| own_place(line)));
    Some(Trace { span: start..first + frames.len(), cause, frames, may_go_on: false })
}

/// From `at Solver.Play() in /src/word.cs:line 12`, or Mono's `at Solver.Play () [0x0000e] in /src/word.cs:12`.
fn own_place(frame: &str) -> Option<Place> {
    let (call, location) = frame.trim_start().strip_prefix("at ")?.split_once(')')?;
    let (file, line) = location.split_once(" in ")?.1.rsplit_once(':')?;
    let function = call.split('(').next()?.trim_end();
    let is_library = file.starts_with('<') || function.starts_with("System.");
    Place::new(file, line.trim_start_matches("line "), function).filter(|_| !is_library)
}
