//! An uncaught exception in OCaml. Only the debug build prints where it was raised.

use super::{Place, Trace, frames_from};

const HEADING: &str = "Fatal error: exception ";

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.starts_with(HEADING))?;
    let is_frame = |line: &str| ["Raised ", "Re-raised ", "Called from "].iter().any(|it| line.starts_with(it));
    let frames = frames_from(lines, start + 1, |line| is_frame(line).then(|| own_place(line)));
    let cause = lines[start][HEADING.len()..].to_owned();
    Some(Trace { span: start..start + 1 + frames.len(), cause, frames, may_go_on: false })
}

/// From `Called from Word.play in file "word.ml", line 3, characters 11-26`. It may also say `lines 3-5`.
fn own_place(frame: &str) -> Option<Place> {
    let (call, location) = frame.split_once(" in file \"")?;
    let (file, rest) = location.rsplit_once('"')?;
    let line = rest.split_once(", line")?.1.trim_start_matches(['s', ' ']).split([',', '-']).next()?;
    let function = call.rsplit(' ').next()?;
    let is_library = ["Stdlib", "Camlinternal", "Str.", "Unix."].iter().any(|it| function.starts_with(it));
    Place::new(file, line, function).filter(|_| !is_library)
}
