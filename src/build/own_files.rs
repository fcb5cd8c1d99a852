//! Copies a submission's files into its working folder, so that it can open them by the relative paths that work for
//! its author.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Program;
use super::source::tree::{Content, FileTree};
use crate::base::error::{Result, ensure};
use crate::base::text::{MIB, shown_path};
use crate::process::{MAX_SCRATCH, MAX_SCRATCH_FILES};

// The copies may use half of the scratch folder's limits. The other half is left for what the program writes.
pub(super) const MAX_COPIED_BYTES: u64 = MAX_SCRATCH / 2;
pub(super) const MAX_COPIED_ENTRIES: u64 = MAX_SCRATCH_FILES / 2;

/// Each file's path in the working folder, and its original.
#[derive(Clone, Debug, Default)]
pub struct OwnFiles(Vec<(PathBuf, PathBuf)>);

impl OwnFiles {
    /// `folder` is where the files of `tree` are stored now. `wrapper` is the path of the folders that enclosed them in
    /// the submission.
    ///
    /// The author may have started the program in the folder of `main` or in any folder above it. So each file is
    /// copied to its relative path from each of those folders, as far as the limits allow.
    pub(super) fn new(tree: &FileTree, folder: &Path, wrapper: &Path, main: &Path) -> Self {
        let mut copies = Vec::new();
        let mut files: Vec<_> = tree.files.iter().filter(|&(name, _)| name != main).collect();
        files.sort_by_key(|&(name, content)| (name.iter().count(), content.bytes.len()));
        let (mut bytes_left, mut entries_left) = (MAX_COPIED_BYTES, MAX_COPIED_ENTRIES);
        let mut taken = FileTree::default();
        for start in wrapper.join(main).ancestors().skip(1) {
            for &(name, content) in &files {
                let Ok(place) = wrapper.join(name).strip_prefix(start).map(Path::to_owned) else { continue };
                // Each folder on the file's path counts as an entry too.
                let (bytes, entries) = (content.bytes.len() as u64, place.iter().count() as u64);
                if bytes <= bytes_left && entries <= entries_left && taken.has_room_for(&place) {
                    (bytes_left, entries_left) = (bytes_left - bytes, entries_left - entries);
                    taken.files.insert(place.clone(), Content::default());
                    copies.push((place, folder.join(name)));
                }
            }
        }
        Self(copies)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names, without folders, of the files that are copied.
    pub(super) fn names(&self) -> HashSet<&OsStr> {
        self.0.iter().filter_map(|(place, _)| place.file_name()).collect()
    }

    /// Copies the files into `folder`. A file that is already at the top of `folder`, such as `dict.txt`, is not
    /// replaced.
    pub fn put_in(&self, folder: &Path) -> io::Result<()> {
        for (place, original) in &self.0 {
            if !folder.join(place.iter().next().unwrap_or_default()).is_file() {
                let copy = folder.join(place);
                fs::create_dir_all(copy.parent().unwrap_or(folder))?;
                fs::copy(original, copy)?;
            }
        }
        Ok(())
    }
}

impl Program {
    /// Returns the program as one test of a package starts it: with more `arguments`, and with the content of the
    /// folder `files` in its working folder.
    pub fn for_test(&self, arguments: &[String], files: Option<&Path>) -> Result<Self> {
        let mut program = self.clone();
        if let Some(folder) = files {
            let given = test_files(folder)?;
            let own = &mut program.own_files.0;
            own.retain(|(place, _)| given.iter().all(|(taken, _)| taken != place));
            own.extend(given);
            // The program now starts in a scratch folder, so relative paths of files in its command are made absolute.
            for word in &mut program.command {
                // A path does not depend on the memory limit, so 0 will do.
                if let Some(file) = Some(PathBuf::from(word.with_memory_limit(0))).filter(|file| file.is_file()) {
                    *word = std::path::absolute(file)?.into();
                }
            }
        }
        program.command.extend(arguments.iter().map(Into::into));
        Ok(program)
    }
}

fn test_files(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for (count, entry) in (0..).zip(WalkDir::new(folder).follow_links(true)) {
        let path = entry.map_err(io::Error::from)?.into_path();
        if path.is_file() {
            bytes += path.metadata()?.len();
            files.push((path.strip_prefix(folder).expect("the walk stays below its root").to_owned(), path));
        }
        ensure!(
            bytes <= MAX_COPIED_BYTES && count <= MAX_COPIED_ENTRIES,
            "{}: over the limit of {} MiB or {MAX_COPIED_ENTRIES} files",
            shown_path(folder),
            MAX_COPIED_BYTES / MIB
        );
    }
    Ok(files)
}
