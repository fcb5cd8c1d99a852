//! Keeps what is slow to work out from a problem package: its generated tests, and its time limit.
//!
//! The caller's key must cover all that the result depends on, and a version of the way in which it is made.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Cache;
use crate::base::error::{Context, OrMachine, Result};
use crate::base::files::write_whole;
use crate::base::text::shown_path;
use crate::process::files;

const CONTENT: &str = "content";
const LISTING: &str = "listing";

pub struct KeptResults(Cache);

impl KeptResults {
    pub fn open() -> Result<Self> {
        Cache::open().map(Self).context("no folder to keep a package's results in; set XDG_CACHE_HOME to one")
    }

    /// The folder of this key. If it is missing or has lost a file, `fill` is given an empty folder to make it in.
    pub fn folder(&self, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let entry = self.0.folder.join(key);
        if files::touch(&entry).is_err() || !is_whole(&entry) {
            let cannot_store = format!("cannot write to {}", shown_path(&self.0.folder));
            let draft = tempfile::tempdir_in(&self.0.folder).or_machine(&cannot_store)?;
            fs::create_dir(draft.path().join(CONTENT)).or_machine(&cannot_store)?;
            fill(&draft.path().join(CONTENT))?;
            fs::write(draft.path().join(LISTING), listing(draft.path())).or_machine(&cannot_store)?;
            if entry.exists() && !is_whole(&entry) {
                self.0.discard(&entry);
            }
            // If another referee got there first, both use its result.
            let moved = fs::rename(draft.path(), &entry);
            moved.or_else(|error| if is_whole(&entry) { Ok(()) } else { Err(error) }).or_machine(&cannot_store)?;
        }
        Ok(entry.join(CONTENT))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        let entry = self.0.folder.join(key);
        files::touch(&entry).ok()?;
        fs::read_to_string(entry.join(CONTENT)).ok()
    }

    /// Replaces any earlier text of this key.
    pub fn keep_text(&self, key: &str, text: &str) -> Result<()> {
        let entry = self.0.folder.join(key);
        let written = fs::create_dir_all(&entry).and_then(|()| write_whole(&entry.join(CONTENT), text.as_bytes()));
        written.or_machine(format!("cannot write to {}", shown_path(&entry)))
    }
}

/// The name and size of each file. Tests can be too large to read on every run.
fn listing(entry: &Path) -> String {
    let all = WalkDir::new(entry.join(CONTENT)).sort_by_file_name().into_iter().flatten();
    let line = |file: walkdir::DirEntry| {
        Some(format!("{:?} {}\n", file.path().strip_prefix(entry).ok()?, file.metadata().ok()?.len()))
    };
    all.filter(|found| found.file_type().is_file()).filter_map(line).collect()
}

fn is_whole(entry: &Path) -> bool {
    fs::read_to_string(entry.join(LISTING)).is_ok_and(|stored| stored == listing(entry))
}
