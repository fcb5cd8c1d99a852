//! Cuts a stream of bytes into lines, in bounded memory.

use std::ops::ControlFlow;

/// The longest line of a contestant, without its ending.
pub const MAX_LINE: usize = 64 << 10;

#[derive(Default)]
pub struct LineSplitter {
    /// The line that has begun, cut a little past [`MAX_LINE`].
    partial: Vec<u8>,
    /// Whether that line has been given out already, for being too long.
    is_overlong: bool,
}

impl LineSplitter {
    /// Gives `each` the lines that `bytes` completes, without LF or CRLF. A line over [`MAX_LINE`] is given as soon as
    /// that is certain, cut one byte past the limit. If `each` breaks, the bytes after that line are given back.
    pub fn split<'a>(&mut self, mut bytes: &'a [u8], mut each: impl FnMut(&[u8]) -> ControlFlow<()>) -> &'a [u8] {
        while !bytes.is_empty() {
            let newline = memchr::memchr(b'\n', bytes);
            let piece = &bytes[..newline.unwrap_or(bytes.len())];
            bytes = &bytes[newline.map_or(bytes.len(), |newline| newline + 1)..];
            let mut flow = ControlFlow::Continue(());
            if !self.is_overlong {
                // Two bytes past the limit are kept: one may be the CR of a CRLF, and the other shows the excess.
                self.partial.extend_from_slice(&piece[..piece.len().min(MAX_LINE + 2 - self.partial.len())]);
                let line = self.partial.strip_suffix(b"\r").unwrap_or(&self.partial);
                self.is_overlong = line.len() > MAX_LINE;
                if self.is_overlong || newline.is_some() {
                    flow = each(&line[..line.len().min(MAX_LINE + 1)]);
                    self.partial.clear();
                }
            }
            self.is_overlong &= newline.is_none();
            if flow.is_break() {
                break;
            }
        }
        bytes
    }

    /// The start of a line that has no newline yet.
    pub fn partial(&self) -> &[u8] {
        &self.partial
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::chance::Chance;

    fn split(stream: &[u8], mut next_size: impl FnMut() -> usize) -> Vec<Vec<u8>> {
        let (mut splitter, mut lines, mut rest) = (LineSplitter::default(), Vec::new(), stream);
        while !rest.is_empty() {
            let (piece, tail) = rest.split_at(next_size().min(rest.len()));
            splitter.split(piece, |line| {
                lines.push(line.to_vec());
                ControlFlow::Continue(())
            });
            rest = tail;
        }
        lines
    }

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let mut chance = Chance::new(1, "lines", 0);
        for _ in 0..100 {
            let lengths = [0, 1, 7, MAX_LINE - 1, MAX_LINE, MAX_LINE + 1, MAX_LINE + 2, 2 * MAX_LINE];
            let lines: Vec<Vec<u8>> = (0..4).map(|_| vec![b'x'; lengths[chance.below(lengths.len())]]).collect();
            let stream: Vec<u8> =
                lines.iter().flat_map(|line| [line, ["\n", "\r\n"][chance.below(2)].as_bytes()].concat()).collect();
            let expected: Vec<&[u8]> = lines.iter().map(|line| &line[..line.len().min(MAX_LINE + 1)]).collect();
            let bound = [3, 5000, 500_000][chance.below(3)];
            assert!(split(&stream, || 1 + chance.below(bound)) == expected);
        }
    }
}
