//! An uncaught exception on the JVM.

use super::{Frame, Place, Trace};

const LIBRARY_PACKAGES: [&str; 7] = ["java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.", "scala."];

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.contains("Exception in thread \""))?;
    let mut cause = lines[start].split_once("Exception in thread \"")?.1.split_once("\" ")?.1;
    let (mut frames, mut next_frame, mut end) = (Vec::new(), 0, start + 1);
    for (index, line) in lines.iter().enumerate().skip(start + 1) {
        if let Some(frame) = line.strip_prefix("\tat ") {
            frames.insert(next_frame, Frame { span: index..index + 1, own: own_place(frame) });
            next_frame += 1;
        } else if let Some(deeper) = line.strip_prefix("Caused by: ") {
            // The frames of a deeper cause go before those that were read so far, since the innermost come first.
            (cause, next_frame) = (deeper, 0);
        } else {
            continue;
        }
        end = index + 1;
    }
    Some(Trace { span: start..end, cause: cause.to_owned(), frames, may_go_on: true })
}

/// From `Solver.play(Solver.java:12)`. A module's name may come first, as in `java.base/java.util.List.get(...)`.
fn own_place(frame: &str) -> Option<Place> {
    let (function, location) = frame.strip_suffix(')')?.split_once('(')?;
    Place::at(location, function).filter(|_| !LIBRARY_PACKAGES.iter().any(|package| function.starts_with(package)))
}
