//! A traceback of CPython or PyPy.

use super::{Frame, Place, Trace};

const LIBRARY_FOLDERS: [&str; 6] = ["/lib/python", "/lib64/python", "/lib/pypy", "/lib_pypy/", "-packages/", r"\Lib\"];

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let start = lines.iter().rposition(|line| line.ends_with("Traceback (most recent call last):"))?;
    let cause = (start + 1..lines.len()).find(|&index| !lines[index].starts_with(' '))?;
    let (mut frames, mut end) = (Vec::new(), cause);
    for index in (start + 1..cause).rev() {
        if let Some(frame) = lines[index].strip_prefix("  File \"") {
            frames.push(Frame { span: index..end, own: own_place(frame) });
            end = index;
        }
    }
    Some(Trace { span: start..cause + 1, cause: lines[cause].to_owned(), frames, may_go_on: true })
}

/// From `word.py", line 3, in play`. A syntax error names no function.
fn own_place(frame: &str) -> Option<Place> {
    let (file, rest) = frame.rsplit_once("\", line ")?;
    let (line, function) = rest.split_once(", in ").unwrap_or((rest, ""));
    let is_library = file.starts_with('<') || LIBRARY_FOLDERS.iter().any(|folder| file.contains(folder));
    Place::new(file, line, function).filter(|_| !is_library)
}
