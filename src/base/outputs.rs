//! Decides whether a command may write to a path that the user named. Every option that names an output comes here.
//!
//! An output never replaces an input of its command, and is never written into a folder of tests, a package or a class.
//! It replaces another file only if that is empty, is a device or a pipe, would not change, or is our own earlier
//! output of the same kind. `--force` lifts only this last rule. A command claims its outputs before it plays anything,
//! so that a refusal wastes no work.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::{Context, Result, bail, ensure};
use super::files::{self, Draft};
use super::text::shown_path;

/// A folder that holds one of these files is a problem package, and is protected even if this command does not read it.
const PACKAGE_MANIFESTS: [&str; 2] = ["problem.yaml", "problem.xml"];
/// How much of a file is read to recognise it.
const START_LENGTH: u64 = 64 << 10;

/// A kind of file that we write.
#[derive(Clone, Copy)]
pub struct Kind {
    /// What a message calls it, such as `a page` in "report.html exists, and is not a page of ours".
    pub name: &'static str,
    /// Whether the file at this path is one that we wrote. If that is not certain, the answer must be false.
    pub is_ours: fn(&Path) -> bool,
}

/// What a command reads, and the outputs that it has claimed so far. To claim a path is to check that it may be
/// written.
#[derive(Default)]
pub struct Outputs {
    force: bool,
    /// The files that the command reads. Like all paths in this struct, they have been through [`files::resolved`].
    input_files: HashSet<PathBuf>,
    /// Folders whose files are inputs, except for our own earlier outputs. New files may be written in them.
    source_folders: Vec<PathBuf>,
    /// Folders in which nothing may be written, each with what a message calls it.
    closed_folders: Vec<(PathBuf, &'static str)>,
    claimed: HashSet<PathBuf>,
    /// Folders that are already known to be allowed and writable, so that each is checked once.
    checked_folders: HashSet<PathBuf>,
}

/// A path that may be written.
#[derive(Clone)]
pub struct OutputFile(PathBuf);

impl Outputs {
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    /// Adds a file or a folder that the command reads. The file need not exist yet.
    pub fn reads(&mut self, path: &Path) {
        match files::resolved(path) {
            folder if folder.is_dir() => self.source_folders.push(folder),
            file => _ = self.input_files.insert(file),
        }
    }

    /// Like [`Self::reads`], but also forbids new files in the folder, where they would be taken for tests or
    /// submissions.
    pub fn forbid_writes_in(&mut self, path: &Path, name: &'static str) {
        if path.is_file() { self.reads(path) } else { self.closed_folders.push((files::resolved(path), name)) }
    }

    /// Checks that a file may be written, before its content is known.
    pub fn claim(&mut self, path: &Path, kind: Kind) -> Result<OutputFile> {
        self.claim_if(path, kind.name, || (kind.is_ours)(path))
    }

    /// Like [`Self::claim`], and also allows an existing file that already has this content.
    pub fn claim_for(&mut self, path: &Path, kind: Kind, content: &[u8]) -> Result<OutputFile> {
        let has_length = || path.metadata().is_ok_and(|found| found.len() == content.len() as u64);
        let would_not_change = || has_length() && fs::read(path).is_ok_and(|earlier| earlier == content);
        self.claim_if(path, kind.name, || would_not_change() || (kind.is_ours)(path))
    }

    /// Checks a folder that the command will fill. The caller must still claim each file, or write it in a way that
    /// never replaces one.
    pub fn check_folder(&self, path: &Path) -> Result<()> {
        let folder = files::resolved(path);
        ensure!(folder.is_dir() || !folder.exists(), "cannot make the folder {}: it is a file", shown_path(path));
        self.ensure_open(&folder, path)
    }

