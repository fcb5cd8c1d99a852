//! What the targets in `fuzz/` call. Each takes any bytes, and panics if a parser breaks a promise.
//!
//! None builds or starts a program. Those that need files write them in a temporary folder.

mod classes;
mod games;
mod problems;
mod programs;
mod stored;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use classes::*;
pub use games::*;
pub use problems::*;
pub use programs::*;
pub use stored::*;
use tempfile::TempDir;

use crate::base::error::Result;
use crate::base::text;
use crate::build::archive::plain_path;

/// Several files in one input: a line `--- NAME` starts each. What comes before the first has the name `first`.
fn bundled(input: &[u8], first: &str) -> Vec<(String, Vec<u8>)> {
    let mut files = vec![(first.to_owned(), Vec::new())];
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"--- ") {
            Some(name) => files.push((String::from_utf8_lossy(name).trim_end_matches('\n').to_owned(), Vec::new())),
            None => files.last_mut().expect("there is a first file").1.extend(line),
        }
    }
    files
}

/// A new folder, with those of the files that a file system takes.
fn folder_of(files: &[(String, Vec<u8>)]) -> TempDir {
    let folder = TempDir::new().expect("the temporary folder is writable");
    for (name, content) in files {
        let name = plain_path(name);
        let parent = folder.path().join(name.parent().unwrap_or(Path::new("")));
        let _ = fs::create_dir_all(parent).and_then(|()| fs::write(folder.path().join(name), content));
    }
    folder
}

/// The size of each file below a folder, which must hold nothing but files and folders.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, u64> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let sized = |entry: walkdir::DirEntry| {
        assert!(entry.file_type().is_file(), "{entry:?}");
        (entry.path().to_owned(), entry.metadata().map_or(0, |found| found.len()))
    };
    entries.map(sized).collect()
}

/// An error is a valid outcome, provided that its message is safe to print.
fn accepted<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert_printable(&format!("{error}"))).ok()
}

fn assert_printable(message: &str) {
    assert!(text::escaped(message) == message && message.len() < 4096, "{message:?}");
}
