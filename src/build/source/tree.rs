//! A submission's files in memory. They are read only once, so the files that are hashed are the ones that are built.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Context, Error, Result};
use crate::base::litter::is_litter;
use crate::base::text::{self, MIB, shown_path};
use crate::build::archive;
use crate::process::files;

pub const MAX_SOURCE_SIZE: u64 = 64 * MIB;
pub const MAX_SOURCE_ENTRIES: usize = 10_000;

/// A folder that holds one of these files is generated: it is Cargo's `target`, a Python environment or a CMake build.
const MARKS_OF_GENERATED_FOLDERS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];
/// A folder with this file holds sources. It is kept even if CMake was run in it and left a `CMakeCache.txt`.
const MARK_OF_SOURCES: &str = "CMakeLists.txt";

pub fn belongs_to_source(entry: &DirEntry) -> bool {
    let holds = |marker: &&str| entry.path().join(marker).exists();
    let is_generated =
        || entry.file_type().is_dir() && MARKS_OF_GENERATED_FOLDERS.iter().any(holds) && !holds(&MARK_OF_SOURCES);
    entry.depth() == 0 || is_source(entry.file_name(), is_generated)
}

fn is_source(name: &OsStr, is_generated: impl FnOnce() -> bool) -> bool {
    // Cargo's settings and checksums are how a project brings its dependencies along.
    name.as_encoded_bytes().starts_with(b".cargo") || !(is_litter(name) || is_generated())
}

/// Refuses an archive that [`FileTree::of_folder`] would refuse once it was unpacked.
pub fn check_size(contents: &archive::Contents) -> Result<()> {
    let marks = contents.iter().filter(|(name, _)| MARKS_OF_GENERATED_FOLDERS.iter().any(|mark| name.ends_with(mark)));
    let mut generated: HashSet<&Path> = marks.filter_map(|(name, _)| name.parent()).collect();
    let marks_of_sources = contents.iter().filter(|(name, _)| name.ends_with(MARK_OF_SOURCES));
    marks_of_sources.filter_map(|(name, _)| name.parent()).for_each(|folder| _ = generated.remove(folder));
    let is_kept = |path: &Path| path.file_name().is_none_or(|name| is_source(name, || generated.contains(path)));
    let sources = contents.iter().filter(|(name, _)| name.file_name().is_some() && name.ancestors().all(is_kept));
    // Of two files with one name, the later stays.
    let sizes: HashMap<&PathBuf, u64> = sources.map(|(name, size)| (name, *size)).collect();
    check_limits(sizes.len(), sizes.values().sum())
}

/// Fails if a program's sources are over the limit on entries or on bytes, whether they come from a folder or an
/// archive.
pub fn check_limits(entries: usize, bytes: u64) -> Result<()> {
    let limit = if entries > MAX_SOURCE_ENTRIES {
        format!("{MAX_SOURCE_ENTRIES} files and folders")
    } else if bytes > MAX_SOURCE_SIZE {
        format!("{} MiB", MAX_SOURCE_SIZE / MIB)
    } else {
        return Ok(());
    };
    Err(Error::Program(format!("takes the program over the limit of {limit}")))
}

#[derive(Clone, Default)]
pub struct Content {
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl Content {
    /// A file that is not executable.
    pub fn plain(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), executable: false }
    }
}

/// Files by their path below a folder.
#[derive(Clone, Default)]
pub struct FileTree {
    pub files: BTreeMap<PathBuf, Content>,
    bytes_read: u64,
}

impl FileTree {
    pub fn of_texts(texts: &BTreeMap<PathBuf, String>) -> Self {
        let files = texts.iter().map(|(name, text)| (name.clone(), Content::plain(text.as_str()))).collect();
        Self { files, bytes_read: 0 }
    }

    /// Leaves out litter, special files, and links that lead anywhere but to a file of the folder.
    pub fn of_folder(folder: &Path, max_size: u64) -> Result<Self> {
        let root = folder.canonicalize().with_context(|| format!("cannot read {}", shown_path(folder)))?;
        let mut tree = Self::default();
        for (count, entry) in WalkDir::new(&root).into_iter().filter_entry(belongs_to_source).enumerate() {
            let entry = entry.map_err(|error| unreadable(folder, error.into()))?;
            if count > MAX_SOURCE_ENTRIES {
                return Err(Error::Program(format!(
                    "{}: over the limit of {MAX_SOURCE_ENTRIES} files and folders",
                    shown_path(folder)
                )));
            }
            let leads_inside = || entry.path().canonicalize().is_ok_and(|to| to.starts_with(&root) && to.is_file());
            if entry.file_type().is_file() || (entry.file_type().is_symlink() && leads_inside()) {
                tree.add(folder, entry.path().strip_prefix(&root).expect("the walk stays below its root"), max_size)?;
            }
        }
        Ok(tree)
    }

    pub fn add(&mut self, folder: &Path, name: &Path, max_size: u64) -> Result<()> {
        let path = folder.join(name);
        let too_large = || {
            Error::Program(format!("{}: takes the program over the limit of {} MiB", shown_path(&path), max_size / MIB))
        };
        let file = File::open(&path).map_err(|error| unreadable(&path, error))?;
        let metadata = file.metadata()?;
        self.bytes_read = self.bytes_read.saturating_add(metadata.len());
        if self.bytes_read > max_size {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        file.take(metadata.len()).read_to_end(&mut bytes).map_err(|error| unreadable(&path, error))?;
        self.files.insert(name.to_owned(), Content { bytes, executable: files::is_marked_executable(&metadata) });
        Ok(())
    }

    pub fn size(&self) -> u64 {
        self.files.values().map(|content| content.bytes.len() as u64).sum()
    }

    /// Whether a file of this name would clash with no other file or folder.
    pub fn has_room_for(&self, name: &Path) -> bool {
        let next = self.files.range(name.to_owned()..).next();
        !next.is_some_and(|(next, _)| next.starts_with(name)) && !name.ancestors().any(|it| self.files.contains_key(it))
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        for (name, content) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mode = if content.executable { 0o755 } else { 0o644 };
            files::create_new(&path, mode)?.write_all(&content.bytes)?;
        }
        Ok(())
    }

    /// A hash of the names, executable bits and contents, and of `context`.
    pub fn digest(&self, context: &str) -> String {
        let mut hash = Sha256::new();
        let mut add = |bytes: &[u8]| {
            hash.update((bytes.len() as u64).to_le_bytes());
            hash.update(bytes);
        };
        add(context.as_bytes());
        for (name, content) in &self.files {
            add(&text::with_slashes(name));
            add(&[content.executable.into()]);
            add(&content.bytes);
        }
        text::hex(&hash.finalize()[..16])
    }
}

/// The error for a file that cannot be read. A broken link, a loop of links or an invalid name is the submission's
/// fault. Anything else, such as a failing disk, a lack of permission or a missing file, is not.
pub fn unreadable(path: &Path, error: io::Error) -> Error {
    let context = format!("cannot read {}", shown_path(path));
    let leads_nowhere = match error.kind() {
        io::ErrorKind::NotFound => path.is_symlink(),
        kind => kind == io::ErrorKind::InvalidFilename || files::is_link_loop(&error),
    };
    if leads_nowhere { Error::Program(format!("{context}: {error}")) } else { Error::from(error).context(context) }
}
