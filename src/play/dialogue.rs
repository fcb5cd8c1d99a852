//! Notes what the judge and the seats say: for the result, for a transcript, for `-v` and for `--save`.

mod ends;
mod images;

use std::ops::ControlFlow;
use std::path::Path;

use self::ends::Ends;
use super::stream_files::{SavedStreams, Stream};
use crate::base::error::Result;
use crate::base::text;
use crate::base::verdict::Verdict;
use crate::games::protocol::LineSplitter;
use crate::play::transcript::{self, Speaker};
use crate::results::record::{Image, PlayRecord};

/// How many lines a failure's explanation has.
const RECENT_LINES: usize = 6;
/// `-v` and `play` cut a line after this many characters.
const LIVE_WIDTH: usize = 1000;
/// The line between two passes, both in a sample and wherever a dialogue is shown.
pub(super) const NEXT_PASS: &str = "---";

#[derive(Default)]
pub struct Dialogue<'a> {
    ends: Ends,
    images: Vec<Image>,
    /// Whether the result gets the dialogue and the images even if it is AC.
    is_kept: bool,
    transcript: Option<transcript::Writer<'a>>,
    show: Option<&'a dyn Fn(&str)>,
    seats: Vec<UnfinishedLines>,
    saved: Option<SavedStreams>,
}

/// What has come on each stream of a seat since its last newline.
#[derive(Default)]
struct UnfinishedLines {
    stdin: LineSplitter,
    stdout: LineSplitter,
    stderr: LineSplitter,
}

impl<'a> Dialogue<'a> {
    pub fn written_to(self, transcript: Option<transcript::Writer<'a>>) -> Self {
        Self { transcript, ..self }
    }

    /// `show` gets each line as it comes, safe to print and after its mark, such as `< 12` or `stderr: trying 7`.
    pub fn shown_by(self, show: Option<&'a dyn Fn(&str)>) -> Self {
        Self { show, ..self }
    }

    pub fn saved_to(self, saved: Option<SavedStreams>) -> Self {
        Self { saved, ..self }
    }

    pub fn kept(self, is_kept: bool) -> Self {
        Self { is_kept, ..self }
    }

    /// Whether anyone reads the lines of a case that turns out to be AC.
    pub fn is_wanted(&self) -> bool {
        self.is_kept || self.transcript.is_some() || self.show.is_some() || self.saved.is_some()
    }

    pub fn save(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        self.saved.as_mut().map_or(Ok(()), |saved| saved.append(stream, bytes))
    }

    pub fn wants_stderr(&self) -> bool {
        self.show.is_some() || self.saved.is_some()
    }

    pub fn note_stderr(&mut self, seat: usize, bytes: &[u8]) -> Result<()> {
        self.show_stderr(seat, bytes);
        self.save(Stream::Err, bytes)
    }

    /// Shows the last line of a seat's stderr, if that has no newline.
    pub fn end_stderr(&mut self, seat: usize) {
        if !self.seat(seat).stderr.partial().is_empty() {
            self.show_stderr(seat, b"\n");
        }
    }

    fn show_stderr(&mut self, seat: usize, bytes: &[u8]) {
        if let Some(show) = self.show {
            self.seat(seat).stderr.split(bytes, |line| {
                show(&marked(seat, "stderr: ", line, LIVE_WIDTH));
                ControlFlow::Continue(())
            });
        }
    }

    pub fn note_line(&mut self, seat: usize, speaker: Speaker, line: &[u8]) {
        self.ends.add(seat, speaker, line);
        if let Some(transcript) = &mut self.transcript {
            transcript.line(seat, speaker, line);
        }
        if let Some(show) = self.show {
            show(&marked(seat, speaker.mark(), line, LIVE_WIDTH));
        }
    }

    /// Notes each line that `bytes` completes, and hands it to `then`. If `then` breaks, the unread bytes are returned.
    pub fn note<'b>(
        &mut self,
        seat: usize,
        speaker: Speaker,
        bytes: &'b [u8],
        mut then: impl FnMut(&mut Self, &[u8]) -> ControlFlow<()>,
    ) -> &'b [u8] {
        let mut splitter = std::mem::take(self.splitter(seat, speaker));
        let rest = splitter.split(bytes, |line| {
            self.note_line(seat, speaker, line);
            then(self, line)
        });
        *self.splitter(seat, speaker) = splitter;
        rest
    }

    pub fn note_all(&mut self, seat: usize, speaker: Speaker, bytes: &[u8]) {
        self.note(seat, speaker, bytes, |_, _| ControlFlow::Continue(()));
    }

    /// Marks the start of a further pass. A transcript needs no mark, as it records the exit of each process.
    pub fn note_next_pass(&mut self) {
        self.ends.add_next_pass();
        if let Some(show) = self.show {
            show(NEXT_PASS);
        }
    }

    /// Notes in the transcript that a seat's process is gone.
    pub fn note_exit(&mut self, seat: usize, is_clean: bool) {
        if let Some(transcript) = &mut self.transcript {
            transcript.exit(seat, is_clean);
        }
    }

    /// Notes a last line that has no newline, if there is one.
    pub fn end_line(&mut self, seat: usize, speaker: Speaker) {
        if !self.splitter(seat, speaker).partial().is_empty() {
            self.note_all(seat, speaker, b"\n");
        }
    }

    fn seat(&mut self, seat: usize) -> &mut UnfinishedLines {
        if seat >= self.seats.len() {
            self.seats.resize_with(seat + 1, UnfinishedLines::default);
        }
        &mut self.seats[seat]
    }

    fn splitter(&mut self, seat: usize, speaker: Speaker) -> &mut LineSplitter {
        match speaker {
            Speaker::Referee => &mut self.seat(seat).stdin,
            Speaker::Contestant => &mut self.seat(seat).stdout,
        }
    }

    /// What a seat has written since its last newline.
    pub fn unfinished_line(&self, seat: usize) -> &[u8] {
        self.seats.get(seat).map_or(&[], |lines| lines.stdout.partial())
    }

    /// Whether nobody has written a byte.
    pub fn is_empty(&self) -> bool {
        let is_silent = |lines: &UnfinishedLines| lines.stdin.partial().is_empty() && lines.stdout.partial().is_empty();
        self.ends.is_empty() && self.seats.iter().all(is_silent)
    }

    /// The last lines, safe to show.
    pub fn recent(&self) -> Vec<String> {
        self.ends.latest(RECENT_LINES)
    }

    /// Takes the pictures from a judge's feedback folder, unless the result will not keep them.
    pub fn note_images(&mut self, folder: &Path, is_accepted: bool) {
        if self.is_kept || !is_accepted {
            self.images = images::read(folder);
        }
    }

    /// What a result with this verdict keeps of the play.
    pub fn record(&mut self, verdict: Verdict) -> PlayRecord {
        let dialogue = (self.is_kept || verdict != Verdict::Ac).then(|| self.ends.excerpt());
        PlayRecord { dialogue, images: std::mem::take(&mut self.images), ..PlayRecord::default() }
    }

    pub(super) fn finish_saving(&mut self) -> Result<()> {
        self.saved.take().map_or(Ok(()), SavedStreams::finish)
    }

    pub fn into_transcript(self) -> Option<transcript::Writer<'a>> {
        self.transcript
    }
}

/// As in a transcript, the lines of every seat but the first start with its number.
fn marked(seat: usize, mark: &str, line: &[u8], width: usize) -> String {
    let number = if seat == 0 { String::new() } else { seat.to_string() };
    format!("{number}{mark}{}", text::clipped(line, width))
}
