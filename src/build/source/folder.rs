//! A program that is a folder or an archive, read into memory.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::headers::is_header;
use super::packed::open_archives;
use super::tree::FileTree;
use crate::base::error::{Error, Result};
use crate::base::text::shown_path;
use crate::build::executable::{is_native, is_program};
use crate::build::language::Languages;
use crate::process::programs::has_program_name;

pub struct Folder {
    /// The path of the folder or archive, as the user gave it.
    pub path: PathBuf,
    /// The path of the folders that enclose all the files, such as `hw1/src` in an unpacked archive. It may be empty.
    pub wrapper: PathBuf,
    /// The files, by their paths below `wrapper`.
    pub tree: FileTree,
    /// The files of `tree` that are not on disk: they came out of an archive, or were given another name.
    pub added: BTreeSet<PathBuf>,
    /// What was changed in `tree`, in words for its author.
    pub repairs: Vec<String>,
}

impl Folder {
    /// `tree` holds the files of the folder `path`, or that one file.
    pub fn new(path: &Path, mut tree: FileTree, languages: &Languages) -> Result<Self> {
        let unpacked = open_archives(&mut tree, languages)?;
        let wrapper = folder_of_all(&tree).to_owned();
        let inside = |name: PathBuf| name.iter().skip(wrapper.iter().count()).collect::<PathBuf>();
        tree.files = tree.files.into_iter().map(|(name, content)| (inside(name), content)).collect();
        let added = unpacked.into_iter().map(inside).collect();
        let mut folder = Self { path: path.to_owned(), wrapper, tree, added, repairs: Vec::new() };
        folder.rename_text_files(languages);
        Ok(folder)
    }

    fn rename_text_files(&mut self, languages: &Languages) {
        let names = self.tree.files.keys().filter_map(|name| Some((name.clone(), without_txt(name, languages)?)));
        for (name, new_name) in Vec::from_iter(names) {
            if self.tree.has_room_for(&new_name)
                && let Some(content) = self.tree.files.remove(&name)
            {
                self.repairs.push(format!("read {} as {}", shown_path(&name), shown_path(&new_name)));
                self.tree.files.insert(new_name.clone(), content);
                self.added.insert(new_name);
            }
        }
    }

    /// Where the files of `tree` are on disk.
    pub fn origin(&self) -> PathBuf {
        self.path.iter().chain(&self.wrapper).collect()
    }

    /// The error for a folder in which no program can be chosen.
    pub fn refusal(&self, cause: String) -> Error {
        Error::Program(format!("{}: {cause}", shown_path(&self.path)))
    }

    pub fn executables(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.tree.files.iter();
        let runnable = files.filter(|(name, it)| (it.executable || has_program_name(name)) && is_program(&it.bytes));
        runnable.map(|(name, _)| name)
    }

    /// A data file that a source mentions, and whose name is not among those that the program is `given`.
    pub fn missing_data_file(&self, given: &HashSet<&OsStr>, main: &Path, languages: &Languages) -> Option<&PathBuf> {
        let files = &self.tree.files;
        let is_source = |name: &Path| languages.is_code(name) || is_header(name);
        // What a helper script in a secondary language mentions is no data of the program.
        let is_helper = |name: &Path| {
            name.extension() != main.extension() && languages.of_file(name).is_some_and(|it| it.secondary)
        };
        let is_mentioned = |name: &OsStr| {
            let mut sources = files.iter().filter(|(source, _)| is_source(source) && !is_helper(source));
            sources.any(|(_, it)| memchr::memmem::find(&it.bytes, name.as_encoded_bytes()).is_some())
        };
        let mut data = files.keys().filter(|name| !is_source(name) && !is_native(&files[*name].bytes));
        data.find(|path| path.file_name().is_some_and(|name| !given.contains(name) && is_mentioned(name)))
    }

    pub fn has_file_in_no_language(&self, languages: &Languages) -> bool {
        self.tree.files.keys().any(|name| languages.of_file(name).is_none() && !is_header(name))
    }
}

/// The deepest folder that holds every file of the tree.
fn folder_of_all(tree: &FileTree) -> &Path {
    let mut above_first = tree.files.keys().take(1).flat_map(|name| name.ancestors().skip(1));
    above_first.find(|folder| tree.files.keys().all(|name| name.starts_with(folder))).unwrap_or(Path::new(""))
}

/// The name that was meant, for a source that Notepad or a browser has saved as `word.py.txt`.
pub fn without_txt(name: &Path, languages: &Languages) -> Option<PathBuf> {
    let meant = name.extension()?.eq_ignore_ascii_case("txt").then(|| name.with_extension(""))?;
    (languages.of_file(&meant).is_some() || is_header(&meant)).then_some(meant)
}
