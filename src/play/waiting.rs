//! Says why a contestant was waiting when it should have moved, in the terms of its own language.

use super::crash_reports;
use crate::base::cause::Cause;
use crate::base::text::excerpt;
use crate::games::protocol::Move;
use crate::process::{Inspection, Runtime};

/// What is known of a contestant that was ended for waiting.
#[derive(Default)]
pub struct Waiting<'a> {
    pub inspection: Inspection,
    /// What it wrote after its last newline.
    pub unfinished_line: &'a [u8],
    /// Whether neither side has written a byte, which can happen only with an interactor.
    pub is_silent: bool,
}

/// What became of the move that was due.
enum Unsent {
    Unflushed(Vec<u8>),
    NoNewline(Vec<u8>),
    NeitherHasBegun,
    ReadsTooMuch,
    Unknown,
}

impl Waiting<'_> {
    /// The detail to append to the message of a deadlock. It may be empty.
    pub fn detail(&self) -> String {
        match self.unsent() {
            Unsent::Unflushed(line) => format!("; \"{}\" is still in its output buffer", excerpt(line)),
            Unsent::NeitherHasBegun => "; neither side has written anything".into(),
            Unsent::ReadsTooMuch => match crash_reports::diagnose(&self.inspection.traceback).and_then(|it| it.place) {
                Some(place) => format!("; it reads a line too many at {}:{}", place.file, place.line),
                None => "; it reads a line too many".into(),
            },
            Unsent::NoNewline(_) | Unsent::Unknown => String::new(),
        }
    }

    pub fn hint(&self) -> String {
        let flush = match self.inspection.runtime {
            Some(Runtime::C) => "call fflush(stdout) after each move",
            Some(Runtime::Cpp) => "end each move with std::endl, or call fflush(stdout) after printf",
            Some(Runtime::CSharp) => "call Flush() on the StreamWriter after each move",
            Some(Runtime::Haskell) => "import System.IO, and call hFlush stdout after each move",
            Some(Runtime::Lua) => "call io.flush() after each move",
            Some(Runtime::OCaml) => "send each move with print_endline, or end its format with \\n%!",
            Some(Runtime::Perl) => "set $| = 1 at the start",
            Some(Runtime::Php) => "call ob_flush() after each move, or do without ob_start()",
            Some(Runtime::Ruby) => "set $stdout.sync = true at the start",
            Some(Runtime::Go) => "call Flush() on the bufio.Writer after each move",
            Some(Runtime::Java) => "call flush() on the PrintWriter or BufferedWriter after each move",
            Some(Runtime::Node) => "send each move at once with console.log, as the input ends only after FINISH",
            Some(Runtime::Pascal) => "call flush(output) after each move",
            Some(Runtime::Python) => "print each move with print(..., flush=True)",
            Some(Runtime::Rust) => "call flush() on the BufWriter after each move",
            Some(Runtime::Shell) | None => "flush stdout after each move",
        };
        match self.unsent() {
            Unsent::Unflushed(_) => flush.into(),
            Unsent::NoNewline(line) => {
                format!("end the move with a newline, then flush: \"{}\" has none", excerpt(line))
            }
            Unsent::NeitherHasBegun => {
                format!("if the interactor speaks first, it must flush its output; if the solver does, {flush}")
            }
            Unsent::ReadsTooMuch => {
                let how = if self.inspection.runtime == Some(Runtime::Node) { " with console.log" } else { "" };
                format!(
                    "no move is waiting to be flushed; the last line above needs one, so send it{how} before reading on"
                )
            }
            Unsent::Unknown => format!("{flush}; and read only the lines that are due"),
        }
    }

    pub fn cause(&self) -> Cause {
        match self.unsent() {
            Unsent::Unflushed(_) => Cause::Unflushed,
            Unsent::NoNewline(_) => Cause::NoNewline,
            Unsent::NeitherHasBegun => Cause::NeitherBegins,
            Unsent::ReadsTooMuch => Cause::ReadsTooMuch,
            Unsent::Unknown => Cause::WaitsForInput,
        }
    }

    fn unsent(&self) -> Unsent {
        let unflushed = self.inspection.unflushed.as_deref();
        let unsent = [self.unfinished_line, unflushed.unwrap_or_default()].concat();
        let mut lines = unsent.split_inclusive(|&byte| byte == b'\n');
        // Empty lines and comments are no moves, so they are passed over.
        match lines.find(|line| !matches!(Move::parse(line.trim_ascii()), Some(Move::Nothing))) {
            Some(line) if line.ends_with(b"\n") => Unsent::Unflushed(line.trim_ascii().to_vec()),
            Some(line) => Unsent::NoNewline(line.to_vec()),
            None if self.is_silent => Unsent::NeitherHasBegun,
            // Its output buffer could be read, and holds no move.
            None if unflushed.is_some() => Unsent::ReadsTooMuch,
            None => Unsent::Unknown,
        }
    }
}
