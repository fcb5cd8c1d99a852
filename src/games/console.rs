//! How a game talks to a person. `cli` supplies the terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::base::text;

const BANNER: &str = "Type :help for the rules, and :quit or Ctrl-D to leave.";
const WIDTH: usize = 78;

pub trait Terminal {
    fn output(&mut self) -> &mut dyn Write;

    /// Shows the prompt, and waits for a line.
    fn ask(&mut self, prompt: &str) -> io::Result<Answer>;
}

pub enum Answer {
    /// A line, without surrounding blanks.
    Line(String),
    EndOfInput,
    /// Ctrl-C was pressed. The line editor reads that as a key, so no signal comes.
    Interrupted,
}

/// Write to it with `writeln!`. Styles are dropped where there is no colour, so they never carry meaning alone.
pub struct Console {
    terminal: Box<dyn Terminal>,
    instructions: String,
    has_left: bool,
    /// Whether the person left by Ctrl-C.
    pub is_interrupted: bool,
}

impl Console {
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const REFUSED: Style = AnsiColor::Yellow.on_default();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();

    /// Prints the banner.
    pub fn open(terminal: Box<dyn Terminal>) -> io::Result<Self> {
        let mut console = Self { terminal, instructions: String::new(), has_left: false, is_interrupted: false };
        writeln!(console, "{}{BANNER}{:#}", Self::FAINT, Self::FAINT)?;
        Ok(console)
    }

    /// Says how to play, now and whenever help is asked for.
    pub fn instruct(&mut self, instructions: String) -> io::Result<()> {
        self.instructions = instructions;
        writeln!(self.terminal.output(), "{}", self.instructions)
    }

    /// Prompts, and gives the trimmed answer, or nothing once the person has left.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        while !self.has_left {
            let answer = self.read_line(prompt)?;
            // No move of any game starts with a colon.
            match answer.as_deref().map(str::to_lowercase).as_deref() {
                None | Some(":quit" | ":q") => self.has_left = true,
                Some(":help" | ":h") => writeln!(self.terminal.output(), "{}\n{BANNER}", self.instructions.trim_end())?,
                Some(other) if other.starts_with(':') => {
                    let (style, typed) = (Self::REFUSED, text::excerpt(answer.unwrap_or_default()));
                    writeln!(self, "  {style}\"{typed}\" is not a command. {BANNER}{style:#}")?;
                }
                Some(_) => return Ok(answer),
            }
        }
        Ok(None)
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        match self.terminal.ask(prompt)? {
            Answer::Line(line) => return Ok(Some(line)),
            Answer::Interrupted => self.is_interrupted = true,
            Answer::EndOfInput => {}
        }
        Ok(None)
    }

    /// Wraps words beside a label.
    pub fn list<'a>(&mut self, label: &str, words: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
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
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.terminal.output().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.terminal.output().flush()
    }
}