    fn claim_if(&mut self, path: &Path, kind: &str, is_ours: impl FnOnce() -> bool) -> Result<OutputFile> {
        if files::is_stream(path) {
            return Ok(OutputFile(path.into()));
        }
        let (name, file) = (shown_path(path), files::resolved(path));
        let is_input = format!("{name} is an input of this command, and is never replaced; name another output");
        ensure!(!self.input_files.contains(&file), "{is_input}");
        let folder = file.parent().unwrap_or(&file);
        if !self.checked_folders.contains(folder) {
            self.ensure_open(folder, path)?;
            ensure_writable(folder).with_context(|| format!("cannot write {name}"))?;
            self.checked_folders.insert(folder.into());
        }
        if let Ok(earlier) = file.metadata() {
            ensure!(earlier.is_file(), "cannot write {name}: it is a folder");
            ensure!(self.force || !earlier.permissions().readonly(), "cannot write {name}: it is read-only");
            if !is_ours() {
                ensure!(!self.is_reached_from_inputs(&file), "{is_input}");
                let remedy = "name another output, or add --force to replace it";
                ensure!(
                    self.force || earlier.len() == 0,
                    "{name} exists, and is not {kind} of ours, or was edited; {remedy}"
                );
            }
        }
        ensure!(self.claimed.insert(file), "{name} would hold two outputs; name another for one of them");
        Ok(OutputFile(path.into()))
    }

    /// Refuses a folder that lies in one of `closed_folders` or in a package. `folder` is resolved, and `output` is the
    /// path as the user gave it.
    fn ensure_open(&self, folder: &Path, output: &Path) -> Result<()> {
        let is_package = |folder: &&Path| PACKAGE_MANIFESTS.iter().any(|name| folder.join(name).is_file());
        let closed = self.closed_folders.iter().find(|(closed, _)| folder.starts_with(closed)).cloned();
        if let Some((place, name)) = closed.or_else(|| Some((folder.ancestors().find(is_package)?.into(), "a package")))
        {
            let (output, place) = (shown_path(output), shown_path(&place));
            bail!("{output} would land in {name}, {place}; name an output outside it");
        }
        Ok(())
    }

    /// Whether this file is an input by an indirect route: it is another name for an input file, it lies in an input
    /// folder, or a symbolic link in an input folder leads to it.
    fn is_reached_from_inputs(&self, file: &Path) -> bool {
        let folders = self.source_folders.iter().chain(self.closed_folders.iter().map(|(folder, _)| folder));
        if folders.clone().any(|folder| file.starts_with(folder)) {
            return true;
        }
        let entries = folders.flat_map(|folder| WalkDir::new(folder).into_iter().flatten());
        let mut links = entries.filter(|entry| entry.path_is_symlink()).flat_map(|link| link.path().canonicalize());
        let is_same = |input: &PathBuf| input.is_file() && same_file::is_same_file(input, file).unwrap_or(false);
        self.input_files.iter().any(is_same) || links.any(|target| file.starts_with(target))
    }
}

/// Creates and removes a temporary file in the folder, or in its nearest ancestor that exists.
fn ensure_writable(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder)).map(drop)
}

impl OutputFile {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn write(&self, content: impl Read) -> Result<()> {
        match files::write_whole(&self.0, content) {
            // It is no error if the reader, such as `head`, has closed the pipe.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => self.with_name(written),
        }
    }

    /// Opens the file for content that is written in pieces.
    pub fn draft(&self) -> Result<Draft> {
        self.with_name(files::make_parent(&self.0).and_then(|()| Draft::new(&self.0)))
    }

    /// Removes an earlier output, which could otherwise be mistaken for this command's.
    pub fn remove(&self) -> Result<()> {
        if files::is_stream(&self.0) { Ok(()) } else { self.with_name(files::remove(&self.0)) }
    }

    pub fn with_name<T>(&self, written: io::Result<T>) -> Result<T> {
        written.with_context(|| format!("cannot write {}", shown_path(&self.0)))
    }
}

/// The start of a file as text, by which most kinds are recognised. It is empty if the file cannot be read.
pub fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(START_LENGTH).read_to_end(&mut start));
    super::text::decode(&start).into_owned()
}
