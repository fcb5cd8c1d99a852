//! The message with which Perl dies. A warning looks the same, so only the last line counts.

use super::{Frame, Place, Trace};

/// From `Illegal division by zero at word.pl line 3, <STDIN> line 1.`
pub fn parse(lines: &[&str]) -> Option<Trace> {
    let message = lines.last()?.strip_suffix('.')?;
    let end_of_file = [".pl line ", ".pm line "].iter().find_map(|mark| message.rfind(mark))? + ".pl".len();
    let (cause, file) = message[..end_of_file].rsplit_once(" at ")?;
    let line = message[end_of_file + " line ".len()..].split(',').next()?;
    let span = lines.len() - 1..lines.len();
    let is_library = file.starts_with("/usr/") && file.contains("/perl");
    let frames = vec![Frame { span: span.clone(), own: Place::new(file, line, "").filter(|_| !is_library) }];
    Some(Trace { span, cause: cause.to_owned(), frames, may_go_on: false })
}
