//! What is kept of a child's stdout and stderr.

use super::MAX_OUTPUT;

const STDOUT_HEAD: usize = 256 << 10;
const STDERR_HEAD: usize = 16 << 10;
/// This is enough for the whole report of a stack overflow. The start of that report is needed, since it names the
/// cause.
const STDERR_TAIL: usize = 256 << 10;
const CUT_MARK: &[u8] = b"\n...\n";

#[derive(Default)]
pub struct Output {
    /// What has been read from stdout and not yet taken.
    stdout: Vec<u8>,
    stdout_length: u64,
    /// How far its output limit is above [`MAX_OUTPUT`].
    extra_room: u64,
    stdout_head: Vec<u8>,
    /// The start and the end of stderr, however long it is.
    stderr: Vec<u8>,
    /// How much more than [`STDERR_TAIL`] is kept of the end.
    extra_tail: usize,
    is_stderr_cut: bool,
    /// What has come on stderr and has not been taken yet. It is collected only after `follow_stderr`.
    untaken_stderr: Option<Vec<u8>>,
}

impl Output {
    /// Sets the output limit to this many bytes, or to [`MAX_OUTPUT`] if that is more.
    pub fn allow(&mut self, bytes: u64) {
        self.extra_room = bytes.saturating_sub(MAX_OUTPUT);
    }

    /// Bytes past the output limit are counted, but not kept.
    pub fn push_stdout(&mut self, bytes: &[u8]) {
        let allowed = (MAX_OUTPUT + self.extra_room).saturating_sub(self.stdout_length).min(bytes.len() as u64);
        self.stdout.extend_from_slice(&bytes[..allowed as usize]);
        self.stdout_length += bytes.len() as u64;
        if self.stdout_length <= STDOUT_HEAD as u64 {
            self.stdout_head.extend_from_slice(bytes);
        }
    }

    /// All that it has written, unless that is too much to keep.
    #[cfg(target_os = "linux")]
    pub fn all_stdout(&self) -> Option<&[u8]> {
        (self.stdout_head.len() as u64 == self.stdout_length).then_some(&self.stdout_head)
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
        self.stdout_length > MAX_OUTPUT + self.extra_room
    }

    pub fn push_stderr(&mut self, bytes: &[u8]) {
        if let Some(untaken) = &mut self.untaken_stderr {
            untaken.extend_from_slice(bytes);
        }
        self.stderr.extend_from_slice(bytes);
        let tail = STDERR_TAIL + self.extra_tail;
        if self.stderr.len() > STDERR_HEAD + 2 * tail {
            self.stderr.splice(STDERR_HEAD..self.stderr.len() - tail, CUT_MARK.iter().copied());
            self.is_stderr_cut = true;
        }
    }

    /// Keeps at least this many bytes of the end of stderr.
    pub fn keep_stderr(&mut self, bytes: usize) {
        self.extra_tail = bytes.saturating_sub(STDERR_TAIL);
    }

    /// Where the kept end starts in [`Self::stderr`], if the middle was dropped.
    pub fn stderr_cut(&self) -> Option<usize> {
        self.is_stderr_cut.then_some(STDERR_HEAD + CUT_MARK.len())
    }

    pub fn follow_stderr(&mut self) {
        self.untaken_stderr.get_or_insert_default();
    }

    #[cfg(unix)]
    pub fn is_following_stderr(&self) -> bool {
        self.untaken_stderr.is_some()
    }

    pub fn take_stderr(&mut self) -> Vec<u8> {
        self.untaken_stderr.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn stderr(&self) -> &[u8] {
        &self.stderr
    }
}
