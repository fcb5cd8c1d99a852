//! Finds out which files have changed in the working folder, or one level below it.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use crate::base::error::Result;
use crate::base::text::escaped;
use crate::problem::is_generated_folder;
use crate::process::SCRATCH_PREFIX;
use crate::process::files::is_same_file;

/// The most entries that are looked at in the working folder, and again in its subfolders.
const MAX_ENTRIES: usize = 2000;
/// How much of a file's start is compared, to tell a log that grows from a file that is overwritten.
const COMPARED_BYTES: u64 = 4096;
/// The clock that stamps files advances in steps of up to this length.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// The referee's own streams, which the user may have sent to files in the working folder.
const OWN_STREAMS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

pub(super) struct FolderWatch<'a> {
    start: SystemTime,
    /// The folders in which the referee writes files for each case. A judge may write there too.
    output_folders: Vec<&'a Path>,
    cases: HashSet<&'a str>,
}

/// A file or a folder that has changed since the start.
struct Changed {
    is_folder: bool,
    time: SystemTime,
    size: u64,
    head: Vec<u8>,
}

type Changes = BTreeMap<PathBuf, Changed>;

impl<'a> FolderWatch<'a> {
    pub fn start(output_folders: Vec<&'a Path>, cases: &'a [String]) -> Self {
        let now = SystemTime::now();
        let watch = Self { start: now - CLOCK_TICK, output_folders, cases: cases.iter().map(String::as_str).collect() };
        if watch.is_unchanged() {
            return watch;
        }
        // Something was written just now. Only after a tick can later changes be told from it.
        std::thread::sleep(CLOCK_TICK);
        Self { start: now, ..watch }
    }

    pub fn is_unchanged(&self) -> bool {
        self.changes().is_empty()
    }

    /// Runs `play`, and names the files that it has overwritten, or has made and removed again. A file that has only
    /// grown, or whose name is new, does not count.
    pub fn files_overwritten_by(&self, play: impl FnOnce() -> Result<()>) -> Result<Vec<String>> {
        let before = self.changes();
        // Otherwise a quick play could give a file the very time that it has already.
        std::thread::sleep(CLOCK_TICK);
        play()?;
        Ok(overwritten(&before, &self.changes()))
    }

    fn changes(&self) -> Changes {
        let may_belong_to_judge = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_of_tool = entry.file_type().is_dir() && (name.starts_with('.') || name.starts_with(SCRATCH_PREFIX));
            entry.depth() == 0 || !(is_of_tool || is_generated_folder(entry))
        };
        let down_to =
            |depth| WalkDir::new(".").max_depth(depth).into_iter().filter_entry(may_belong_to_judge).flatten();
        let in_subfolders = down_to(2).filter(|entry| entry.depth() == 2);
        let entries = down_to(1).take(MAX_ENTRIES).chain(in_subfolders.take(MAX_ENTRIES));
        entries.filter_map(|entry| Some((entry.path().into(), self.change_of(&entry)?))).collect()
    }

    fn change_of(&self, entry: &DirEntry) -> Option<Changed> {
        let found = entry.metadata().ok()?;
        let time = found.modified().ok().filter(|time| *time >= self.start)?;
        // The system's temporary folder is ignored, because the referee makes and removes scratch folders in it.
        if found.is_dir() && is_temporary_folder(entry.path()) {
            return None;
        }
        if self.is_own_output(entry) {
            return None;
        }
        let mut head = Vec::new();
        if found.is_file() {
            File::open(entry.path()).ok()?.take(COMPARED_BYTES).read_to_end(&mut head).ok()?;
        }
        Some(Changed { is_folder: found.is_dir(), time, size: found.len(), head })
    }

    /// Whether the referee itself changes this entry. In an output folder, it writes files that are named after the
    /// cases, hidden files, and a subfolder for each part.
    fn is_own_output(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        let is_output_folder = |path: &Path| self.output_folders.iter().any(|folder| is_same_file(folder, path));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_named_as_ours = entry.file_type().is_dir() || stem.starts_with('.') || self.cases.contains(&*stem);
        match entry.depth() {
            0 => false,
            1 => is_output_folder(path) || OWN_STREAMS.iter().any(|stream| is_same_file(Path::new(stream), path)),
            _ => is_named_as_ours && path.parent().is_some_and(is_output_folder),
        }
    }
}

fn is_temporary_folder(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| std::env::temp_dir().canonicalize().is_ok_and(|temporary| temporary == real))
}

fn overwritten(before: &Changes, after: &Changes) -> Vec<String> {
    let has_new_file = |folder: &Path| after.keys().any(|it| it.parent() == Some(folder) && !before.contains_key(it));
    // A folder sorts before its files, so going backwards names the files first.
    let names = after.iter().rev().filter_map(|(path, new)| {
        let old = before.get(path).filter(|old| old.time != new.time)?;
        let shown = escaped(path.display().to_string());
        if new.is_folder {
            // A folder's time changes when a file is made or removed in it. If none is new, one came and went.
            return (!has_new_file(path)).then(|| format!("a temporary file in the folder \"{shown}\""));
        }
        let has_grown = old.size > 0 && new.size > old.size && new.head.starts_with(&old.head);
        // An empty file, such as a lock, holds nothing that another case could read.
        let stayed_empty = old.size == 0 && new.size == 0;
        (!has_grown && !stayed_empty).then_some(shown)
    });
    names.collect()
}
