//! Reads a transcript a line at a time. Errors name the line; the caller names the file.

use std::io::{BufRead, BufReader, Read};
use std::str::FromStr;
use std::sync::Arc;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::escape::unescape;
use super::{EXITED, Entry, GAME_VERSION, INTERACTOR_VERSION, SIGNATURE, STOPPED, Speaker, split_seat};
use crate::base::cause::Cause;
use crate::base::error::{Context, Error, Result, bad_input, bail, ensure};
use crate::base::fault::Fault;
use crate::base::text::{self, MIB};
use crate::base::verdict::Verdict;
use crate::games::dictionary::{self, Dictionary, DistinctWords};
use crate::games::protocol::MAX_LINE;
use crate::games::{self, Deal, Setup};
use crate::results::{CaseLimits, CaseUsage};

/// The longest line that a transcript may have. One escaped byte takes at most four bytes, and the rest leaves room for
/// the mark and the newline.
const MAX_ESCAPED_LINE: u64 = 5 * MAX_LINE as u64;
/// The most that the head or the foot may hold. A million of the largest boards and of the longest words take 204 MiB.
const MAX_SECTION_BYTES: u64 = 210 * MIB;
const MAX_SECTION_LINES: usize = 3 * games::MAX_ROUNDS;
const MAX_BLANK_LINES: usize = 1000;
const BUFFER: usize = 64 << 10;

pub struct Reader<Input> {
    input: BufReader<DecodeReaderBytes<Input, Vec<u8>>>,
    line: String,
    line_number: usize,
    bytes: u64,
}

pub enum AnyHeader {
    Game(Header),
    Interactor(InteractorHeader),
}

pub struct InteractorHeader {
    pub case: String,
    pub seed: u64,
    /// Whether its version has a line for the end of each process.
    pub marks_exits: bool,
}

/// The head of a game's transcript.
pub struct Header {
    pub case: String,
    pub seed: u64,
    pub deal: Deal,
}

pub struct Footer {
    pub process: Option<Fault>,
    pub usage: CaseUsage,
    pub limits: CaseLimits,
    /// The recorded verdict and the number of its line. `score` is paired with its line number in the same way.
    pub verdict: (Verdict, usize),
    pub score: (f64, usize),
    /// The error to give for a wrong score if no newline follows it, since the file may then have been cut short.
    pub may_be_cut: Option<Error>,
}

