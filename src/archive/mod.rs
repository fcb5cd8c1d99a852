//! Unpacks zip and tar files that others made.
//!
//! Only plain files and folders are made, so nothing can be written outside the target folder. A path loses its root and
//! its `..` parts. A link becomes a copy of what it leads to in the archive, or is left out.
//!
//! What is wrong with an archive is an [`Error::Input`], which does not name the archive.

mod listing;
mod target;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

pub use listing::{Listed, Zip};
pub use target::{Allowance, Target};

use crate::error::{Error, Result, bad_input};
use crate::text::MIB;

/// `.kpp` is a Kattis package.
const ENDINGS: [&str; 5] = [".zip", ".kpp", ".tar", ".tar.gz", ".tgz"];

const MAX_LINK_LENGTH: u64 = 4096;
/// Room for the headers and padding of one entry of a tar file.
const TAR_OVERHEAD: u64 = 4096;
/// The tar crate holds a long name in memory, however long it claims to be.
const MAX_TAR_HEADER: u64 = MIB;

/// By its name.
pub fn is_archive(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Unpacks into `folder`, which is made if it is missing and must hold no links.
pub fn unpack(archive: &Path, folder: &Path, allowance: &mut Allowance) -> Result<()> {
    let mut target = Target::new(folder, allowance)?;
    let mut file = BufReader::new(File::open(archive)?);
    // Not by its name, which people choose to suit an upload form.
    match file.fill_buf()? {
        [0x1f, 0x8b, ..] => unpack_tar(MultiGzDecoder::new(file), &mut target)?,
        start if start.get(257..262) == Some(b"ustar") => unpack_tar(file, &mut target)?,
        _ => unpack_zip(file, &mut target)?,
    }
    target.finish()
}

fn unpack_zip(file: BufReader<File>, target: &mut Target) -> Result<()> {
    let mut zip = ZipArchive::new(file).map_err(zip_error)?;
    target.allowance.check(0, zip.len())?;
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(zip_error)?;
        let name = plain_path(&entry.name().map_err(zip_error)?);
        if entry.is_dir() {
            target.folder(&name)?;
        } else if entry.is_symlink() {
            let mut link = String::new();
            entry.take(MAX_LINK_LENGTH).read_to_string(&mut link).map_err(read_error)?;
            target.link(name, Path::new(&link))?;
        } else {
            let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or_default());
            target.file(&name, size, is_executable(mode), &mut entry)?;
        }
    }
    Ok(())
}

fn unpack_tar(stream: impl Read, target: &mut Target) -> Result<()> {
    let room = std::cell::Cell::new(MAX_TAR_HEADER);
    let mut tar = tar::Archive::new(Bounded { stream, room: &room });
    for entry in tar.entries().map_err(read_error)? {
        let mut entry = entry.map_err(read_error)?;
        let name = plain_path(&String::from_utf8_lossy(&entry.path_bytes()));
        let link = entry.link_name_bytes().map(|link| String::from_utf8_lossy(&link).into_owned()).unwrap_or_default();
        let (size, mode) = (entry.size(), entry.header().mode().unwrap_or_default());
        target.allowance.spend((MAX_TAR_HEADER - room.get()).saturating_sub(TAR_OVERHEAD), 0)?;
        room.set(size);
        match entry.header().entry_type() {
            tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                target.file(&name, size, is_executable(mode), &mut entry)?
            }
            tar::EntryType::Directory => target.folder(&name)?,
            tar::EntryType::Symlink => target.link(name, Path::new(&link))?,
            tar::EntryType::Link => target.copy(name, plain_path(&link))?,
            _ => target.allowance.spend(0, 1)?,
        }
        room.set(MAX_TAR_HEADER);
    }
    Ok(())
}

/// A stream that ends when `room` is used up. Its owner can give it more while the tar crate holds it.
struct Bounded<'a, R> {
    stream: R,
    room: &'a std::cell::Cell<u64>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.stream).take(self.room.get()).read(buffer)?;
        self.room.set(self.room.get() - count as u64);
        Ok(count)
    }
}

/// A path below any folder that it is joined to. Windows' archivers may write `\`.
pub fn plain_path(name: &str) -> PathBuf {
    let is_plain = |part: &&Path| matches!(part.components().next(), Some(std::path::Component::Normal(_)));
    name.split(['/', '\\']).map(Path::new).filter(is_plain).collect()
}

fn is_executable(mode: u32) -> bool {
    mode & 0o111 != 0
}

fn zip_error(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => read_error(error),
        other => bad_input!("cannot be unpacked: {other}"),
    }
}

/// A decoder's complaint is about the archive. Only a failing disk is not.
fn read_error(error: io::Error) -> Error {
    match error.raw_os_error() {
        Some(_) => error.into(),
        None => bad_input!("cannot be unpacked: {error}"),
    }
}
