//! A program that is a folder or an archive, read into memory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::candidates::is_named;
use super::executable::is_program;
use super::headers::add_forwarding_headers;
use super::language::Languages;
use super::packed::open_archives;
use super::split;
use super::tree::FileTree;
use crate::base::error::{Error, Result};
use crate::base::text::{listed, shown_path};
use crate::process::programs::has_program_name;

pub struct Folder {
    /// As the user named it.
    pub path: PathBuf,
    /// The folders at its top that hold nothing but one folder, as in an unpacked archive.
    pub wrapper: PathBuf,
    /// What is inside the wrapper.
    pub tree: FileTree,
    /// The files of `tree` that came out of an archive.
    pub unpacked: BTreeSet<PathBuf>,
}

impl Folder {
    /// `tree` holds the files of the folder `path`, or that one archive.
    pub fn new(path: &Path, mut tree: FileTree, languages: &Languages) -> Result<Self> {
        let unpacked = open_archives(&mut tree, languages)?;
        let mut parents = tree.files.keys().map(|name| split(name).0);
        let first = parents.next().unwrap_or(Path::new(""));
        let shared =
            |shared: &'_ Path, next: &Path| shared.ancestors().find(|it| next.starts_with(it)).map(Path::to_owned);
        let wrapper = parents.fold(first.to_owned(), |so_far, next| shared(&so_far, next).unwrap_or_default());
        let inside = |name: PathBuf| name.iter().skip(wrapper.iter().count()).collect::<PathBuf>();
        tree.files = tree.files.into_iter().map(|(name, content)| (inside(name), content)).collect();
        let unpacked = unpacked.into_iter().map(inside).collect();
        if tree.files.keys().filter_map(|name| languages.of_file(name)).any(|language| language.has_headers()) {
            add_forwarding_headers(&mut tree);
        }
        Ok(Self { path: path.to_owned(), wrapper, tree, unpacked })
    }

    /// Where the files of `tree` are on disk.
    pub fn origin(&self) -> PathBuf {
        self.path.iter().chain(&self.wrapper).collect()
    }

    /// The executable that `main` names.
    pub fn executable_named(&self, main: &str) -> Option<&PathBuf> {
        self.executables().into_iter().find(|name| is_named(&self.wrapper.join(name), main))
    }

    /// The program of a folder without sources.
    pub fn sole_executable(&self, languages: &Languages) -> Result<&PathBuf> {
        match self.executables()[..] {
            [only] => Ok(only),
            [] => {
                let names: Vec<_> = self.tree.files.keys().collect();
                let only = if names.is_empty() { String::new() } else { format!(", only {}", listed(&names)) };
                Err(self.refusal(format!(
                    "holds no executable and no source file ({}){only}",
                    languages.usual_extensions()
                )))
            }
            ref several => Err(self.refusal(format!("more than one program: {}; keep only one", listed(several)))),
        }
    }

    pub fn refusal(&self, cause: String) -> Error {
        Error::Program(format!("{}: {cause}", shown_path(&self.origin())))
    }

    fn executables(&self) -> Vec<&PathBuf> {
        let files = self.tree.files.iter();
        let runnable = files.filter(|(name, it)| (it.executable || has_program_name(name)) && is_program(&it.bytes));
        runnable.map(|(name, _)| name).collect()
    }
}
