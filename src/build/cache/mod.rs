//! Finished builds, each in a folder that is named by a hash of all that went into it.
//!
//! An entry appears by one `rename` and never changes, so referees need no lock and a killed one spoils nothing.

pub mod kept;
pub mod precompiled;
pub mod warm_javac;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::base_strategy::{BaseStrategy, Xdg};

use crate::base::error::{OrMachine, Result};
use crate::base::text::shown_path;
use crate::build::source::tree::FileTree;
use crate::process::{MAX_FILE_SIZE, files};

const DAY: Duration = Duration::from_secs(24 * 3600);
const KEPT_UNUSED: Duration = DAY.saturating_mul(30);
const CHECKSUM: &str = "checksum";

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
}

/// Where the cache may be, best first. The last serves a user with no home to write or run programs in.
pub fn locations() -> Vec<PathBuf> {
    // The XDG folder is used on every system, so that `XDG_CACHE_HOME` moves the cache everywhere.
    let usual = Xdg::new().ok().map(|folders| folders.cache_dir());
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
        // A colon would split Java's class path.
        let fits_in_list = |folder: &PathBuf| std::env::join_paths([folder]).is_ok();
        let mut real = locations().into_iter().filter(usable).filter_map(|folder| files::real_path(&folder).ok());
        let cache = Self { folder: real.find(fits_in_list)? };
        cache.sweep_daily();
        Some(cache)
    }

    /// An entry that has been damaged, as by a power cut, is not found.
    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let entry = self.folder.join(key);
        files::touch(&entry).ok()?;
        is_intact(&entry).then_some(entry)
    }

    /// Stores a build and returns its entry: a folder with the sources in `src` and the built files in `out`.
    pub fn store(&self, key: &str, sources: &FileTree, built: &FileTree) -> Result<PathBuf> {
        let entry = self.folder.join(key);
        let stored = tempfile::tempdir_in(&self.folder).and_then(|draft| {
            sources.write(&draft.path().join("src"))?;
            built.write(&draft.path().join("out"))?;
            fs::write(draft.path().join(CHECKSUM), checksum(draft.path()).map_err(io::Error::other)?)?;
            if entry.exists() && !is_intact(&entry) {
                self.discard(&entry);
            }
            // Another referee may have got there first, with the same result.
            fs::rename(draft.path(), &entry).or_else(|error| if is_intact(&entry) { Ok(()) } else { Err(error) })
        });
        stored.map(|()| entry).or_machine(format!("cannot store the build in {}", shown_path(&self.folder)))
    }

    /// Stores these files, and returns the folder that holds them.
    pub fn keep_copy(&self, tree: &FileTree) -> Result<PathBuf> {
        let key = tree.digest("copy");
        Ok(self.find(&key).map_or_else(|| self.store(&key, tree, &FileTree::default()), Ok)?.join("src"))
    }

    /// How often any referee has called this with the key, now included. The count is the length of a file.
    pub fn count_use(&self, key: &str) -> u64 {
        let opened = File::options().create(true).append(true).open(self.counter(key));
        let counted = opened.and_then(|mut counter| counter.write_all(b".").and_then(|()| counter.metadata()));
        counted.map_or(0, |counter| counter.len())
    }

    pub fn forget_uses(&self, key: &str) {
        let _ = fs::remove_file(self.counter(key));
    }

    fn counter(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.uses"))
    }

    /// Removes an entry. It is first moved to a temporary folder, so that no other referee finds it half removed.
    fn discard(&self, entry: &Path) {
        let _ = tempfile::tempdir_in(&self.folder).and_then(|bin| fs::rename(entry, bin.path().join("old")));
    }

    /// At most once a day, removes the entries that have been unused for [`KEPT_UNUSED`]. Failures are ignored, since
    /// they only leave an old entry in place.
    fn sweep_daily(&self) {
        let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let mark = self.folder.join("swept");
        if age(&mark).is_some_and(|age| age < DAY) || fs::write(&mark, "\n").is_err() {
            return;
        }
        let entries = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for entry in entries.filter(|entry| age(entry).is_some_and(|age| age > KEPT_UNUSED)) {
            self.discard(&entry);
        }
    }
}

/// A hash of an entry's sources and built files. It reads up to twice [`MAX_FILE_SIZE`] of each, which leaves room for
/// the largest build and the resources that are added to it.
fn checksum(entry: &Path) -> Result<String> {
    let digest = |part| FileTree::of_folder(&entry.join(part), 2 * MAX_FILE_SIZE).map(|tree| tree.digest(part));
    Ok(digest("src")? + &digest("out")?)
}

fn is_intact(entry: &Path) -> bool {
    fs::read_to_string(entry.join(CHECKSUM)).is_ok_and(|stored| checksum(entry).is_ok_and(|now| now == stored))
}
