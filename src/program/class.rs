//! The submissions in a folder.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::special_file;
use super::tree::{MAX_SOURCE_SIZE, Tree, is_litter, unreadable};
use crate::error::{Context, Error, Result, ensure};
use crate::process::MAX_FILE_SIZE;
use crate::text::{escaped, shown_path};

const MAX_SUBMISSIONS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    pub path: PathBuf,
}

/// Every file and folder but litter, by name. Those that would share a name keep their extensions.
pub fn submissions(folder: &Path) -> Result<Vec<Submission>> {
    let paths = folder
        .read_dir()
        .and_then(|entries| entries.take(MAX_SUBMISSIONS + 1).map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot list {}", shown_path(folder)))?;
    ensure!(paths.len() <= MAX_SUBMISSIONS, "{}: over the limit of {MAX_SUBMISSIONS} entries", shown_path(folder));
    paths.retain(|path| path.file_name().is_some_and(|name| !is_litter(name)));
    let names: Vec<_> = paths
        .iter()
        .map(|path| (name(if path.is_dir() { path.file_name() } else { path.file_stem() }), name(path.file_name())))
        .collect();
    let mut claims = HashMap::<&str, usize>::new();
    for (short, full) in &names {
        *claims.entry(short).or_default() += 1;
        *claims.entry(full).or_default() += usize::from(full != short);
    }
    let chosen = names.iter().map(|(short, full)| if claims[short.as_str()] == 1 { short } else { full });
    let mut all: Vec<_> = chosen.zip(paths).map(|(name, path)| Submission { name: name.clone(), path }).collect();
    all.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(all)
}

/// No file name holds a `/`, so marking the names that are not UTF-8 with one keeps all names different.
fn name(name: Option<&OsStr>) -> String {
    let name = name.unwrap_or_default();
    name.to_str().map_or_else(|| escaped(name.as_encoded_bytes()).replace("\\x", "/x"), str::to_owned)
}

/// Changes when the submission does. One that is unusable has a fingerprint too, so that it can be given CE.
pub fn fingerprint(path: &Path) -> Result<String> {
    match read(path) {
        Ok(tree) => Ok(tree.digest("")),
        Err(Error::Program(_)) => Ok(Tree::default().digest("unusable")),
        Err(error) => Err(error),
    }
}

/// The files of a folder, or the one file.
pub fn read(path: &Path) -> Result<Tree> {
    let metadata = path.metadata().map_err(|error| unreadable(path, error))?;
    if metadata.is_dir() {
        return Tree::of_folder(path, MAX_SOURCE_SIZE);
    }
    if !metadata.is_file() {
        return Err(special_file(path));
    }
    let (folder, name) = super::split(path);
    let mut tree = Tree::default();
    tree.add(folder, name, MAX_FILE_SIZE)?;
    Ok(tree)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn litter_is_ignored_and_equal_names_are_told_apart() {
        let class = tempfile::tempdir().unwrap();
        for file in ["bo.c", "bo.py", "bo.c.rs", "al.cpp", "cy.zip", ".DS_Store", "al.cpp~", "Thumbs.db"] {
            fs::write(class.path().join(file), "").unwrap();
        }
        for folder in ["bo", "di.v2", "__MACOSX"] {
            fs::create_dir(class.path().join(folder)).unwrap();
        }
        let names: Vec<_> = submissions(class.path()).unwrap().into_iter().map(|it| it.name).collect();
        assert_eq!(names, ["al", "bo", "bo.c", "bo.c.rs", "bo.py", "cy", "di.v2"]);
    }

    #[test]
    fn a_fingerprint_follows_names_and_contents_but_not_litter() {
        let folder = tempfile::tempdir().unwrap();
        let after_writing = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            fingerprint(folder.path()).unwrap()
        };
        let first = after_writing("a.c", "one");
        assert_eq!(after_writing(".DS_Store", "litter"), first);
        assert_ne!(after_writing("a.c", "two"), first);
        assert_eq!(after_writing("a.c", "one"), first);
        assert_ne!(after_writing("b.h", ""), first);
    }
}
