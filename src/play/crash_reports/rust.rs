//! A panic of Rust, with or without a backtrace.

use super::{Frame, Place, Trace};

const LIBRARY_FOLDERS: [&str; 4] = ["/rustc/", "library/", "/rustlib/", "/registry/src/"];

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.starts_with("thread '") && line.contains(" panicked at "))?;
    let location = lines[start].split_once(" panicked at ")?.1.strip_suffix(':')?;
    let cause = lines.get(start + 1)?;
    let backtrace = (start + 2..lines.len()).filter_map(|index| {
        let (number, function) = lines[index].trim_start().split_once(": ")?;
        number.parse::<u32>().ok()?;
        let location = lines.get(index + 1).and_then(|line| line.trim_start().strip_prefix("at "));
        // Remove the crate's name from the start of the function's path.
        let function = function.split_once("::").filter(|_| !function.starts_with('<')).map_or(function, |it| it.1);
        let own = location.and_then(|location| own_place(location, function));
        Some(Frame { span: index..index + 1 + usize::from(location.is_some()), own })
    });
    let mut frames: Vec<Frame> = backtrace.collect();
    let end = frames.last().map_or(start + 2, |frame| frame.span.end);
    frames.push(Frame { span: start..start, own: own_place(location, "") });
    Some(Trace { span: start..end, cause: (*cause).to_owned(), frames, may_go_on: false })
}

fn own_place(location: &str, function: &str) -> Option<Place> {
    Place::at(location, function).filter(|_| !LIBRARY_FOLDERS.iter().any(|folder| location.contains(folder)))
}
