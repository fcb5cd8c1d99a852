//! The files of a download, whether it is still a zip or has been unpacked.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::CourseSystem;
use super::level::{Level, class_level};
use crate::base::error::{Context, Result, ensure};
use crate::base::litter::is_litter;
use crate::base::text::shown_path;
use crate::build::archive::{ListedFile, Target, Zip};
use crate::process::files::{is_marked_executable, is_same_file};

const MAX_FILES: usize = 1_000_000;

pub struct Download {
    path: PathBuf,
    zip: Option<Zip>,
    files: Vec<DownloadedFile>,
    entries: BTreeSet<String>,
}

#[derive(Clone)]
pub struct DownloadedFile {
    /// The name of the top-level entry of the download: the file itself, or the folder that holds it.
    pub entry: String,
    /// The file's path below that entry. It is empty if the file is the entry itself.
    pub inner: PathBuf,
    pub listed: ListedFile,
}

impl Download {
    /// Lists a zip or a folder, leaving out the grade folder `out`. `students` are the names of those who were graded
    /// in `out` before.
    pub fn open(path: &Path, system: Option<CourseSystem>, out: &Path, students: &[String]) -> Result<Self> {
        let zip = path.is_file().then(|| Zip::open(path, MAX_FILES)).transpose();
        let zip = zip.with_context(|| format!("cannot read {} as a folder or a zip", shown_path(path)))?;
        let listed = match &zip {
            Some(zip) => zip.list().context(shown_path(path))?,
            None => list_folder(path, out).with_context(|| format!("cannot list {}", shown_path(path)))?,
        };
        ensure!(listed.len() <= MAX_FILES, "{}: over the limit of {MAX_FILES} files and folders", shown_path(path));
        let mut files = match class_level(&listed, system, students) {
            Level::Below(depth) => files_below(&listed, depth),
            Level::OneProgram => {
                let name = path.file_stem().unwrap_or_default();
                let in_folder = |file: DownloadedFile| DownloadedFile {
                    entry: name.to_string_lossy().into_owned(),
                    inner: file.listed.name.clone(),
                    ..file
                };
                files_below(&listed, 0).into_iter().map(in_folder).collect()
            }
        };
        let entries = files.iter().map(|file| file.entry.clone()).collect();
        files.retain(|file| !file.listed.is_folder);
        Ok(Self { path: path.into(), zip, files, entries })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn files(&self) -> &[DownloadedFile] {
        &self.files
    }

    /// The names of the files and folders at its top, empty folders included.
    pub fn entries(&self) -> Vec<String> {
        self.entries.iter().cloned().collect()
    }

    pub fn read_start(&mut self, file: &ListedFile, length: u64) -> Result<Vec<u8>> {
        let context = format!("cannot read {} in {}", shown_path(&file.name), shown_path(&self.path));
        let mut bytes = Vec::new();
        self.content(file).and_then(|content| Ok(content.take(length).read_to_end(&mut bytes)?)).context(context)?;
        Ok(bytes)
    }

    pub fn copy(&mut self, file: &ListedFile, target: &mut Target, name: &Path) -> Result<()> {
        let context = format!("cannot copy {} from {}", shown_path(&file.name), shown_path(&self.path));
        let copied =
            self.content(file).and_then(|mut content| target.file(name, file.size, file.is_executable, &mut content));
        copied.context(context)
    }

    fn content(&mut self, file: &ListedFile) -> Result<Box<dyn Read + '_>> {
        Ok(match &mut self.zip {
            Some(zip) => Box::new(zip.content(file)?),
            None => Box::new(File::open(self.path.join(&file.name))?),
        })
    }
}

impl DownloadedFile {
    /// `depth` is the number of wrapping folders above the download's entries.
    fn new(listed: &ListedFile, depth: usize) -> Self {
        let mut parts = listed.name.iter().skip(depth);
        let entry = parts.next().unwrap_or_default().to_string_lossy().into_owned();
        Self { entry, inner: parts.collect(), listed: listed.clone() }
    }

    /// Whether it is a file at the top of the download.
    pub fn is_entry(&self) -> bool {
        self.inner.as_os_str().is_empty() && !self.listed.is_folder
    }

    /// Returns the path that this file would have if its top-level entry were renamed to `name`.
    pub fn renamed(&self, name: &str) -> PathBuf {
        crate::build::archive::plain_path(name).iter().chain(&self.inner).collect()
    }
}

/// The files and folders that are more than `depth` levels down, without litter in the wrapping folders or among the
/// entries.
pub fn files_below(listed: &[ListedFile], depth: usize) -> Vec<DownloadedFile> {
    let is_kept = |file: &&ListedFile| file.name.iter().take(depth + 1).filter(|part| !is_litter(part)).count() > depth;
    listed.iter().filter(is_kept).map(|file| DownloadedFile::new(file, depth)).collect()
}

/// Lists all files and folders below a folder. Links are left out, because a student's link could lead to another's
/// work.
fn list_folder(folder: &Path, out: &Path) -> Result<Vec<ListedFile>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !(entry.file_type().is_dir() && is_same_file(entry.path(), out))) {
        let entry = entry.map_err(std::io::Error::from)?;
        if entry.file_type().is_file() || entry.file_type().is_dir() {
            let (metadata, index) = (entry.path().metadata()?, files.len());
            let name = entry.path().strip_prefix(folder).expect("the walk stays below its root").into();
            let (is_executable, is_folder) = (is_marked_executable(&metadata), metadata.is_dir());
            files.push(ListedFile { name, index, size: metadata.len(), is_executable, is_folder });
        }
        if files.len() > MAX_FILES {
            break;
        }
    }
    Ok(files)
}
