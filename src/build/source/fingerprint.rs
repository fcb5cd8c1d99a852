//! Tells whether a submission has changed since its results were stored.

use std::path::Path;

use super::tree::{FileTree, MAX_SOURCE_SIZE, unreadable};
use crate::base::error::{Error, Result};
use crate::build::special_file;
use crate::process::MAX_FILE_SIZE;

/// Returns a hash of the submission's files. An unusable submission gets a fixed hash, so that it can be given CE.
pub fn fingerprint(path: &Path) -> Result<String> {
    match read(path) {
        Ok(tree) => Ok(tree.digest("")),
        Err(Error::Program(_)) => Ok(FileTree::default().digest("unusable")),
        Err(error) => Err(error),
    }
}

/// Reads all files of a folder, or a single file.
pub fn read(path: &Path) -> Result<FileTree> {
    let metadata = path.metadata().map_err(|error| unreadable(path, error))?;
    if metadata.is_dir() {
        return FileTree::of_folder(path, MAX_SOURCE_SIZE);
    }
    if !metadata.is_file() {
        return Err(special_file(path));
    }
    let (folder, name) = crate::build::split(path);
    let mut tree = FileTree::default();
    tree.add(folder, name, MAX_FILE_SIZE)?;
    Ok(tree)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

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
