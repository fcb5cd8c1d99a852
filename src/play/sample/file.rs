//! Reads a sample dialogue in the `.interaction` format of Kattis packages.
//!
//! A line starts with `<` if the judge writes it, and with `>` if the solver does. A line `---` starts the next pass of
//! a multi-pass problem. People often paste these files from a statement, so blanks that cannot be seen change nothing.

use crate::base::error::{Result, bail, ensure};
use crate::base::text::{self, excerpt};
use crate::games::protocol::MAX_LINE;
use crate::play::dialogue::NEXT_PASS;
use crate::play::transcript::Speaker;

/// Each pass starts a process.
const MAX_PASSES: usize = 1000;

pub struct Sample {
    /// The lines of each pass. There is at least one pass, and none is empty.
    pub(super) passes: Vec<Vec<Line>>,
}

pub(super) struct Line {
    /// Where it is in the file, counted from 1.
    pub number: usize,
    pub speaker: Speaker,
    pub text: String,
}

impl Sample {
    /// An error names the line, and the caller names the file.
    pub fn parse(file: &[u8]) -> Result<Self> {
        // Web pages use no-break spaces, and old editors on Windows end a file with Ctrl-Z.
        let file = text::decode(file).trim_end_matches('\x1a').replace("\r\n", "\n").replace('\u{a0}', " ");
        let mut passes = vec![Vec::new()];
        for (number, line) in (1..).zip(file.split(['\n', '\r']).map(str::trim)) {
            if line == NEXT_PASS {
                ensure!(passes.len() < MAX_PASSES, "line {number}: over the limit of {MAX_PASSES} passes");
                passes.push(Vec::new());
            } else if !line.is_empty() {
                passes.last_mut().expect("there is a first pass").push(Line::parse(number, line)?);
            }
        }
        passes.retain(|pass| !pass.is_empty());
        ensure!(!passes.is_empty(), "the sample is empty");

        // The format has no space after the mark. If every line has one, it is not part of what is sent.
        if passes.iter().flatten().all(|line| line.text.is_empty() || line.text.starts_with(' ')) {
            for line in passes.iter_mut().flatten().filter(|line| !line.text.is_empty()) {
                line.text.remove(0);
            }
        }
        let has_move = passes.iter().flatten().any(|line| line.speaker == Speaker::Contestant && !line.text.is_empty());
        ensure!(has_move, "the sample has no line of the solver, so it would accept any; start those lines with \">\"");
        Ok(Self { passes })
    }

    /// The sample with a space after each mark. Files that mean the same give the same text.
    pub fn to_text(&self) -> String {
        let line = |line: &Line| format!("{}{}\n", line.speaker.mark(), line.text);
        let passes: Vec<String> = self.passes.iter().map(|pass| pass.iter().map(line).collect()).collect();
        passes.join(&format!("{NEXT_PASS}\n"))
    }
}

impl Line {
    fn parse(number: usize, line: &str) -> Result<Self> {
        let is_garbled = |letter: char| letter == char::REPLACEMENT_CHARACTER || letter == '\0';
        ensure!(!line.contains(is_garbled), "line {number} is not UTF-8 text; save the file as UTF-8");
        ensure!(line.len() <= MAX_LINE, "line {number} is over the limit of {} KiB", MAX_LINE >> 10);
        let (speaker, text) = match line.split_at_checked(1) {
            Some(("<", text)) => (Speaker::Referee, text),
            Some((">", text)) => (Speaker::Contestant, text),
            _ => bail!(
                "line {number}: expected \"<\" before a line of the judge or \">\" before one of the solver, got \"{}\"",
                excerpt(line)
            ),
        };
        Ok(Self { number, speaker, text: text.into() })
    }
}
