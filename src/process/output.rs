//! What is kept of a child's stdout and stderr.

use super::MAX_OUTPUT;
use crate::text;

const KEPT_BYTES: usize = 16 << 10;
const HEAD_LINES: usize = 4;
const TAIL_LINES: usize = 12;
const WIDTH: usize = 200;

#[derive(Default)]
pub struct Output {
    /// What has been read from stdout and not yet taken.
    stdout: Vec<u8>,
    stdout_length: u64,
    /// The start and the end of stderr, however long it is.
    stderr: Vec<u8>,
}

impl Output {
    /// Bytes past the output limit are counted, but not kept.
    pub fn push_stdout(&mut self, bytes: &[u8]) {
        let allowed = MAX_OUTPUT.saturating_sub(self.stdout_length).min(bytes.len() as u64);
        self.stdout.extend_from_slice(&bytes[..allowed as usize]);
        self.stdout_length += bytes.len() as u64;
    }

    /// Replaces `bytes` with what has come since the last call.
    pub fn take_stdout(&mut self, bytes: &mut Vec<u8>) {
        bytes.clear();
        std::mem::swap(&mut self.stdout, bytes);
    }

    pub fn has_untaken_stdout(&self) -> bool {
        !self.stdout.is_empty()
    }

    pub fn is_over_limit(&self) -> bool {
        self.stdout_length > MAX_OUTPUT
    }

    pub fn push_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend_from_slice(bytes);
        if self.stderr.len() > 4 * KEPT_BYTES {
            self.stderr.splice(KEPT_BYTES..self.stderr.len() - KEPT_BYTES, *b"\n...\n");
        }
    }

    /// The first and last lines of stderr, safe to show.
    pub fn stderr_lines(&self) -> Vec<String> {
        let lines = self.stderr.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let mut lines: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).collect();
        if lines.len() > HEAD_LINES + TAIL_LINES + 1 {
            lines.splice(HEAD_LINES..lines.len() - TAIL_LINES, [b"...".as_slice()]);
        }
        lines.into_iter().map(|line| text::clipped(line, WIDTH).replace("\\t", "    ")).collect()
    }
}
