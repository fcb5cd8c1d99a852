//! A zip whose files are taken out one by one.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::{is_executable, plain_path, zip_error};
use crate::error::Result;

pub struct Zip(ZipArchive<BufReader<File>>);

#[derive(Clone)]
pub struct Listed {
    /// Relative, and without `..`.
    pub name: PathBuf,
    pub index: usize,
    pub size: u64,
    pub is_executable: bool,
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self> {
        ZipArchive::new(BufReader::new(File::open(path)?)).map(Self).map_err(zip_error)
    }

    /// Without folders and links.
    pub fn files(&self) -> Result<Vec<Listed>> {
        let mut files = Vec::new();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_data(index).map_err(zip_error)?;
            if entry.is_file() {
                let (name, mode) =
                    (plain_path(&entry.name().map_err(zip_error)?), entry.unix_mode().unwrap_or_default());
                files.push(Listed { name, index, size: entry.size(), is_executable: is_executable(mode) });
            }
        }
        Ok(files)
    }

    pub fn content(&mut self, file: &Listed) -> Result<impl Read + use<'_>> {
        self.0.by_index(file.index).map_err(zip_error)
    }
}
