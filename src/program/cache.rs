//! Finished builds, each in a folder that is named by a hash of all that went into it.
//!
//! An entry appears by one `rename` and never changes, so referees need no lock and a killed one spoils nothing.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::error::{OrMachine, Result};
use crate::process::files;
use crate::text::shown_path;

const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Cache {
    folder: PathBuf,
}

/// Where the cache may be, best first. The last serves a user with no home to write or run programs in.
pub fn locations() -> Vec<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let usual = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let fallback = std::env::temp_dir().join(format!("referee-cache-{}", files::user_id()));
    usual.map(|folder| folder.join("referee/builds")).into_iter().chain([fallback]).collect()
}

impl Cache {
    pub fn open() -> Option<Self> {
        let usable = |folder: &PathBuf| {
            files::create_private_folders(folder).is_ok()
                && files::is_owned(folder)
                && files::may_write(folder)
                && files::may_hold_programs(folder)
        };
        let cache = Self { folder: locations().into_iter().find(usable)?.canonicalize().ok()? };
        cache.sweep_daily();
        Some(cache)
    }

    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let entry = self.folder.join(key);
        File::open(&entry).and_then(|folder| folder.set_modified(SystemTime::now())).ok().map(|()| entry)
    }

    pub fn store(&self, key: &str, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<PathBuf> {
        let entry = self.folder.join(key);
        let stored = tempfile::tempdir_in(&self.folder).and_then(|draft| {
            fill(draft.path())?;
            // Another referee may have got there first, with the same result.
            fs::rename(draft.path(), &entry).or_else(|error| if entry.is_dir() { Ok(()) } else { Err(error) })
        });
        stored.map(|()| entry).or_machine(format!("cannot store the build in {}", shown_path(&self.folder)))
    }

    /// Failures are ignored: they only leave an old entry in place.
    fn sweep_daily(&self) {
        let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let mark = self.folder.join("swept");
        if age(&mark).is_some_and(|age| age < KEPT_UNUSED / 30) || fs::write(&mark, "\n").is_err() {
            return;
        }
        let entries = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for entry in entries.filter(|entry| age(entry).is_some_and(|age| age > KEPT_UNUSED)) {
            // Moved away first, so that no one finds half an entry.
            let _ = tempfile::tempdir_in(&self.folder).and_then(|bin| fs::rename(&entry, bin.path().join("old")));
        }
    }
}
