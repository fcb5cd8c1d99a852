//! Notes what the two sides say: for a failure's explanation, for a transcript, for `-v` and for `--save`.

use std::collections::VecDeque;
use std::io::Write;
use std::ops::ControlFlow;

use super::saved::{SavedStreams, Stream};
use crate::base::error::Result;
use crate::base::text;
use crate::games::protocol::LineSplitter;
use crate::play::transcript::{self, Speaker};

const RECENT_LINES: usize = 6;
const WIDTH: usize = 120;
const LIVE_WIDTH: usize = 1000;

#[derive(Default)]
pub struct Dialogue<'a> {
    recent: VecDeque<(Speaker, Vec<u8>)>,
    transcript: Option<transcript::Writer<'a>>,
    /// The name of the case, if its lines are shown as they come.
    live: Option<String>,
    from_referee: LineSplitter,
    from_contestant: LineSplitter,
    from_stderr: LineSplitter,
    saved: Option<SavedStreams>,
}

impl<'a> Dialogue<'a> {
    pub fn new(transcript: Option<transcript::Writer<'a>>, live: Option<String>) -> Self {
        Self { transcript, live, ..Self::default() }
    }

    pub fn saved_to(self, saved: Option<SavedStreams>) -> Self {
        Self { saved, ..self }
    }

    pub fn save(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        self.saved.as_mut().map_or(Ok(()), |saved| saved.append(stream, bytes))
    }

    pub fn wants_stderr(&self) -> bool {
        self.live.is_some() || self.saved.is_some()
    }

    pub fn note_stderr(&mut self, bytes: &[u8]) -> Result<()> {
        self.show_stderr(bytes);
        self.save(Stream::Err, bytes)
    }

    /// Shows a last line that has no newline.
    pub fn end_stderr(&mut self) {
        if !self.from_stderr.partial().is_empty() {
            self.show_stderr(b"\n");
        }
    }

    fn show_stderr(&mut self, bytes: &[u8]) {
        if let Some(case) = &self.live {
            self.from_stderr.split(bytes, |line| {
                show(case, "stderr: ", line);
                ControlFlow::Continue(())
            });
        }
    }

    pub fn note_line(&mut self, speaker: Speaker, line: &[u8]) {
        let oldest = if self.recent.len() == RECENT_LINES { self.recent.pop_front() } else { None };
        let mut kept = oldest.map_or_else(Vec::new, |(_, buffer)| buffer);
        line.clone_into(&mut kept);
        self.recent.push_back((speaker, kept));
        if let Some(transcript) = &mut self.transcript {
            transcript.line(speaker, line);
        }
        if let Some(case) = &self.live {
            show(case, speaker.mark(), line);
        }
    }

    /// Notes the lines that `bytes` completes, and hands each to `then`. If that breaks, the rest is given back.
    pub fn note<'b>(
        &mut self,
        speaker: Speaker,
        bytes: &'b [u8],
        mut then: impl FnMut(&mut Self, &[u8]) -> ControlFlow<()>,
    ) -> &'b [u8] {
        let mut splitter = std::mem::take(self.splitter(speaker));
        let rest = splitter.split(bytes, |line| {
            self.note_line(speaker, line);
            then(self, line)
        });
        *self.splitter(speaker) = splitter;
        rest
    }

    pub fn note_all(&mut self, speaker: Speaker, bytes: &[u8]) {
        self.note(speaker, bytes, |_, _| ControlFlow::Continue(()));
    }

    fn splitter(&mut self, speaker: Speaker) -> &mut LineSplitter {
        match speaker {
            Speaker::Referee => &mut self.from_referee,
            Speaker::Contestant => &mut self.from_contestant,
        }
    }

    /// What the contestant has written since its last newline.
    pub fn unfinished_line(&self) -> &[u8] {
        self.from_contestant.partial()
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty() && self.from_referee.partial().is_empty() && self.unfinished_line().is_empty()
    }

    /// The last lines, safe to show.
    pub fn recent(&self) -> Vec<String> {
        self.recent.iter().map(|(speaker, line)| format!("{}{}", speaker.mark(), text::clipped(line, WIDTH))).collect()
    }

    pub(super) fn finish_saving(&mut self) -> Result<()> {
        self.saved.take().map_or(Ok(()), SavedStreams::finish)
    }

    pub fn into_transcript(self) -> Option<transcript::Writer<'a>> {
        self.transcript
    }
}

fn show(case: &str, mark: &str, line: &[u8]) {
    let shown = format!("case {case}  {mark}{}\n", text::clipped(line, LIVE_WIDTH));
    let _ = std::io::stderr().write_all(shown.as_bytes());
}
