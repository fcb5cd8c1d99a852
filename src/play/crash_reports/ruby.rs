//! An uncaught exception in Ruby. Its first line has the innermost frame and the cause.

use super::{Frame, Place, Trace};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let is_heading =
        |line: &&str| !line.starts_with('\t') && line.split_once(":in ").is_some_and(|it| it.1.contains("': "));
    let start = lines.iter().rposition(is_heading)?;
    let (innermost, cause) = lines[start].split_once("': ")?;
    let mut frames = vec![Frame { span: start..start, own: own_place(innermost) }];
    // The failing line and suggestions may come before the other frames.
    frames.extend((start + 1..lines.len()).filter_map(|index| {
        Some(Frame { span: index..index + 1, own: own_place(lines[index].strip_prefix("\tfrom ")?) })
    }));
    let end = frames.last()?.span.end.max(start + 1);
    Some(Trace { span: start..end, cause: cause.to_owned(), frames, may_go_on: false })
}

/// From ``word.rb:3:in `play'``.
fn own_place(frame: &str) -> Option<Place> {
    let (location, function) = frame.split_once(":in ")?;
    let is_library =
        location.starts_with("<internal:") || location.contains("/lib/ruby/") || location.contains("/gems/");
    Place::at(location, function.trim_matches(['`', '\''])).filter(|_| !is_library)
}
