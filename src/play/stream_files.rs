//! Keeps the exact bytes of a case's three streams, for `--save`.
//!
//! Nothing in those bytes shows that the referee wrote the files. A hidden file beside them therefore lists their
//! digests, and a later run replaces a file only if its digest is listed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::base::error::Result;
use crate::base::files::Draft;
use crate::base::outputs::{Kind, OutputFile, Outputs, start_of};
use crate::base::text::{MIB, hex, shown_path};
use crate::process::MAX_OUTPUT;

/// This equals the output limit, so a contestant's stdout is never cut.
const MAX_FILE: u64 = MAX_OUTPUT;
const DIGESTS_HEADING: &str = "referee saved streams 1\n";
const DIGESTS: Kind = Kind { name: "a list of digests", is_ours: |path| start_of(path).starts_with(DIGESTS_HEADING) };
const STREAM: Kind = Kind { name: "a saved stream", is_ours: is_listed };

#[derive(Clone, Copy)]
pub enum Stream {
    In,
    Out,
    Err,
}

/// `CASE.in`, `CASE.out` and `CASE.err`, and the file of their digests.
#[derive(Clone)]
pub struct StreamFiles {
    streams: [OutputFile; 3],
    digests: OutputFile,
}

/// The streams of a case that is being played. Their files change only when it has ended.
pub struct SavedStreams {
    files: StreamFiles,
    drafts: Vec<StreamDraft>,
}

struct StreamDraft {
    draft: Draft,
    digest: Sha256,
    /// The length of the whole stream, including any part that was cut off.
    length: u64,
}

impl StreamFiles {
    pub fn claim(outputs: &mut Outputs, folder: &Path, case: &str) -> Result<Self> {
        let [input, output, errors] = ["in", "out", "err"].map(|extension| folder.join(format!("{case}.{extension}")));
        let streams =
            [outputs.claim(&input, STREAM)?, outputs.claim(&output, STREAM)?, outputs.claim(&errors, STREAM)?];
        Ok(Self { streams, digests: outputs.claim(&digests_path(&input), DIGESTS)? })
    }
}

impl SavedStreams {
    pub fn create(files: &StreamFiles) -> Result<Self> {
        let draft = |file: &OutputFile| Ok(StreamDraft { draft: file.draft()?, digest: Sha256::new(), length: 0 });
        Ok(Self { files: files.clone(), drafts: files.streams.iter().map(draft).collect::<Result<_>>()? })
    }

    pub fn append(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        let (file, StreamDraft { draft, digest, length }) =
            (&self.files.streams[stream as usize], &mut self.drafts[stream as usize]);
        let Some(room) = MAX_FILE.checked_sub(*length) else { return Ok(()) };
        *length += bytes.len() as u64;
        if *length > MAX_FILE {
            log::warn!("{} is cut at {} MiB", shown_path(file.path()), MAX_FILE / MIB);
        }
        let kept = &bytes[..bytes.len().min(room as usize)];
        digest.update(kept);
        file.with_name(draft.write_all(kept))
    }

    pub fn finish(self) -> Result<()> {
        let mut digests = DIGESTS_HEADING.to_owned();
        for (file, StreamDraft { draft, digest, .. }) in self.files.streams.iter().zip(self.drafts) {
            file.with_name(draft.commit())?;
            digests += &(hex(&digest.finalize()) + "\n");
        }
        self.files.digests.write(digests.as_bytes())
    }
}

/// `.CASE.saved`, for any of the case's three files.
fn digests_path(stream: &Path) -> PathBuf {
    stream.with_file_name(format!(".{}.saved", stream.file_stem().unwrap_or_default().display()))
}

fn is_listed(stream: &Path) -> bool {
    let digests = start_of(&digests_path(stream));
    !digests.is_empty() && digest_of(stream).is_ok_and(|digest| digests.lines().any(|line| line == digest))
}

fn digest_of(path: &Path) -> io::Result<String> {
    let (mut file, mut digest) = (BufReader::new(File::open(path)?), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf()? {
        digest.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    Ok(hex(&digest.finalize()))
}
