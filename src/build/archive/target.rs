//! The folder that an archive is unpacked into, and the limits on what goes there.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::read_error;
use crate::base::error::{Error, OrMachine, Result, bad_input, ensure};
use crate::base::text::{MIB, excerpt, shown_path};
use crate::process::{check_interrupt, files};

const MAX_PATH_DEPTH: usize = 64;
/// How many links a link may lead through.
const MAX_LINK_DEPTH: usize = 8;

/// How much may be unpacked. Nested archives share one allowance.
#[derive(Clone, Debug)]
pub struct Allowance {
    max_bytes: u64,
    max_entries: usize,
    bytes: u64,
    entries: usize,
}

impl Allowance {
    pub const fn new(max_bytes: u64, max_entries: usize) -> Self {
        Self { max_bytes, max_entries, bytes: 0, entries: 0 }
    }

    pub fn check(&self, bytes: u64, entries: usize) -> Result<()> {
        let Self { max_bytes, max_entries, .. } = *self;
        ensure!(bytes <= max_bytes - self.bytes, "unpacks to over the limit of {} MiB", max_bytes / MIB);
        ensure!(entries <= max_entries - self.entries, "unpacks to over the limit of {max_entries} files and folders");
        Ok(())
    }

    pub(super) fn spend(&mut self, bytes: u64, entries: usize) -> Result<()> {
        self.check(bytes, entries)?;
        self.bytes += bytes;
        self.entries += entries;
        check_interrupt()
    }
}

/// The folder that an archive is unpacked into. Every name passed to its methods must be relative and have no `..`.
pub struct Target<'a> {
    folder: &'a Path,
    pub allowance: &'a mut Allowance,
    /// The target of each link. The targets are copied last, because a link may come before its file in the archive.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl<'a> Target<'a> {
    pub fn new(folder: &'a Path, allowance: &'a mut Allowance) -> Result<Self> {
        fs::create_dir_all(folder).or_machine(format!("cannot make {}", shown_path(folder)))?;
        Ok(Self { folder, allowance, links: BTreeMap::new() })
    }

    pub fn folder(&mut self, name: &Path) -> Result<()> {
        self.allowance.spend(0, 1)?;
        self.make_parents(name)?;
        fs::create_dir_all(self.folder.join(name)).map_err(|error| self.write_error(name, error))
    }

    /// Writes a file of `size` bytes, and fails if `content` has another length. A later file of the same name replaces
    /// it.
    pub fn file(&mut self, name: &Path, size: u64, is_executable: bool, content: &mut dyn Read) -> Result<()> {
        self.allowance.spend(size, 1)?;
        self.make_parents(name)?;
        let path = self.folder.join(name);
        let _ = fs::remove_file(&path);
        let mode = if is_executable { 0o755 } else { 0o644 };
        let mut file = files::create_new(&path, mode).map_err(|error| self.write_error(name, error))?;
        // One byte more than `size` is asked for, because the zip reader tests the checksum only when it reaches the
        // end.
        let (mut content, mut buffer, mut written) = (content.take(size + 1), [0; 1 << 16], 0);
        loop {
            match content.read(&mut buffer).map_err(read_error)? {
                0 => break,
                count => {
                    file.write_all(&buffer[..count]).map_err(|error| self.write_error(name, error))?;
                    written += count as u64;
                }
            }
        }
        ensure!(written == size, "cannot be unpacked: {} is not of the size that it claims", shown_name(name));
        Ok(())
    }

    /// Records a symbolic link, which [`Self::finish`] turns into a copy. `to` is relative to the link's folder. A link
    /// that leads out of the archive is left out.
    pub fn link(&mut self, name: PathBuf, to: &Path) -> Result<()> {
        let mut source = name.parent().unwrap_or(&name).to_owned();
        let stays_inside = to.components().all(|part| match part {
            Component::Normal(part) => {
                source.push(part);
                true
            }
            Component::CurDir => true,
            Component::ParentDir => source.pop(),
            Component::RootDir | Component::Prefix(_) => false,
        });
        if stays_inside { self.copy(name, source) } else { self.allowance.spend(0, 1) }
    }

    /// Records that [`Self::finish`] must copy `source` to `name`. Both are relative to the top of the archive.
    pub fn copy(&mut self, name: PathBuf, source: PathBuf) -> Result<()> {
        self.links.insert(name, source);
        self.allowance.spend(0, 1)
    }

    /// Copies what the links lead to. One that leads nowhere, or in a circle, is left out.
    pub fn finish(mut self) -> Result<()> {
        for _ in 0..MAX_LINK_DEPTH {
            // A source that is a link, or a folder with a link in it, must wait until that link has been copied.
            let holds_links = |source: &PathBuf| {
                self.links.range::<PathBuf, _>(source..).next().is_some_and(|(name, _)| name.starts_with(source))
            };
            let ready =
                self.links.iter().filter(|(_, source)| !holds_links(source) && self.folder.join(source).exists());
            for (name, source) in ready.map(|(name, source)| (name.clone(), source.clone())).collect::<Vec<_>>() {
                self.copy_now(&name, &source)?;
                self.links.remove(&name);
            }
        }
        Ok(())
    }

    fn copy_now(&mut self, name: &Path, source: &Path) -> Result<()> {
        let source = self.folder.join(source);
        let failed = format!("cannot copy {}", shown_path(&source));
        for entry in WalkDir::new(&source) {
            let entry = entry.or_machine(&failed)?;
            let name: PathBuf = name.iter().chain(entry.path().iter().skip(source.iter().count())).collect();
            let metadata = entry.path().metadata().or_machine(&failed)?;
            if metadata.is_dir() {
                self.folder(&name)?;
            } else {
                let is_executable = files::is_marked_executable(&metadata);
                self.file(&name, metadata.len(), is_executable, &mut File::open(entry.path()).or_machine(&failed)?)?;
            }
        }
        Ok(())
    }

    fn make_parents(&mut self, name: &Path) -> Result<()> {
        ensure!(name.iter().count() <= MAX_PATH_DEPTH, "holds folders over the limit of {MAX_PATH_DEPTH} deep");
        let missing = name.ancestors().skip(1).take_while(|parent| !self.folder.join(parent).is_dir()).count();
        self.allowance.spend(0, missing)?;
        fs::create_dir_all(self.folder.join(name.parent().unwrap_or(name)))
            .map_err(|error| self.write_error(name, error))
    }

    /// A path that is too long, or is both a file's and a folder's, is the archive's fault.
    fn write_error(&self, name: &Path, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::AlreadyExists
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory => bad_input!("cannot be unpacked: {}: {error}", shown_name(name)),
            _ => Error::Machine(format!("cannot write in {}: {error}", shown_path(self.folder))),
        }
    }
}

fn shown_name(name: &Path) -> String {
    excerpt(name.as_os_str().as_encoded_bytes())
}
