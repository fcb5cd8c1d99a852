//! Reads files that have one entry on each line: dictionaries, dice and boards.

use std::path::Path;

use crate::base::error::{Context, Result, ensure};
use crate::base::text;

const MAX_LINES: usize = 4_000_000;

/// The content of a file, and warnings about it.
pub struct Parsed<T> {
    pub content: T,
    pub warnings: Vec<String>,
}

/// Reads and parses a file. Errors and warnings name it.
pub fn load<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<Parsed<T>>) -> Result<T> {
    let parsed = parse(&text::read_input(path)?).with_context(|| text::shown_path(path))?;
    for warning in parsed.warnings {
        log::warn!("{}: {warning}", text::shown_path(path));
    }
    Ok(parsed.content)
}

/// Counts the lines, and fails if there are too many. Counting is far quicker than parsing them.
pub fn checked_line_count(content: &str) -> Result<usize> {
    let [feeds, returns] = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, content.as_bytes()).count());
    ensure!(feeds.max(returns) <= MAX_LINES, "over the limit of {MAX_LINES} lines");
    Ok(feeds.max(returns))
}

/// The entries and their line numbers. A line ends in LF, CRLF or CR.
pub fn entries(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = content.as_bytes();
    let (mut start, mut next_line) = (0, 1);
    memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]).filter_map(move |end| {
        let (line, entry) = (next_line, content[start..end].trim_matches(is_padding));
        // A CRLF is found as two ends with nothing between them, and only its LF counts.
        next_line += usize::from(!bytes[end..].starts_with(b"\r\n"));
        start = end + 1;
        (!entry.is_empty()).then_some((line, entry))
    })
}

/// Whether a character is trimmed from an entry: a blank, a spreadsheet's quote or separator, or a byte-order mark or
/// Ctrl-Z that was left by joining files.
fn is_padding(character: char) -> bool {
    !character.is_ascii_alphabetic()
        && (character.is_whitespace() || matches!(character, '"' | ',' | ';' | '\u{feff}' | '\x1a'))
}

/// A line that says how many entries follow.
pub struct Count<'a> {
    line: usize,
    digits: &'a str,
}

impl<'a> Count<'a> {
    pub fn parse(line: usize, entry: &'a str) -> Option<Self> {
        entry.bytes().all(|byte| byte.is_ascii_digit()).then_some(Self { line, digits: entry })
    }

    /// Checks the stated count against the entries `following` it, of which `used` were valid and not repeats. Too few
    /// entries are an error, and too many give a warning.
    pub fn check(&self, following: usize, used: usize) -> Result<Option<String>> {
        let count = self.digits.parse().unwrap_or(usize::MAX);
        let stated = format!("line {}: the count is {}", self.line, text::excerpt(self.digits));
        let found = if following == 1 { "1 entry follows".into() } else { format!("{following} entries follow") };
        ensure!(count <= following, "{stated}, but only {found}; is the file cut short?");
        Ok((count < used).then(|| format!("{stated}, but {found}; all are used")))
    }
}

/// The entries that were passed over.
#[derive(Default)]
pub struct Skipped<'a> {
    count: usize,
    first: Option<(usize, &'a str)>,
}

impl<'a> Skipped<'a> {
    pub fn add(&mut self, line: usize, entry: &'a str) {
        self.count += 1;
        self.first.get_or_insert((line, entry));
    }

    pub fn warning(&self, reason: &str) -> Option<String> {
        let (line, entry) = self.first?;
        let skipped = if self.count == 1 { "1 entry,".into() } else { format!("{} entries, the first", self.count) };
        Some(format!("skipped {skipped} on line {line}: \"{}\" is {reason}", text::excerpt(entry)))
    }
}
