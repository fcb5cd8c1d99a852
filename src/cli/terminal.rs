//! The terminal at which a person plays, with line editing. Piped input works too.

use std::io::{self, BufRead, IsTerminal, Read, Stdout, Write};

use anstream::AutoStream;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::base::text;
use crate::games::{Answer, Console, Terminal};

/// The most bytes that are read as one line without the editor. The rest counts as the next line.
const MAX_LINE: u64 = 4096;

pub struct StandardStreams {
    output: AutoStream<Stdout>,
    /// There is none if the input or the output is not a terminal.
    editor: Option<DefaultEditor>,
}

impl StandardStreams {
    pub fn open() -> io::Result<Self> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = is_terminal.then(DefaultEditor::new).transpose().map_err(io::Error::other)?;
        Ok(Self { output: anstream::stdout(), editor })
    }

    fn ask_without_editor(&mut self, prompt: &str) -> io::Result<Answer> {
        write!(self.output, "{}{prompt}{:#} ", Console::STRONG, Console::STRONG)?;
        self.output.flush()?;
        let mut input = io::stdin().lock();
        let mut line = Vec::new();
        let length = (&mut input).take(MAX_LINE).read_until(b'\n', &mut line)?;
        let answer = text::decode(&line).trim().to_owned();
        // A terminal echoes what is typed. Without that, the line of the prompt would never end.
        if length == 0 || !input.is_terminal() {
            writeln!(self.output, "{}", text::excerpt(&answer))?;
        }
        Ok(if length > 0 { Answer::Line(answer) } else { Answer::EndOfInput })
    }
}

impl Terminal for StandardStreams {
    fn output(&mut self) -> &mut dyn Write {
        &mut self.output
    }

    fn ask(&mut self, prompt: &str) -> io::Result<Answer> {
        let Some(editor) = &mut self.editor else { return self.ask_without_editor(prompt) };
        match editor.readline(&format!("{prompt} ")) {
            Ok(line) => {
                editor.add_history_entry(&line).map_err(io::Error::other)?;
                Ok(Answer::Line(line.trim().into()))
            }
            Err(ReadlineError::Eof) => Ok(Answer::EndOfInput),
            Err(ReadlineError::Interrupted) => Ok(Answer::Interrupted),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}
