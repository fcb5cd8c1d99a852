//! A class in which each file or folder is one submission, and is named after its author.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::Submission;
use super::documents::{is_document_or_text, source_saved_as_text};
use super::files::Download;
use super::upload::Upload;
use crate::base::error::{Context, Result, ensure};
use crate::base::litter::is_litter;
use crate::base::text::{escaped, shown_path};
use crate::course::versions::Age;
use crate::process::files::is_same_file;

const MAX_SUBMISSIONS: usize = 100_000;

/// Returns the submissions in a folder, and the stray files that are nobody's, such as a README. Litter and the grade
/// folder `out` are ignored.
pub fn submissions(folder: &Path, out: &Path) -> Result<(Vec<Submission>, Vec<PathBuf>)> {
    let entries = folder.read_dir().and_then(|entries| entries.take(MAX_SUBMISSIONS + 1).collect());
    let mut entries: Vec<DirEntry> = entries.with_context(|| format!("cannot list {}", shown_path(folder)))?;
    ensure!(entries.len() <= MAX_SUBMISSIONS, "{}: over the limit of {MAX_SUBMISSIONS} entries", shown_path(folder));
    entries.retain(|entry| !is_litter(&entry.file_name()));
    let found = entries.iter().map(|entry| (entry.path(), is_folder(entry)));
    let found = found.filter(|(path, is_folder)| !(*is_folder && is_same_file(path, out)));
    let (strays, found): (Vec<_>, Vec<_>) =
        found.partition(|(path, is_folder)| !is_folder && is_document_or_text(path));
    let names = names(found.iter().map(|(path, is_folder)| (path.as_path(), *is_folder)));
    let submission = |(name, (path, _))| Submission {
        name,
        upload: Default::default(),
        path,
        failure: None,
        as_uploaded: None,
        age: Age::Unknown,
    };
    let mut strays: Vec<_> = strays.into_iter().map(|(path, _)| path).collect();
    strays.sort();
    Ok((names.into_iter().zip(found).map(submission).collect(), strays))
}

/// Whether an entry is a folder or a link to one. Plain files are known from the listing, which saves a system call for
/// each.
fn is_folder(entry: &DirEntry) -> bool {
    !entry.file_type().is_ok_and(|kind| kind.is_file()) && entry.path().is_dir()
}

/// Like [`submissions`], for a class in a zip.
pub fn uploads(download: &Download) -> (Vec<Upload>, Vec<PathBuf>) {
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    for file in download.files() {
        let path = if file.is_entry() { file.renamed(&file.entry) } else { file.inner.clone() };
        entries.entry((Path::new(&file.entry), !file.is_entry())).or_default().push((path, file.listed.clone()));
    }
    let all_entries = download.entries();
    for entry in all_entries.iter().map(Path::new) {
        // An entry that is not a file is a folder, and is a submission even if it is empty.
        if !entries.contains_key(&(entry, false)) {
            entries.entry((entry, true)).or_default();
        }
    }
    let is_stray = |&(path, is_folder): &(&Path, bool)| !is_folder && is_document_or_text(path);
    let strays = entries.keys().filter(|entry| is_stray(entry)).map(|&(path, _)| path.to_owned()).collect();
    entries.retain(|entry, _| !is_stray(entry));
    let named = names(entries.keys().copied()).into_iter().zip(entries.into_values());
    (named.map(|(name, files)| Upload { name, files, ..Upload::default() }).collect(), strays)
}

/// Names a submission after each entry, which is a path and whether it is a folder. Files lose their extensions, unless
/// two names would then be equal.
fn names<'a>(entries: impl Iterator<Item = (&'a Path, bool)>) -> Vec<String> {
    let names: Vec<_> = entries
        .map(|(path, is_folder)| {
            let stem = source_saved_as_text(path).unwrap_or(path).file_stem();
            (name(if is_folder { path.file_name() } else { stem }), name(path.file_name()))
        })
        .collect();
    let mut claims = HashMap::<&str, usize>::new();
    for (short, full) in &names {
        *claims.entry(short).or_default() += 1;
        *claims.entry(full).or_default() += usize::from(full != short);
    }
    names.iter().map(|(short, full)| if claims[short.as_str()] == 1 { short } else { full }).cloned().collect()
}

/// Turns a file name into text. A byte that is not UTF-8 becomes `/xNN`, which no real file name holds, so different
/// names stay different.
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
        let (found, _) = submissions(class.path(), Path::new("out")).unwrap();
        let mut names: Vec<_> = found.into_iter().map(|it| it.name).collect();
        names.sort();
        assert_eq!(names, ["al", "bo", "bo.c", "bo.c.rs", "bo.py", "cy", "di.v2"]);
    }
}
