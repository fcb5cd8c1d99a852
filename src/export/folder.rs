//! A new folder that gets all of its files or none.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result, ensure};
use crate::base::files;
use crate::base::text::shown_path;
use crate::process::{self, check_interrupt};

pub struct NewFolder<'a> {
    path: &'a Path,
    /// What was made so far, in order, so that it can be removed after a failure.
    made_files: Vec<PathBuf>,
    made_folders: Vec<PathBuf>,
}

impl<'a> NewFolder<'a> {
    /// Refuses a folder that holds anything, as a judge would take old cases for part of the problem.
    pub fn ensure_unused(path: &Path) -> Result<()> {
        let first = match fs::read_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            entries => entries.with_context(|| format!("cannot use the folder {}", shown_path(path)))?.next(),
        };
        ensure!(first.is_none(), "{} is not empty, and export never overwrites; name a new folder", shown_path(path));
        Ok(())
    }

    /// Lets `add_files` fill the folder. If that fails or is interrupted, all that it added is removed.
    pub fn fill<T>(path: &'a Path, add_files: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut folder = Self { path, made_files: Vec::new(), made_folders: Vec::new() };
        add_files(&mut folder).inspect_err(|_| {
            folder.made_files.iter().for_each(|file| drop(files::remove(file)));
            folder.made_folders.iter().rev().for_each(|made| files::remove_if_empty(made));
        })
    }

    pub fn add(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.create(name, |path| files::write_new(path, content.as_ref()))
    }

    pub fn add_executable(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        // First make an empty executable file. `write_whole` keeps the permissions of the file that it replaces.
        self.create(name, |path| process::files::create_new(path, 0o777).map(drop))?;
        let path = self.path.join(name);
        files::write_whole(&path, content.as_ref()).with_context(|| format!("cannot write {}", shown_path(&path)))
    }

    fn create(&mut self, name: &str, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        check_interrupt()?;
        let path = self.path.join(name);
        let missing: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        self.made_folders.extend(missing.into_iter().rev().map(PathBuf::from));
        let written = files::make_parent(&path).and_then(|()| write(&path));
        written.with_context(|| format!("cannot write {}", shown_path(&path)))?;
        self.made_files.push(path);
        Ok(())
    }
}
