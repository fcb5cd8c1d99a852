//! Keeps the first and the last lines of a dialogue, in a fixed amount of memory.

use std::collections::VecDeque;

use super::{NEXT_PASS, marked};
use crate::play::transcript::Speaker;
use crate::results::record::DialogueExcerpt;

/// How many lines are kept at each end.
const LINES: usize = 50;
/// A line is cut after this many characters.
const WIDTH: usize = 120;
/// A character has at most four bytes, and one character more shows that the line was longer.
const BYTES: usize = 4 * (WIDTH + 1);

#[derive(Default)]
pub struct Ends {
    first: Vec<Line>,
    /// The latest of the lines that came after `first` was full.
    last: VecDeque<Line>,
    /// How many lines came between `first` and `last`.
    omitted: usize,
}

struct Line {
    seat: usize,
    /// `None` for the line between two passes, which nobody wrote.
    speaker: Option<Speaker>,
    text: Vec<u8>,
}

impl Ends {
    pub fn add(&mut self, seat: usize, speaker: Speaker, line: &[u8]) {
        self.push(seat, Some(speaker), line);
    }

    pub fn add_next_pass(&mut self) {
        self.push(0, None, NEXT_PASS.as_bytes());
    }

    fn push(&mut self, seat: usize, speaker: Option<Speaker>, line: &[u8]) {
        let oldest = if self.last.len() == LINES { self.last.pop_front() } else { None };
        self.omitted += usize::from(oldest.is_some());
        // The buffer of the oldest line is used again, so that a line costs no allocation.
        let mut text = oldest.map_or_else(Vec::new, |oldest| oldest.text);
        line[..line.len().min(BYTES)].clone_into(&mut text);
        let line = Line { seat, speaker, text };
        if self.first.len() < LINES { self.first.push(line) } else { self.last.push_back(line) }
    }

    pub fn is_empty(&self) -> bool {
        self.first.iter().chain(&self.last).all(|line| line.speaker.is_none())
    }

    /// At most `count` of the last lines, safe to show. `count` must not exceed [`LINES`].
    pub fn latest(&self, count: usize) -> Vec<String> {
        let earlier = (self.first.len() + self.last.len()).saturating_sub(count);
        self.first.iter().chain(&self.last).skip(earlier).map(Line::shown).collect()
    }

    pub fn excerpt(&self) -> DialogueExcerpt {
        let (start, end) = (self.first.iter().map(Line::shown), self.last.iter().map(Line::shown));
        DialogueExcerpt { start: start.collect(), omitted: self.omitted, end: end.collect() }
    }
}

impl Line {
    fn shown(&self) -> String {
        marked(self.seat, self.speaker.map_or("", Speaker::mark), &self.text, WIDTH)
    }
}
