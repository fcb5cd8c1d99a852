//! Brings a student's folder in `uploads/` up to date with a download, and loses nothing that the teacher did there.
//!
//! Three versions are compared: what was unpacked last time, what the folder holds now, and what the download holds.
//! Every step can be repeated, so interrupting `grade` here does no harm.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::documents::{is_document, is_document_or_text};
use super::record::Digests;
use crate::base::files;
use crate::base::litter::is_litter;
use crate::base::text::{escaped, hex, with_slashes};
use crate::process::files::is_marked_executable;

/// The files and links below a folder: each one's path in it, and its digest.
pub struct FolderListing {
    folder: PathBuf,
    paths: BTreeMap<String, PathBuf>,
    pub digests: Digests,
}

/// What became of the teacher's changes.
pub struct Changes {
    /// Whether the teacher's changes will be graded. That is so if the folder differs from the upload in anything other
    /// than notes and documents that the teacher added.
    pub has_teachers_edits: bool,
    /// The folder to which the teacher's files were moved, if a new upload displaced any.
    pub set_aside: Option<PathBuf>,
}

impl FolderListing {
    /// Lists a folder. No link is followed, so nothing outside the folder is ever changed.
    pub fn of(folder: &Path) -> io::Result<Self> {
        let mut listing = Self { folder: folder.into(), paths: BTreeMap::new(), digests: Digests::new() };
        if !folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Ok(listing);
        }
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                let path = entry.path().strip_prefix(folder).expect("the walk stays below its root");
                let name = escaped(with_slashes(path));
                listing.digests.insert(name.clone(), digest(&entry)?);
                listing.paths.insert(name, path.into());
            }
        }
        Ok(listing)
    }
}

/// Updates `folder` by moving in the files of `upload`, the download's version. `before` is what was unpacked last
/// time.
pub fn update(folder: &Path, before: Option<&Digests>, upload: &FolderListing) -> io::Result<Changes> {
    let mut aside = DisplacedFiles { folder, path: None };
    if before != Some(&upload.digests) || !folder.exists() {
        replace(folder, before.unwrap_or(&Digests::new()), upload, &mut aside)?;
    }
    let now = FolderListing::of(folder)?;
    let is_added_note = |name: &String| !upload.digests.contains_key(name) && is_note(name);
    let mut names = now.digests.keys().chain(upload.digests.keys()).filter(|name| !is_added_note(name));
    Ok(Changes {
        has_teachers_edits: names.any(|name| now.digests.get(name) != upload.digests.get(name)),
        set_aside: aside.path,
    })
}

fn replace(folder: &Path, before: &Digests, upload: &FolderListing, aside: &mut DisplacedFiles) -> io::Result<()> {
    let is_as_before = |name: &String| before.get(name) == upload.digests.get(name);
    let mut names = before.keys().chain(upload.digests.keys());
    let has_new_program = !folder.exists() || names.any(|name| !is_as_before(name) && !is_document(Path::new(name)));
    if folder.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
        aside.take(Path::new(""))?;
    }
    let now = FolderListing::of(folder)?;
    for (name, digest) in &now.digests {
        let (path, is_added) = (&now.paths[name], !before.contains_key(name) && !upload.digests.contains_key(name));
        // A source that the teacher added for the old program must not be graded in place of the new one.
        let stays = if is_added { !has_new_program || is_note(name) } else { is_as_before(name) };
        if stays || upload.digests.get(name) == Some(digest) {
            continue;
        }
        if before.get(name) == Some(digest) { files::remove(&folder.join(path)) } else { aside.take(path) }?;
        let parents = path.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty());
        parents.for_each(|parent| files::remove_if_empty(&folder.join(parent)));
    }
    fs::create_dir_all(folder)?;
    // A file that the teacher removed is not put back, unless the student has changed it or the program.
    for (name, path) in upload.paths.iter().filter(|(name, _)| has_new_program || !is_as_before(name)) {
        let found = |path: &Path| folder.join(path).symlink_metadata().ok();
        let parents: Vec<_> = path.ancestors().skip(1).collect();
        if let Some(obstacle) = parents.into_iter().rev().find(|parent| found(parent).is_some_and(|it| !it.is_dir())) {
            aside.take(obstacle)?;
        } else if found(path).is_some_and(|it| it.is_dir()) {
            aside.take(path)?;
        }
        if found(path).is_none() {
            files::move_new(&upload.folder.join(&upload.paths[name]), &folder.join(path))?;
        }
    }
    Ok(())
}

fn is_note(name: &str) -> bool {
    is_document_or_text(Path::new(name)) || Path::new(name).iter().any(is_litter)
}

/// The folder `NAME.kept-N` for displaced files, which is made when it is first needed. It cannot clash with a
/// student's folder, since those have no `.` in their names.
struct DisplacedFiles<'a> {
    folder: &'a Path,
    path: Option<PathBuf>,
}

impl DisplacedFiles<'_> {
    /// Moves a path of the student's folder aside. An empty path moves the student's folder itself.
    fn take(&mut self, path: &Path) -> io::Result<()> {
        let mut names = (1..).map(|number| self.folder.with_extension(format!("kept-{number}")));
        let unused = || names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end");
        let aside = self.path.get_or_insert_with(unused);
        if path.as_os_str().is_empty() {
            return files::move_new(self.folder, &aside.join(self.folder.file_name().unwrap_or_default()));
        }
        files::move_new(&self.folder.join(path), &aside.join(path))
    }
}

/// The first half of the content's SHA-256, followed by ` x` if the file is executable.
fn digest(entry: &DirEntry) -> io::Result<String> {
    if !entry.file_type().is_file() {
        return Ok("not a file".into());
    }
    let (mut file, mut hash, mut buffer) = (File::open(entry.path())?, Sha256::new(), [0; 1 << 14]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    let run_bit = if is_marked_executable(&file.metadata()?) { " x" } else { "" };
    Ok(hex(&hash.finalize()[..16]) + run_bit)
}
