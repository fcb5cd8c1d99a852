//! Lists files of a package, so that they can be hashed for the cache's key, or copied for a generator to work on.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::base::error::{Context, Result, ensure};
use crate::base::litter::is_litter;
use crate::base::text::{self, shown_path};
use crate::build::file_digest;
use crate::process::{check_interrupt, files};

const MAX_FILES: usize = 200_000;

/// Each file's name in the snapshot, and its real path. Links are followed.
#[derive(Default)]
pub struct Snapshot(BTreeMap<PathBuf, PathBuf>);

impl Snapshot {
    /// Adds a file or a folder under `name`, without the files and folders in `left_out`.
    pub fn add(&mut self, name: &Path, path: &Path, left_out: &[PathBuf]) -> Result<()> {
        let walk = WalkDir::new(path).follow_links(true).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !(is_litter(entry.file_name()) || left_out.iter().any(|it| it == entry.path()))
        });
        for entry in walk {
            let entry = match entry {
                // A link may wait for a test that has not been generated, or lead to a folder above it.
                Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
                entry => entry.map_err(io::Error::from)?,
            };
            if entry.file_type().is_file() {
                let below = entry.path().strip_prefix(path).expect("the walk stays below its root");
                self.0.insert(name.iter().chain(below).collect(), files::real_path(entry.path())?);
                ensure!(self.0.len() <= MAX_FILES, "{}: over the limit of {MAX_FILES} files", shown_path(path));
            }
        }
        Ok(())
    }

    /// A hash of the names and contents, and of `context`.
    pub fn digest(&self, context: &str) -> Result<String> {
        let (mut hash, mut known) = (Sha256::new_with_prefix(context), HashMap::new());
        for (name, path) in &self.0 {
            check_interrupt()?;
            if !known.contains_key(path) {
                known.insert(path, file_digest(path)?);
            }
            hash.update(format!("\n{name:?} {}", known[path]));
        }
        Ok(text::hex(&hash.finalize()[..16]))
    }

    pub fn size(&self) -> u64 {
        self.0.values().filter_map(|path| path.metadata().ok()).map(|found| found.len()).sum()
    }

    /// Makes writable copies. A file that is listed twice, as a test of two groups is, takes room only once.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        let mut copied = HashMap::<_, PathBuf>::new();
        for (name, path) in &self.0 {
            check_interrupt()?;
            let target = folder.join(name);
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            if copied.get(path).is_none_or(|first| fs::hard_link(first, &target).is_err()) {
                copy_file(path, &target).with_context(|| format!("cannot copy {}", shown_path(path)))?;
                copied.insert(path, target);
            }
        }
        Ok(())
    }
}

/// An archive may have dropped the permissions, so every copy may be run.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut files::create_new(to, 0o755)?).map(drop)
}
