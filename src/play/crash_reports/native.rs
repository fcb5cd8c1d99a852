//! What C and C++ leave behind: a sanitizer's report, a failed assertion or an uncaught exception.

use super::{Frame, Place, Trace};

/// A source path that starts with one of these belongs to a system library or header. Such paths appear in a trace if
/// the library's debug symbols are installed.
const LIBRARY_FOLDERS: [&str; 13] = [
    "/usr/",
    "/bin/../",
    "../",
    "assert/",
    "csu/",
    "debug/",
    "libio/",
    "malloc/",
    "nptl/",
    "signal/",
    "stdio-common/",
    "stdlib/",
    "string/",
];

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let is_report = |line: &&str| line.contains("ERROR: AddressSanitizer: ") || line.contains(": runtime error: ");
    let Some(start) = lines.iter().rposition(is_report) else { return abort_message(lines) };
    let end = (start + 1..lines.len()).find(|&index| lines[index].starts_with("SUMMARY: ")).unwrap_or(lines.len());
    let stack = (start..end).filter_map(|index| {
        let frame = lines[index].trim_start().strip_prefix('#')?;
        Some(Frame { span: index..index + 1, own: own_place(frame) })
    });
    let mut frames: Vec<Frame> = stack.collect();
    if let Some((location, cause)) = lines[start].split_once(": runtime error: ") {
        // Go's panics also contain ": runtime error: ", but with no `FILE:LINE` before it. The `?` then returns `None`,
        // so that a panic is not taken for a sanitizer's report.
        frames
            .push(Frame { span: start..start, own: Some(Place::at(location, "")?).filter(|_| !is_library(location)) });
        return Some(Trace { span: start..end, cause: cause.to_owned(), frames, may_go_on: false });
    }
    let cause = address_error(&lines[start..end])?;
    Some(match abort_message(&lines[..start]).filter(|_| cause == "ABRT") {
        Some(abort) => Trace { span: abort.span.start..end, cause: abort.cause, frames, may_go_on: false },
        None => Trace { span: start..end, cause, frames, may_go_on: false },
    })
}

/// Such as `heap-buffer-overflow: READ of size 4`, without the addresses.
fn address_error(report: &[&str]) -> Option<String> {
    let kind = report[0].split_once("AddressSanitizer: ")?.1.split(" on ").next()?;
    let access = report.iter().find(|line| line.starts_with("READ of size") || line.starts_with("WRITE of size"));
    Some(match (kind, access.and_then(|access| access.split(" at ").next())) {
        ("SEGV", _) if report.iter().any(|line| line.ends_with("the zero page.")) => "use of a null pointer".to_owned(),
        ("SEGV", _) => "bad memory access".to_owned(),
        (kind, Some(access)) => format!("{kind}: {access}"),
        (kind, None) => kind.to_owned(),
    })
}

/// From `3 0x55d01a3a077e in Solver::play(int) word.cpp:12`. Without symbols, a module in brackets comes last.
fn own_place(frame: &str) -> Option<Place> {
    let (_, rest) = frame.split_once(" in ")?;
    // A signature and a path may both hold blanks.
    let (function, location) = match rest.rfind(')') {
        Some(close) => (rest.split('(').next()?, rest[close + 1..].trim_start().trim_start_matches("const ")),
        None => rest.split_once(' ')?,
    };
    Place::at(location, function).filter(|_| !is_library(location) && !function.starts_with("__"))
}

fn is_library(location: &str) -> bool {
    let location = location.trim_start_matches("./");
    LIBRARY_FOLDERS.iter().any(|folder| location.starts_with(folder)) || location.contains("/include/c++/")
}

/// What the C or C++ library wrote just before it called `abort`.
fn abort_message(lines: &[&str]) -> Option<Trace> {
    const UNCAUGHT: &str = "terminate called after throwing an instance of '";
    let is_assertion = |line: &str| line.contains(": Assertion ") && line.ends_with(" failed.");
    let start = lines.iter().rposition(|line| line.starts_with(UNCAUGHT) || is_assertion(line))?;
    if let Some(name) = lines[start].strip_prefix(UNCAUGHT) {
        let what = lines.get(start + 1).and_then(|line| line.trim_start().strip_prefix("what():"));
        let name = name.trim_end_matches('\'');
        let cause = what.map_or(format!("uncaught {name}"), |what| format!("uncaught {name}: {}", what.trim()));
        return Some(Trace {
            span: start..start + 1 + usize::from(what.is_some()),
            cause,
            frames: Vec::new(),
            may_go_on: false,
        });
    }
    let (origin, condition) = lines[start].split_once(": Assertion ")?;
    let frames = vec![Frame { span: start..start, own: assertion_place(origin) }];
    Some(Trace {
        span: start..start + 1,
        cause: format!("Assertion {}", condition.trim_end_matches('.')),
        frames,
        may_go_on: false,
    })
}

/// From `program: word.c:14: play`.
fn assertion_place(origin: &str) -> Option<Place> {
    let (location, signature) = origin.split_once(": ")?.1.split_once(": ")?;
    let function = signature.split('(').next()?.rsplit(' ').next()?;
    Place::at(location, function).filter(|_| !is_library(location))
}