impl<Input: Read> Reader<Input> {
    /// The input is UTF-8, or what a byte-order mark announces.
    pub fn new(input: Input) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input: BufReader::with_capacity(BUFFER, decoded), line: String::new(), line_number: 0, bytes: 0 }
    }

    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// Moves to the next line that is not blank. At the end of the file, the line is empty.
    fn advance(&mut self) -> Result<()> {
        for _ in 0..=MAX_BLANK_LINES {
            self.line.clear();
            self.line_number += 1;
            let number = self.line_number;
            let read = (&mut self.input).take(MAX_ESCAPED_LINE).read_line(&mut self.line);
            let length = read.with_context(|| format!("line {number}"))? as u64;
            ensure!(length < MAX_ESCAPED_LINE, "line {number} is too long for a transcript");
            self.bytes += length;
            if length == 0 || !self.line.trim_ascii().is_empty() {
                return Ok(());
            }
        }
        bail!("line {}: over {MAX_BLANK_LINES} blank lines in a row", self.line_number)
    }

    fn ensure_whole_line(&self) -> Result<()> {
        ensure!(self.line.ends_with('\n'), "line {}: the transcript is cut short", self.line_number);
        Ok(())
    }

    /// The `key value` lines up to the one whose key is `last`.
    fn section(&mut self, last: &str) -> Result<Setup> {
        let mut setup = Setup::default();
        let (byte_limit, line_limit) = (self.bytes + MAX_SECTION_BYTES, self.line_number + MAX_SECTION_LINES);
        loop {
            self.advance()?;
            let (number, line) = (self.line_number, self.line.trim());
            let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            // Only the score, which is the last line, may lack its newline. An editor may have removed it, or the file
            // may be cut within the number. The replay tells which by comparing the scores.
            if key != "score" || value.is_empty() {
                self.ensure_whole_line()?;
            }
            let is_key = key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
            ensure!(is_key, "line {number}: expected \"key value\" or \"{last}\", got \"{}\"", text::excerpt(line));
            ensure!(self.bytes < byte_limit && number < line_limit, "line {number}: too much before \"{last}\"");
            setup.try_push(key, value.trim(), number)?;
            if key == last {
                return Ok(setup);
            }
        }
    }

    /// Reads the first line, and returns the version.
    fn signature(&mut self) -> Result<u32> {
        self.advance().context("not a transcript")?;
        ensure!(!self.line.is_empty(), "the file is empty");
        let (number, expected) = (self.line_number, format!("{SIGNATURE} {GAME_VERSION}"));
        if expected.starts_with(self.line.trim()) {
            self.ensure_whole_line()?;
        }
        match self.line.trim().strip_prefix(SIGNATURE).and_then(|version| version.trim().parse().ok()) {
            Some(version @ GAME_VERSION..=INTERACTOR_VERSION) => Ok(version),
            Some(later) if later > INTERACTOR_VERSION => {
                bail!("line {number}: transcript version {later} needs a newer referee")
            }
            _ if self.line.starts_with(SIGNATURE) && self.line.trim().contains('\r') => {
                bail!("its lines end in CR; save it with LF or CRLF")
            }
            _ => bail!("line {number}: not a transcript: expected \"{expected}\""),
        }
    }

    /// Reads the head of a transcript that must be a game's.
    pub fn header(&mut self) -> Result<Header> {
        match self.any_header()? {
            AnyHeader::Game(header) => Ok(header),
            AnyHeader::Interactor(_) => bail!("this is a case of an interactor, and not of a game"),
        }
    }

    pub fn any_header(&mut self) -> Result<AnyHeader> {
        let version = self.signature()?;
        let mut setup = self.section("play")?;
        let game = setup.one("game", |name| match games::named(name) {
            None if name != games::INTERACTOR_GAME => Err("no such game"),
            game => Ok(game),
        })?;
        let case = setup.one("case", |name| Ok::<_, Error>(text::escaped(name)))?;
        let seed = setup.one("seed", u64::from_str)?;
        let Some(game) = game else {
            let marks_exits = version >= INTERACTOR_VERSION;
            return Ok(AnyHeader::Interactor(InteractorHeader { case, seed, marks_exits }));
        };
        if setup.has("dictionary") {
            setup.dictionary = Some(dictionary_of(&setup)?);
        }
        let deal =
            Deal { game, max_misses: setup.one("max-misses", u64::from_str)?, case: (game.dealing.restore)(&setup)? };
        Ok(AnyHeader::Game(Header { case, seed, deal }))
    }

    /// The next line of a game's dialogue, if it has not ended.
    pub fn dialogue_line(&mut self) -> Result<Option<(Speaker, Vec<u8>)>> {
        match self.entry()? {
            None => Ok(None),
            Some((0, Entry::Line(speaker, line))) => Ok(Some((speaker, line))),
            Some(_) => Err(self.stray_line()),
        }
    }

    /// The next line of any dialogue and its seat, if the dialogue has not ended.
    pub fn entry(&mut self) -> Result<Option<(usize, Entry)>> {
        self.advance()?;
        self.ensure_whole_line()?;
        if self.line.trim_ascii() == "end" {
            return Ok(None);
        }
        let (number, (seat, line)) = (self.line_number, split_seat(self.line.trim_ascii_start()));
        // Blanks at the end of a contestant's line are kept, because it may have written them.
        let is_contestants = line.starts_with(Speaker::Contestant.mark());
        let line = if is_contestants { line.trim_end_matches(['\n', '\r']) } else { line.trim_ascii_end() };
        for speaker in [Speaker::Referee, Speaker::Contestant] {
            // An editor may have trimmed the blank after the mark of an empty line.
            if let Some(said) = line.strip_prefix(speaker.mark()).or((line == speaker.mark().trim_end()).then_some(""))
            {
                let said = unescape(said).filter(|said| !said.contains(&b'\n'));
                let said = said.with_context(|| format!("line {number}: a damaged escape"))?;
                return Ok(Some((seat, Entry::Line(speaker, said))));
            }
        }
        match line {
            EXITED => Ok(Some((seat, Entry::Exited))),
            STOPPED => Ok(Some((seat, Entry::Stopped))),
            _ => Err(self.stray_line()),
        }
    }

    fn stray_line(&self) -> Error {
        let line = text::excerpt(self.line.trim_ascii());
        bad_input!("line {}: expected \"<\", \">\" or \"end\", got \"{line}\"", self.line_number)
    }

    /// Checks that no text is left.
    pub fn end(&mut self) -> Result<()> {
        self.advance()?;
        ensure!(self.line.is_empty(), "line {}: text after the end of the transcript", self.line_number);
        Ok(())
    }

    pub fn footer(&mut self) -> Result<Footer> {
        let foot = self.section("score")?;
        let score_line = self.line_number;
        let may_be_cut = self.ensure_whole_line().err();
        self.end()?;
        let (cpu_ms, cpu_limit) = foot.one("cpu-ms", used_of_limit)?;
        let (wall_ms, wall_limit) = foot.one("wall-ms", used_of_limit)?;
        let (memory_kib, memory_limit) = foot.one("memory-kib", used_of_limit)?;
        // Earlier releases did not write the cause, and later ones may know more causes.
        let cause = foot.values("process-cause").find_map(|(_, name)| serde_json::from_value(name.into()).ok());
        let with_cause = |fault: Fault| {
            let cause = cause.filter(|cause: &Cause| cause.verdict() == fault.verdict);
            Fault { cause: cause.unwrap_or_default(), ..fault }
        };
        Ok(Footer {
            process: foot.one("process", process_fault)?.map(with_cause),
            usage: CaseUsage { cpu_ms, wall_ms, memory_kib },
            limits: CaseLimits { cpu_ms: cpu_limit, wall_ms: wall_limit, memory_kib: memory_limit },
            verdict: (
                foot.one("verdict", Verdict::from_str)?,
                foot.values("verdict").next().map_or(0, |(line, _)| line),
            ),
            score: (foot.one("score", f64::from_str)?, score_line),
            may_be_cut,
        })
    }
}

