//! A fatal error of PHP, such as an uncaught exception.

use super::{Frame, Place, Trace};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.contains("Fatal error: "))?;
    // The report ends with `in /src/word.php on line 3`, on its first line or after a stack trace.
    let last = (start..lines.len()).find(|&index| lines[index].contains(".php on line "))?;
    let (before, line) = lines[last].rsplit_once(" on line ")?;
    // A path may hold " in " too, but it starts at the root.
    let file = &before[before.rfind(" in /").or_else(|| before.rfind(" in "))? + " in ".len()..];
    let message = lines[start].split_once("Fatal error: ")?.1.trim_start().trim_start_matches("Uncaught ");
    let cause = message.split(&format!(" in {file}")).next()?.to_owned();
    let frames = vec![Frame { span: last..last + 1, own: Place::new(file, line, "") }];
    Some(Trace { span: start..last + 1, cause, frames, may_go_on: false })
}
