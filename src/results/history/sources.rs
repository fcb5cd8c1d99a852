//! The sources of recorded runs. Each content is stored once, in a file that is named after its digest.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::FOLDER;
use crate::base::error::{Context, Result, ensure};
use crate::base::files;
use crate::base::text::{self, MIB, excerpt};

/// The most that the files of one run may hold.
pub const MAX_RUN_SIZE: u64 = 4 * MIB;
/// The most that the files of all runs may hold.
const MAX_TOTAL_SIZE: u64 = 64 * MIB;
/// When the store is full, it is cut down to this size, so that the next runs have room.
const PRUNED_SIZE: u64 = 48 * MIB;
/// A file that is younger than this may belong to a run whose record is just being written.
const JUST_WRITTEN: Duration = Duration::from_secs(2);

/// What it takes to play the program of a run again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sources {
    /// PROGRAM and its arguments. It is empty for the reference contestant, which has no files.
    pub command: Vec<Word>,
    pub files: Vec<SourceFile>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Word {
    /// A recorded file or folder, named as in [`SourceFile::path`].
    Path(String),
    Text(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SourceFile {
    /// It starts from the deepest folder that holds all the files, and has `/` between its parts.
    pub path: String,
    pub sha256: String,
    pub executable: bool,
}

/// Sources with the content of each file, in the same order.
pub struct Snapshot {
    pub sources: Sources,
    pub contents: Vec<Vec<u8>>,
}

impl SourceFile {
    pub fn new(path: String, content: &[u8], executable: bool) -> Self {
        Self { path, sha256: digest(content), executable }
    }

    fn read(&self) -> Result<Vec<u8>> {
        let name = excerpt(&self.path);
        // A record may come from someone else's folder, so its paths are not trusted.
        let is_inside = Path::new(&self.path).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_inside && !self.path.is_empty(), "the recorded path \"{name}\" leads out of the folder");
        let stored = self.stored_path().with_context(|| format!("the recorded copy of {name} is gone"))?;
        let content = text::read_at_most(&stored, MAX_RUN_SIZE)?;
        ensure!(digest(&content) == self.sha256, "the recorded copy of {name} is damaged");
        Ok(content)
    }

    fn stored_path(&self) -> Option<PathBuf> {
        Some(folder().join(&self.sha256)).filter(|path| is_digest(&self.sha256) && path.is_file())
    }
}

impl Sources {
    /// Whether the store still has all the files.
    pub fn are_kept(&self) -> bool {
        self.files.iter().all(|file| file.stored_path().is_some())
    }

    /// A short name for this content. Runs of the same files have the same version.
    pub fn version(&self) -> Option<String> {
        let digests: String = self.files.iter().map(|file| file.sha256.as_str()).collect();
        (!self.files.is_empty() && self.are_kept()).then(|| digest(digests.as_bytes())[..7].into())
    }

    pub fn load(&self) -> Result<Snapshot> {
        let contents = self.files.iter().map(SourceFile::read).collect::<Result<_>>()?;
        Ok(Snapshot { sources: self.clone(), contents })
    }
}

impl Snapshot {
    /// Stores the contents that the store lacks, or has only a damaged copy of.
    pub(super) fn store(&self) -> Result<()> {
        for (file, content) in self.sources.files.iter().zip(&self.contents) {
            if file.read().is_err() {
                files::write_whole(&folder().join(&file.sha256), content.as_slice())?;
            }
        }
        Ok(())
    }
}

pub(super) fn is_full() -> bool {
    stored().iter().map(|(_, file)| file.len()).sum::<u64>() > MAX_TOTAL_SIZE
}

/// Removes the contents that none of these sources needs. They come in order of importance. If the store is full, it
/// keeps only as many of them as fit.
pub(super) fn keep_only<'a>(wanted: impl Iterator<Item = &'a Sources>) -> Result<()> {
    let (room, mut used) = (if is_full() { PRUNED_SIZE } else { MAX_TOTAL_SIZE }, 0);
    let (mut kept, mut known) = (HashSet::<&str>::new(), HashSet::<&str>::new());
    for sources in wanted {
        let digests = HashSet::<&str>::from_iter(sources.files.iter().map(|file| file.sha256.as_str()));
        let new = digests.difference(&kept).filter(|name| is_digest(name));
        let size: u64 = new.flat_map(|name| folder().join(name).metadata()).map(|file| file.len()).sum();
        if sources.are_kept() && used + size <= room {
            used += size;
            kept.extend(&digests);
        }
        known.extend(digests);
    }
    for (name, file) in stored() {
        let age = file.modified().ok().and_then(|time| time.elapsed().ok());
        let awaits_its_record = !known.contains(name.as_str()) && age.is_some_and(|age| age < JUST_WRITTEN);
        if !kept.contains(name.as_str()) && !awaits_its_record {
            match files::remove(&folder().join(name)) {
                // Another run may be removing it too, which Windows reports in this way.
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
                removed => removed?,
            }
        }
    }
    Ok(())
}

fn stored() -> Vec<(String, fs::Metadata)> {
    let entries = folder().read_dir().into_iter().flatten().flatten();
    let described = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?)));
    described.filter(|(name, _)| is_digest(name)).collect()
}

fn folder() -> PathBuf {
    Path::new(FOLDER).join("sources")
}

fn digest(content: &[u8]) -> String {
    text::hex(&Sha256::digest(content))
}

fn is_digest(name: &str) -> bool {
    name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