fn used_of_limit<Used: FromStr>(value: &str) -> Result<(Used, u64)> {
    let parsed = value.split_once(" of ").and_then(|(used, limit)| Some((used.parse().ok()?, limit.parse().ok()?)));
    let is_amount = |used: &str| used.parse().is_ok_and(|used: f64| used.is_finite() && used.is_sign_positive());
    parsed.filter(|_| value.split(' ').next().is_some_and(is_amount)).context("expected \"USED of LIMIT\"")
}

fn process_fault(value: &str) -> Result<Option<Fault>> {
    if value == "ok" {
        return Ok(None);
    }
    let (verdict, message) = value.split_once(' ').context("expected \"ok\", or a verdict and its cause")?;
    let verdict: Verdict = verdict.parse().map_err(|error| bad_input!("{error}"))?;
    ensure!(!verdict.is_scored(), "{verdict} is no fault");
    Ok(Some(Fault::of_verdict(verdict, text::escaped(message))))
}

fn dictionary_of(setup: &Setup) -> Result<Arc<Dictionary>> {
    setup.one("dictionary", |value| {
        let Ok(count) = value.parse::<usize>() else {
            return Dictionary::embedded(value).context("no such embedded list");
        };
        ensure!((1..=dictionary::MAX_WORDS).contains(&count), "expected 1 to {} words", dictionary::MAX_WORDS);
        let mut words = DistinctWords::with_capacity(count);
        for (line, value) in setup.values("words") {
            for word in value.split_whitespace() {
                let is_new_word = dictionary::is_word(word, dictionary::MAX_LETTERS) && words.insert(word);
                ensure!(is_new_word, "line {line}: \"{}\" is no word, or a repeated one", text::excerpt(word));
                ensure!(words.len() <= count, "more words follow");
            }
        }
        ensure!(words.len() == count, "{} follow", text::counted(words.len(), "word"));
        Ok(Arc::new(words.into_dictionary()))
    })
}
