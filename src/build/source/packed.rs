//! Opens the archives among a submission's files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::names::is_spare;
use super::tree::{FileTree, MAX_SOURCE_SIZE, check_limits, check_size};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::text::{MIB, shown_path};
use crate::build::archive::{self, Allowance};
use crate::build::language::Languages;
use crate::process::Launcher;

/// The limit on what all archives of a submission unpack to together. Litter such as a Python environment counts here,
/// although it is dropped later.
pub const ALLOWANCE: Allowance = Allowance::new(512 * MIB, 50_000);
const MAX_DEPTH: usize = 3;

/// Adds the files of each archive in `tree`, and gives their names.
///
/// If `tree` also holds sources, an archive may be their data, so it stays in the tree. Such an archive may then fail
/// to open without an error.
pub fn open_archives(tree: &mut FileTree, languages: &Languages) -> Result<BTreeSet<PathBuf>> {
    if !tree.files.keys().any(|name| archive::is_archive(name)) {
        return Ok(BTreeSet::new());
    }
    let launcher = Launcher::new()?;
    let scratch = launcher.scratch()?;
    Opener { languages, scratch: scratch.path(), allowance: ALLOWANCE, opened: 0 }.open_all(tree, 1)
}

struct Opener<'a> {
    languages: &'a Languages,
    scratch: &'a Path,
    allowance: Allowance,
    opened: usize,
}

impl Opener<'_> {
    fn open_all(&mut self, tree: &mut FileTree, depth: usize) -> Result<BTreeSet<PathBuf>> {
        let has_sources = tree.files.keys().any(|name| self.languages.of_file(name).is_some());
        let mut archives: Vec<_> = tree.files.keys().filter(|name| archive::is_archive(name)).cloned().collect();
        archives.sort_by_key(|name| (is_spare(name), name.as_os_str().len()));
        let mut added = BTreeSet::new();
        for name in archives {
            let inner = self.open(&name, &tree.files[&name].bytes, depth);
            if !has_sources {
                tree.files.remove(&name);
            }
            match inner.and_then(|inner| merge(inner, &name, tree)) {
                Ok(names) => added.extend(names),
                Err(Error::Program(_)) if has_sources => {}
                Err(error) => return Err(error.context(shown_path(&name))),
            }
        }
        Ok(added)
    }

    fn open(&mut self, name: &Path, bytes: &[u8], depth: usize) -> Result<FileTree> {
        if depth > MAX_DEPTH {
            return Err(Error::Program(format!("over the limit of {MAX_DEPTH} archives inside one another")));
        }
        self.opened += 1;
        let base = self.scratch.join(self.opened.to_string());
        let (file, folder) = (base.join(crate::build::split(name).1), base.join("files"));
        fs::create_dir(&base).and_then(|()| fs::write(&file, bytes)).or_machine("cannot write a temporary file")?;
        let read = archive::unpack_if(&file, &folder, &mut self.allowance, check_size);
        let mut tree =
            read.and_then(|()| FileTree::of_folder(&folder, MAX_SOURCE_SIZE)).map_err(|error| match error {
                Error::Input(message) | Error::Program(message) => {
                    let folder = shown_path(&folder);
                    Error::Program(message.replace(&format!("{folder}: "), "").replace(&format!("{folder}/"), ""))
                }
                other => other,
            })?;
        self.open_all(&mut tree, depth + 1)?;
        Ok(tree)
    }
}

/// Puts an archive's files beside it. They go into a folder named after the archive if their names are taken, or if the
/// archive looks like a second copy, as `hw (1).zip` does.
fn merge(inner: FileTree, archive: &Path, tree: &mut FileTree) -> Result<Vec<PathBuf>> {
    check_limits(tree.files.len() + inner.files.len(), tree.size() + inner.size())?;
    let (beside, name) = crate::build::split(archive);
    let places = [beside.to_owned(), beside.join(name.to_string_lossy().replace('.', "_"))];
    let mut places = places.into_iter().skip(usize::from(is_spare(name)));
    let place = places.find(|place| inner.files.keys().all(|name| tree.has_room_for(&place.join(name))));
    let place = place
        .ok_or_else(|| Error::Program("its files have the same names as other files of the submission".to_owned()))?;
    let names = inner.files.keys().map(|name| place.join(name)).collect();
    tree.files.extend(inner.files.into_iter().map(|(name, content)| (place.join(name), content)));
    Ok(names)
}
