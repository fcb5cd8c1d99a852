//! The terminal at which a person plays.

use std::io::{BufRead, IsTerminal, Read, Stdout, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};

use crate::text;

const MAX_LINE: u64 = 4096;
const WIDTH: usize = 78;

/// Write to it with `writeln!`. Styles are dropped where there is no colour, so they never carry meaning alone.
pub struct Console {
    output: AutoStream<Stdout>,
}

impl Console {
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const REFUSED: Style = AnsiColor::Yellow.on_default();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();

    pub fn standard() -> Self {
        Self { output: anstream::stdout() }
    }

    /// Prompts, and gives the trimmed answer, or nothing at the end of the input.
    pub fn ask(&mut self, prompt: &str) -> std::io::Result<Option<String>> {
        write!(self, "{}{prompt}{:#} ", Self::STRONG, Self::STRONG)?;
        self.flush()?;
        let mut input = std::io::stdin().lock();
        let mut line = Vec::new();
        let length = (&mut input).take(MAX_LINE).read_until(b'\n', &mut line)?;
        let answer = text::decode(&line).trim().to_owned();
        // A terminal echoes what is typed; piped input would leave the prompt hanging.
        if length == 0 || !input.is_terminal() {
            writeln!(self, "{}", text::excerpt(&answer))?;
        }
        Ok((length > 0).then_some(answer))
    }

    /// Wraps words beside a label.
    pub fn list<'a>(&mut self, label: &str, words: impl IntoIterator<Item = &'a str>) -> std::io::Result<()> {
        write!(self, "{}{label}{:#}", Self::FAINT, Self::FAINT)?;
        let (indent, mut column) = (label.len(), label.len());
        for word in words {
            if column > indent && column + 1 + word.len() > WIDTH {
                write!(self, "\n{:indent$}", "")?;
                column = indent;
            }
            write!(self, " {word}")?;
            column += 1 + word.len();
        }
        writeln!(self)
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.output.flush()
    }
}
