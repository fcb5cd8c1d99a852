//! The files whose saving changes a program, for `--watch`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::language::Languages;
use super::tree::{MAX_SOURCE_ENTRIES, belongs_to_source};
use super::{LanguageTable, dependencies, split};
use crate::base::error::Result;
use crate::base::litter::is_litter;

const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];

/// Other files of a program are left out, as it may write them itself. All paths are real and absolute.
pub struct WatchedFiles {
    languages: Languages,
    files: BTreeSet<PathBuf>,
    /// Any source in these counts, also a new one.
    folders: BTreeSet<PathBuf>,
}

impl WatchedFiles {
    pub fn new(languages: &LanguageTable) -> Result<Self> {
        Ok(Self { languages: languages.languages()?, files: BTreeSet::new(), folders: BTreeSet::new() })
    }

    /// Adds PROGRAM, the sources among its arguments, and those that they import.
    pub fn add_command(&mut self, command: &[OsString], languages: &LanguageTable) {
        for (position, path) in command.iter().map(Path::new).enumerate() {
            if position == 0 && path.is_dir() {
                self.folders.extend(walk(path).filter(|path| path.is_dir()));
            } else if position == 0 || self.is_source(path) {
                self.files.extend(path.canonicalize());
                let used = dependencies(&[path], languages).unwrap_or_default();
                let used = used.keys().map(|name| split(path).0.join(name)).filter(|path| self.is_source(path));
                self.files.extend(Vec::from_iter(used.flat_map(|path| path.canonicalize())));
            }
        }
    }

    /// Adds a file, or all files of a folder but the `outputs` of a run, which would start the next run.
    pub fn add_input(&mut self, path: &Path, outputs: &[&Path]) {
        let outputs: Vec<PathBuf> = outputs.iter().flat_map(|output| output.canonicalize()).collect();
        let is_output = |file: &Path| path.is_dir() && outputs.iter().any(|output| file.starts_with(output));
        self.files.extend(walk(path).filter(|file| file.is_file() && !is_output(file)));
    }

    /// An editor may save by replacing a file, so it is the file's folder that must be watched.
    pub fn folders(&self) -> BTreeSet<&Path> {
        self.files.iter().map(|file| split(file).0).chain(self.folders.iter().map(PathBuf::as_path)).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    pub fn contains(&self, path: &Path) -> bool {
        let (folder, name) = split(path);
        let is_in_folder = || self.folders.contains(folder) && !is_litter(name.as_os_str());
        self.files.contains(path) || (is_in_folder() && self.is_source(path))
    }

    fn is_source(&self, path: &Path) -> bool {
        self.languages.of_file(path).is_some() || path.extension().is_some_and(|it| HEADERS.iter().any(|h| it == *h))
    }
}

fn walk(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root).into_iter().filter_entry(belongs_to_source).flatten();
    entries.take(MAX_SOURCE_ENTRIES).flat_map(|entry| entry.path().canonicalize())
}
