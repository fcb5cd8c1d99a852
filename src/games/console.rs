//! The terminal at which a person plays.

use std::io::{self, BufRead, IsTerminal, Read, Stdout, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::base::text;

const BANNER: &str = "Type :help for the rules, and :quit or Ctrl-D to leave.";
const MAX_LINE: u64 = 4096;
const WIDTH: usize = 78;

/// Write to it with `writeln!`. Styles are dropped where there is no colour, so they never carry meaning alone.
pub struct Console {
    output: AutoStream<Stdout>,
    /// Only at a terminal.
    editor: Option<DefaultEditor>,
    instructions: String,
    has_left: bool,
    /// Whether they left by Ctrl-C, which the editor reads as a key.
    pub is_interrupted: bool,
}

impl Console {
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const REFUSED: Style = AnsiColor::Yellow.on_default();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();

    /// Prints the banner.
    pub fn open() -> io::Result<Self> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = is_terminal.then(DefaultEditor::new).transpose().map_err(io::Error::other)?;
        let mut console = Self {
            output: anstream::stdout(),
            editor,
            instructions: String::new(),
            has_left: false,
            is_interrupted: false,
        };
        writeln!(console, "{}{BANNER}{:#}", Self::FAINT, Self::FAINT)?;
        Ok(console)
    }

    /// Says how to play, now and whenever help is asked for.
    pub fn instruct(&mut self, instructions: String) -> io::Result<()> {
        self.instructions = instructions;
        writeln!(self.output, "{}", self.instructions)
    }

    /// Prompts, and gives the trimmed answer, or nothing once the person has left.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        while !self.has_left {
            let answer = self.read_line(prompt)?;
            // No move of any game starts with a colon.
            match answer.as_deref().map(str::to_lowercase).as_deref() {
                None | Some(":quit" | ":q") => self.has_left = true,
                Some(":help" | ":h") => writeln!(self.output, "{}\n{BANNER}", self.instructions.trim_end())?,
                Some(other) if other.starts_with(':') => {
                    let (style, typed) = (Self::REFUSED, text::excerpt(answer.unwrap_or_default()));
                    writeln!(self, "  {style}\"{typed}\" is no command. {BANNER}{style:#}")?;
                }
                Some(_) => return Ok(answer),
            }
        }
        Ok(None)
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let Some(editor) = &mut self.editor else { return self.read_plain_line(prompt) };
        match editor.readline(&format!("{prompt} ")) {
            Ok(line) => {
                editor.add_history_entry(&line).map_err(io::Error::other)?;
                Ok(Some(line.trim().into()))
            }
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => {
                self.is_interrupted = true;
                Ok(None)
            }
            Err(error) => Err(io::Error::other(error)),
        }
    }

    fn read_plain_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        write!(self, "{}{prompt}{:#} ", Self::STRONG, Self::STRONG)?;
        self.flush()?;
        let mut input = io::stdin().lock();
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
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
