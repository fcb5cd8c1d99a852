//! Tells whether the files of a program have changed.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use sha2::{Digest, Sha256};

use super::LanguageTable;
use super::source::Source;
use crate::base::error::{Context, Result};
use crate::base::text::{self, shown_path};

/// What changes when a file is written, and can be learned without reading it.
#[derive(Clone, Copy, PartialEq)]
pub struct FileState {
    pub size: u64,
    /// The time of the last change, counted from 1970.
    modified: Duration,
}

impl FileState {
    /// Gives nothing if the path leads to no file.
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok().filter(|found| found.is_file())?;
        Some(Self {
            size: found.len(),
            modified: found.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default(),
        })
    }
}

impl fmt::Display for FileState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes at {}", self.size, self.modified.as_nanos())
    }
}

/// The name and digest of a file and, if it is a source, of each file that a build takes along with it.
pub fn built_files(path: &Path, languages: &LanguageTable) -> Result<Vec<(PathBuf, String)>> {
    let languages = languages.languages()?;
    // Earlier releases lacked the secondary languages, and stored only the digest of such a judge's main file. That is
    // kept, so that their results stay valid. Its modules are still compared, as files near the judge.
    let Some(language) = languages.of_file(path).filter(|language| !language.secondary) else {
        return Ok(vec![(super::split(path).1.into(), file_digest(path)?)]);
    };
    let files = Source::of_file(path, language, true)?.tree.files.into_iter();
    Ok(files.map(|(name, content)| (name, text::hex(&Sha256::digest(content.bytes)))).collect())
}

/// Returns a file's SHA-256 digest in hex. The file is read in pieces, so it may be of any size.
pub fn file_digest(path: &Path) -> Result<String> {
    let read = || {
        let (mut file, mut digest) = (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
        while let chunk @ [_, ..] = file.fill_buf()? {
            let length = chunk.len();
            digest.update(chunk);
            file.consume(length);
        }
        std::io::Result::Ok(text::hex(&digest.finalize()))
    };
    read().with_context(|| format!("cannot read {}", shown_path(path)))
}
