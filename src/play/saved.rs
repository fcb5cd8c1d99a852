//! Keeps the exact bytes of a case's three streams, for `--save`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result};
use crate::base::text::{MIB, shown_path};
use crate::process::MAX_OUTPUT;

/// A contestant's stdout always fits.
const MAX_FILE: u64 = MAX_OUTPUT;

#[derive(Clone, Copy)]
pub enum Stream {
    In,
    Out,
    Err,
}

pub struct SavedStreams([SavedFile; 3]);

struct SavedFile {
    path: PathBuf,
    file: File,
    /// With what was left out.
    length: u64,
}

impl SavedStreams {
    /// Makes `CASE.in`, `CASE.out` and `CASE.err`, and empties those of an earlier run.
    pub fn create(folder: &Path, case: &str) -> Result<Self> {
        let create = |extension| {
            let path = folder.join(format!("{case}.{extension}"));
            let file = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| File::create(&path));
            file.with_context(|| unwritable(&path)).map(|file| SavedFile { path, file, length: 0 })
        };
        Ok(Self([create("in")?, create("out")?, create("err")?]))
    }

    pub fn append(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        let SavedFile { path, file, length } = &mut self.0[stream as usize];
        let Some(room) = MAX_FILE.checked_sub(*length) else { return Ok(()) };
        *length += bytes.len() as u64;
        if *length > MAX_FILE {
            let _ = writeln!(std::io::stderr(), "warning: {} is cut at {} MiB", shown_path(path), MAX_FILE / MIB);
        }
        file.write_all(&bytes[..bytes.len().min(room as usize)]).with_context(|| unwritable(path))
    }
}

fn unwritable(path: &Path) -> String {
    format!("cannot write {}", shown_path(path))
}
