//! Writes a transcript as the case is played.

use std::io::{self, Write};

use super::escape::escape;
use super::{EXITED, GAME_VERSION, INTERACTOR_VERSION, SIGNATURE, STOPPED, Speaker};
use crate::base::fault::Fault;
use crate::games::Deal;
use crate::games::dictionary::Dictionary;
use crate::results::CaseResult;

const BUFFER: usize = 32 << 10;
const WIDTH: usize = 116;

pub struct Writer<'a> {
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// Whether its version has a line for the end of each process.
    marks_exits: bool,
    /// The first error in writing. Play goes on, and [`Self::finish`] returns it.
    status: io::Result<()>,
}

/// The text that states a case before it is played. An interactor's case has no deal.
pub fn head(game: &str, case: &str, seed: u64, deal: Option<&Deal>) -> String {
    let statement = deal.map(statement).unwrap_or_default();
    let version = if deal.is_some() { GAME_VERSION } else { INTERACTOR_VERSION };
    format!("{SIGNATURE} {version}\ngame {game}\ncase {case}\nseed {seed}\n{statement}\nplay\n")
}

impl<'a> Writer<'a> {
    /// Starts a transcript with its [`head`].
    pub fn new(output: &'a mut dyn Write, head: String) -> Self {
        let marks_exits = head.starts_with(&format!("{SIGNATURE} {INTERACTOR_VERSION}\n"));
        Self { output, buffer: head.into_bytes(), marks_exits, status: Ok(()) }
    }

    pub fn line(&mut self, seat: usize, speaker: Speaker, line: &[u8]) {
        self.write(seat, speaker.mark(), line);
    }

    /// Records that a seat's process is gone. `is_clean` means that it exited with 0 and within its limits.
    pub fn exit(&mut self, seat: usize, is_clean: bool) {
        if self.marks_exits {
            self.write(seat, if is_clean { EXITED } else { STOPPED }, b"");
        }
    }

    /// The lines of every seat but the first start with its number, as in `1> 42`.
    fn write(&mut self, seat: usize, mark: &str, line: &[u8]) {
        if seat > 0 {
            // Writing to a vector cannot fail.
            let _ = write!(self.buffer, "{seat}");
        }
        self.buffer.extend_from_slice(mark.as_bytes());
        escape(line, &mut self.buffer);
        self.buffer.push(b'\n');
        if self.buffer.len() > BUFFER {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.output.write_all(&self.buffer);
        }
        self.buffer.clear();
    }

    /// `process` is a broken limit or a bad exit. It is stored, because a replay cannot find it in the lines.
    pub fn finish(mut self, process: Option<&Fault>, result: &CaseResult) -> io::Result<()> {
        let CaseResult { cpu_ms, wall_ms, memory_kib, limits, .. } = result;
        write!(self.buffer, "end\n\n")?;
        match process {
            None => writeln!(self.buffer, "process ok")?,
            Some(Fault { verdict, message, cause, .. }) => {
                writeln!(self.buffer, "process {verdict} {message}")?;
                writeln!(self.buffer, "process-cause {}", serde_json::to_value(cause)?.as_str().unwrap_or_default())?;
            }
        }
        writeln!(self.buffer, "cpu-ms {cpu_ms} of {}", limits.cpu_ms)?;
        writeln!(self.buffer, "wall-ms {wall_ms} of {}", limits.wall_ms)?;
        writeln!(self.buffer, "memory-kib {memory_kib} of {}", limits.memory_kib)?;
        if !result.message.is_empty() {
            writeln!(self.buffer, "message {}", result.message)?;
        }
        write!(self.buffer, "verdict {}\nscore {}\n", result.verdict, result.score)?;
        self.flush();
        self.status
    }
}

fn statement(deal: &Deal) -> String {
    let setup = deal.case.setup();
    let mut lines = format!("max-misses {}\n", deal.max_misses);
    lines.extend(setup.fields().flat_map(|(key, value)| [key, " ", value, "\n"]));
    lines + &setup.dictionary.as_deref().map(dictionary).unwrap_or_default()
}

fn dictionary(dictionary: &Dictionary) -> String {
    if let Some(name) = dictionary.embedded_name() {
        return format!("dictionary {name}\n");
    }
    let mut lines = format!("dictionary {}", dictionary.len());
    // The first line counts as full, so that the first word starts a `words` line.
    let mut column = WIDTH;
    for word in dictionary.words() {
        if column + word.len() >= WIDTH {
            lines.push_str("\nwords");
            column = "words".len();
        }
        lines.extend([" ", word]);
        column += word.len() + 1;
    }
    lines + "\n"
}
