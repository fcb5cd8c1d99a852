//! Reading users' text files, and showing text that others wrote.

use std::fs::File;
use std::io::Read;
use std::path::{Path, is_separator};

use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Context, Result, bad_input};

pub const MIB: u64 = 1 << 20;
const MAX_INPUT_FILE: u64 = 64 * MIB;

/// Whether two names differ at most in how their accents are encoded. A keyboard gives `é` as one character, while a
/// file name from macOS may have it as two.
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.nfc().eq(other.nfc())
}

/// Reads a dictionary, a dice file or the like.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_INPUT_FILE)
}

/// Reads a whole file, and refuses one over `limit` bytes without reading on.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = || format!("cannot read {}", shown_path(path));
    let too_large = || bad_input!("{}: over the limit of {} MiB", shown_path(path), limit / MIB);
    let file = File::open(path).with_context(unreadable)?;
    let size = file.metadata().with_context(unreadable)?.len();
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Decodes text as UTF-8, or as UTF-16 if it starts with that byte-order mark.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Makes bytes safe to show on one line: control characters, line separators and the characters that
/// reorder text are written as escapes.
pub fn escaped(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\0'..='\x1f' | '\x7f' => shown.extend((character as u8).escape_ascii().map(char::from)),
                '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                    shown.extend(character.escape_unicode());
                }
                _ => shown.push(character),
            }
        }
        shown.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    shown
}

/// Like [`escaped`], and cut to fit in a message.
pub fn excerpt(bytes: impl AsRef<[u8]>) -> String {
    clipped(bytes.as_ref(), 100)
}

/// Like [`escaped`], and cut after `width` characters.
pub fn clipped(bytes: &[u8], width: usize) -> String {
    // A character has at most four bytes, so this many are enough to tell whether the text must be cut.
    let mut shown = escaped(&bytes[..bytes.len().min(4 * (width + 1))]);
    if let Some((cut, _)) = shown.char_indices().nth(width) {
        shown.replace_range(cut.., "...");
    }
    shown
}

/// The number of the line that holds a byte, counted from 1.
pub fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    let text = text.as_ref();
    1 + memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count()
}

pub fn shown_path(path: &Path) -> String {
    escaped(path.as_os_str().as_encoded_bytes())
}

/// Returns a path with `/` as its separator, so that it is the same on every system.
pub fn with_slashes(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.map(|&byte| if is_separator(byte.into()) { b'/' } else { byte }).collect()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The first few paths or names, for a message.
pub fn listed(paths: &[impl AsRef<Path>]) -> String {
    const SHOWN: usize = 10;
    let names = paths.iter().take(SHOWN).map(|path| shown_path(path.as_ref())).collect::<Vec<_>>().join(", ");
    if paths.len() > SHOWN { format!("{names} and {} more", paths.len() - SHOWN) } else { names }
}

/// Returns a count with its noun, such as `1 word` or `2 words`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
