//! Lists a zip, and reads single files from it without unpacking the rest.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::{Allowance, is_executable, plain_path, zip_error};
use crate::base::error::Result;

pub struct Zip(ZipArchive<BufReader<File>>);

#[derive(Clone)]
pub struct ListedFile {
    /// Its path in the archive, which is relative and has no `..`.
    pub name: PathBuf,
    pub index: usize,
    pub size: u64,
    pub is_executable: bool,
    pub is_folder: bool,
}

/// Refuses a zip of too many entries before the zip crate reads them all into memory.
pub(super) fn open(path: &Path, allowance: &Allowance) -> Result<ZipArchive<BufReader<File>>> {
    let mut file = File::open(path)?;
    allowance.check(0, zip64_entries(&mut file)?.unwrap_or(0))?;
    let zip = ZipArchive::new(BufReader::new(file)).map_err(zip_error)?;
    allowance.check(0, zip.len()).map(|()| zip)
}

/// Reads the number of entries from the ZIP64 record, which a zip of over 65,535 entries has. That record is followed
/// by a locator, and then by the zip's end record.
fn zip64_entries(file: &mut File) -> io::Result<Option<usize>> {
    const RECORD_AND_LOCATOR: usize = 56 + 20;
    const COUNT_OFFSET: usize = 32;
    // The end record may hold a comment of 64 KiB.
    const TAIL: u64 = 65 << 10;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    file.take(TAIL).read_to_end(&mut tail)?;
    let count = || {
        let record = &tail[memchr::memmem::rfind(&tail, b"PK\x05\x06")?.checked_sub(RECORD_AND_LOCATOR)?..];
        let count = u64::from_le_bytes(*record[COUNT_OFFSET..].first_chunk()?);
        record.starts_with(b"PK\x06\x06").then(|| count.try_into().unwrap_or(usize::MAX))
    };
    Ok(count())
}

/// Lists the files and folders of a zip. Links are left out.
pub(super) fn list(zip: &ZipArchive<BufReader<File>>) -> Result<Vec<ListedFile>> {
    let mut listed = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(zip_error)?;
        if !entry.is_symlink() {
            listed.push(ListedFile {
                name: plain_path(&entry.name().map_err(zip_error)?),
                index,
                size: entry.size(),
                is_executable: is_executable(entry.unix_mode().unwrap_or_default()),
                is_folder: entry.is_dir(),
            });
        }
    }
    Ok(listed)
}

impl Zip {
    pub fn open(path: &Path, max_entries: usize) -> Result<Self> {
        open(path, &Allowance::new(0, max_entries)).map(Self)
    }

    pub fn list(&self) -> Result<Vec<ListedFile>> {
        list(&self.0)
    }

    pub fn content(&mut self, file: &ListedFile) -> Result<impl Read + use<'_>> {
        self.0.by_index(file.index).map_err(zip_error)
    }
}
