//! A class in which each file or folder is one submission, and is named after its author.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::SubmittedFiles;
use super::download::Download;
use super::upload::Upload;
use crate::error::{Context, Result, ensure};
use crate::process::files::is_same_file;
use crate::program::is_litter;
use crate::text::{escaped, shown_path};

const MAX_SUBMISSIONS: usize = 100_000;

/// Every file and folder but litter and the grade folder `out`.
pub fn submissions(folder: &Path, out: &Path) -> Result<Vec<SubmittedFiles>> {
    let paths = folder
        .read_dir()
        .and_then(|entries| entries.take(MAX_SUBMISSIONS + 1).map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot list {}", shown_path(folder)))?;
    ensure!(paths.len() <= MAX_SUBMISSIONS, "{}: over the limit of {MAX_SUBMISSIONS} entries", shown_path(folder));
    paths.retain(|path| path.file_name().is_some_and(|name| !is_litter(name)));
    let names = names(paths.iter().map(|path| (path.as_path(), path.is_dir())));
    let named = names.into_iter().zip(paths).filter(|(_, path)| !is_same_file(path, out));
    Ok(named.map(|(name, path)| SubmittedFiles { name, id: None, late: None, path, failure: None }).collect())
}

/// The same, for such a folder in a zip.
pub fn uploads(download: &Download) -> Vec<Upload> {
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    for file in download.files() {
        let path = if file.is_entry() { file.renamed(&file.entry) } else { file.inner.clone() };
        entries.entry((Path::new(&file.entry), !file.is_entry())).or_default().push((path, file.listed.clone()));
    }
    let all_entries = download.entries();
    for entry in all_entries.iter().map(Path::new) {
        // What has no file is an empty folder.
        if !entries.contains_key(&(entry, false)) {
            entries.entry((entry, true)).or_default();
        }
    }
    let names = names(entries.keys().copied());
    names
        .into_iter()
        .zip(entries.into_values())
        .map(|(name, files)| Upload { name, files, ..Upload::default() })
        .collect()
}

/// For each path, and whether it is a folder. Files lose their extensions, unless they would then share a name.
fn names<'a>(entries: impl Iterator<Item = (&'a Path, bool)>) -> Vec<String> {
    let names: Vec<_> = entries
        .map(|(path, is_folder)| {
            (name(if is_folder { path.file_name() } else { path.file_stem() }), name(path.file_name()))
        })
        .collect();
    let mut claims = HashMap::<&str, usize>::new();
    for (short, full) in &names {
        *claims.entry(short).or_default() += 1;
        *claims.entry(full).or_default() += usize::from(full != short);
    }
    names.iter().map(|(short, full)| if claims[short.as_str()] == 1 { short } else { full }).cloned().collect()
}

/// No file name holds a `/`, so marking the names that are not UTF-8 with one keeps all names different.
fn name(name: Option<&OsStr>) -> String {
    let name = name.unwrap_or_default();
    name.to_str().map_or_else(|| escaped(name.as_encoded_bytes()).replace("\\x", "/x"), str::to_owned)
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
        let found = submissions(class.path(), Path::new("out")).unwrap();
        let mut names: Vec<_> = found.into_iter().map(|it| it.name).collect();
        names.sort();
        assert_eq!(names, ["al", "bo", "bo.c", "bo.c.rs", "bo.py", "cy", "di.v2"]);
    }
}
