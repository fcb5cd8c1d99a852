//! Reads the report that a crashed program left on stderr: the cause, and the innermost frame of its own code.

mod csharp;
mod excerpt;
mod go;
mod haskell;
mod java;
mod lua;
mod native;
mod node;
mod ocaml;
mod pascal;
mod perl;
mod php;
mod python;
mod ruby;
mod rust;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path};

pub use excerpt::excerpt;

use crate::base::text;
use crate::results::Crash;

const WIDTH: usize = 200;

/// Finds the last crash report that one language's runtime wrote.
type Parser = fn(&[&str]) -> Option<Trace>;

const PARSERS: [Parser; 14] = [
    csharp::parse,
    haskell::parse,
    lua::parse,
    ocaml::parse,
    perl::parse,
    php::parse,
    ruby::parse,
    go::parse,
    java::parse,
    native::parse,
    node::parse,
    pascal::parse,
    python::parse,
    rust::parse,
];

/// The cause and the place of a crash, as its report gives them. All of the text is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub cause: String,
    pub place: Option<Place>,
}

impl Diagnosis {
    pub fn into_crash(self) -> Option<Crash> {
        let Place { file, line, function } = self.place?;
        Some(Crash { file, line, function, cause: self.cause })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// Empty if the report does not name it.
    pub function: String,
}

struct Trace {
    /// The lines of stderr that it takes up.
    span: Range<usize>,
    cause: String,
    /// Innermost first.
    frames: Vec<Frame>,
    /// Whether the program may have written the lines after the report. If not, they are the runtime's and can be left
    /// out.
    may_go_on: bool,
}

struct Frame {
    /// The lines that an excerpt leaves out if this frame is a library's. A parser leaves it empty to keep a line
    /// that also has the cause.
    span: Range<usize>,
    /// `None` in a library or the runtime.
    own: Option<Place>,
}

pub fn diagnose(stderr: &[u8]) -> Option<Diagnosis> {
    let stderr = String::from_utf8_lossy(stderr);
    let Trace { cause, frames, .. } = last_trace(&lines(&stderr))?;
    let place = frames.into_iter().find_map(|frame| frame.own);
    Some(Diagnosis { cause: text::clipped(cause.trim().as_bytes(), WIDTH), place })
}

fn lines(stderr: &str) -> Vec<&str> {
    stderr.lines().map(str::trim_ascii_end).filter(|line| !line.is_empty()).collect()
}

fn last_trace(lines: &[&str]) -> Option<Trace> {
    PARSERS.iter().filter_map(|parse| parse(lines)).max_by_key(|trace| trace.span.end)
}

/// Reads one frame from each line, from the line `first` on. `place` gives `None` for a line that is no frame, which
/// ends the list, and `Some(None)` for a frame that is not in the program's own code.
fn frames_from(lines: &[&str], first: usize, place: impl Fn(&str) -> Option<Option<Place>>) -> Vec<Frame> {
    (first..lines.len()).map_while(|index| Some(Frame { span: index..index + 1, own: place(lines[index])? })).collect()
}

impl Place {
    fn new(file: &str, line: &str, function: &str) -> Option<Self> {
        let shown = |text: &str| text::clipped(text.as_bytes(), WIDTH);
        Some(Self { file: shown(&short_name(file)), line: line.parse().ok()?, function: shown(function) })
    }

    /// From `FILE:LINE` or `FILE:LINE:COLUMN`.
    fn at(location: &str, function: &str) -> Option<Self> {
        let (rest, last) = location.rsplit_once(':')?;
        match rest.rsplit_once(':') {
            Some((file, line)) if line.parse::<u32>().is_ok() => Self::new(file, line, function),
            _ => Self::new(rest, last, function),
        }
    }
}

/// Shortens the path of a source file. It removes the user's working folder, or the path up to the `src` folder in
/// which the referee keeps its copy of the sources.
fn short_name(file: &str) -> String {
    let file = file.replace(MAIN_SEPARATOR, "/");
    let path = Path::new(&file);
    // The user's own folder may be called `referee` too, so it is taken off first.
    let path = path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path);
    let rooted = format!("/{}", path.display());
    let in_copy = rooted.rsplit_once("/referee").and_then(|(_, below)| below.split_once("/src/"));
    let short = in_copy.map_or(path, |(_, name)| Path::new(name));
    short.strip_prefix(".").unwrap_or(short).to_string_lossy().into_owned()
}
