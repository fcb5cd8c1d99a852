//! Unpacks zip and tar files that others made.
//!
//! Only plain files and folders are made, so nothing can be written outside the target folder. A path loses its root
//! and its `..` parts. A link becomes a copy of what it leads to in the archive, or is left out.
//!
//! What is wrong with an archive is an [`Error::Input`], which does not name the archive.

mod listing;
mod tarball;
mod target;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use sha2::{Digest, Sha256};
use zip::result::ZipError;

pub use listing::{ListedFile, Zip};
pub use target::{Allowance, Target};

use crate::base::error::{Error, Result, bad_input};
use crate::base::text;

/// `.kpp` is a Kattis package.
const ENDINGS: [&str; 5] = [".zip", ".kpp", ".tar", ".tar.gz", ".tgz"];

const MAX_LINK_LENGTH: u64 = 4096;

/// Whether the file's name ends like that of an archive. Its content is not read.
pub fn is_archive(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// The name and size of each file and folder in an archive, as it states them.
pub type Contents = [(PathBuf, u64)];

/// Unpacks into `folder`, which is made if it is missing and must hold no links.
pub fn unpack(archive: &Path, folder: &Path, allowance: &mut Allowance) -> Result<()> {
    unpack_if(archive, folder, allowance, |_| Ok(()))
}

/// Like [`unpack`], but first passes the archive's contents to `check`, which may refuse them. Making files is slow, so
/// the limits and `check` are applied before any file is made.
pub fn unpack_if(
    archive: &Path,
    folder: &Path,
    allowance: &mut Allowance,
    check: impl FnOnce(&Contents) -> Result<()>,
) -> Result<()> {
    let mut target = Target::new(folder, allowance)?;
    let open = || File::open(archive).map(BufReader::new);
    // The format is recognised by the content, because people rename archives to suit an upload form.
    match open()?.fill_buf()? {
        // These two bytes start a gzip stream, and a plain tar file has its mark in its first header.
        [0x1f, 0x8b, ..] => tarball::unpack(|| Ok(Box::new(MultiGzDecoder::new(open()?))), &mut target, check)?,
        start if start.get(257..262) == Some(b"ustar") => {
            tarball::unpack(|| Ok(Box::new(open()?)), &mut target, check)?
        }
        _ => unpack_zip(archive, &mut target, check)?,
    }
    target.finish()
}

fn unpack_zip(archive: &Path, target: &mut Target, check: impl FnOnce(&Contents) -> Result<()>) -> Result<()> {
    let mut zip = listing::open(archive, target.allowance)?;
    let contents: Vec<_> = listing::list(&zip)?.into_iter().map(|listed| (listed.name, listed.size)).collect();
    target.allowance.check(contents.iter().map(|&(_, size)| size).fold(0, u64::saturating_add), 0)?;
    check(&contents)?;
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

/// Turns a name from an archive into a safe relative path: its root and its `..` parts are dropped, and names that are
/// too long are shortened. Both `/` and `\` separate folders, since Windows' archivers may write either.
pub fn plain_path(name: &str) -> PathBuf {
    let is_plain = |part: &&str| matches!(Path::new(part).components().next(), Some(std::path::Component::Normal(_)));
    name.split(['/', '\\']).filter(is_plain).map(shortened).collect()
}

/// Windows allows a name 255 characters, and Linux only as many bytes. A digest keeps two long names different.
fn shortened(name: &str) -> String {
    const MAX_NAME: usize = 255;
    const KEPT_START: usize = 200;
    const MAX_EXTENSION: usize = 16;
    if name.len() <= MAX_NAME {
        return name.into();
    }
    let start = (0..=KEPT_START).rev().find_map(|end| name.get(..end)).unwrap_or_default();
    let extension = name.rfind('.').map(|dot| &name[dot..]).filter(|it| it.len() <= MAX_EXTENSION).unwrap_or_default();
    format!("{start}-{}{extension}", text::hex(&Sha256::digest(name)[..4]))
}

fn is_executable(mode: u32) -> bool {
    mode & 0o111 != 0
}

fn zip_error(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => read_error(error),
        other => damaged(other),
    }
}

/// Blames a read error on the archive, unless it came from the operating system, as with a failing disk.
fn read_error(error: io::Error) -> Error {
    match error.raw_os_error() {
        Some(_) => error.into(),
        None => damaged(error),
    }
}

/// The error for a damaged archive. The message is escaped and clipped, as it may quote the archive's bytes.
fn damaged(error: impl Display) -> Error {
    bad_input!("cannot be unpacked: {}", text::clipped(error.to_string().as_bytes(), 300))
}
