//! What is kept of a child's stderr.

use crate::text;

const KEPT_BYTES: usize = 16 << 10;
const HEAD_LINES: usize = 4;
const TAIL_LINES: usize = 12;
const WIDTH: usize = 200;

/// The start and the end of a stream of any length.
#[derive(Default)]
pub struct HeadAndTail {
    kept: Vec<u8>,
}

impl HeadAndTail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.kept.extend_from_slice(bytes);
        if self.kept.len() > 4 * KEPT_BYTES {
            self.kept.splice(KEPT_BYTES..self.kept.len() - KEPT_BYTES, *b"\n...\n");
        }
    }

    /// The first and last lines, safe to show.
    pub fn lines(&self) -> Vec<String> {
        let lines = self.kept.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let mut lines: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).collect();
        if lines.len() > HEAD_LINES + TAIL_LINES + 1 {
            lines.splice(HEAD_LINES..lines.len() - TAIL_LINES, [b"...".as_slice()]);
        }
        lines.into_iter().map(|line| text::clipped(line, WIDTH).replace("\\t", "    ")).collect()
    }
}
