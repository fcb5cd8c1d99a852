//! A folder to which files are only ever added.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::base::error::{Context, Result, ensure};
use crate::base::text::shown_path;
use crate::process::{check_interrupt, files};

pub struct NewFolder<'a>(&'a Path);

impl<'a> NewFolder<'a> {
    /// Refuses a folder that holds anything: a judge would take old cases for part of the problem.
    pub fn at(path: &'a Path) -> Result<Self> {
        let first = match fs::read_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            entries => entries.with_context(|| format!("cannot use the folder {}", shown_path(path)))?.next(),
        };
        ensure!(first.is_none(), "{} is not empty, and export never overwrites; name a new folder", shown_path(path));
        Ok(Self(path))
    }

    pub fn add(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.create(name, content.as_ref(), 0o666)
    }

    pub fn add_executable(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.create(name, content.as_ref(), 0o777)
    }

    fn create(&self, name: &str, content: &[u8], mode: u32) -> Result<()> {
        check_interrupt()?;
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.0))
            .and_then(|()| files::create_new(&path, mode))
            .and_then(|mut file| file.write_all(content))
            .with_context(|| format!("cannot write {}", shown_path(&path)))
    }
}
