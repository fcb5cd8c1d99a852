//! What a problem package adds to a submission before it is built, and what it asks of one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Prepared;
use super::builder::Builder;
use super::language::{Language, Languages};
use super::source::Source;
use super::source::candidates::Candidate;
use super::source::companions::Companions;
use super::source::tree::{FileTree, MAX_SOURCE_SIZE};
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path};

#[derive(Clone, Default)]
pub struct IncludedFiles {
    /// Holds a folder of files for each language, and `default` for the others.
    pub include: Option<PathBuf>,
    /// Replace `{{name}}` in the package's own files.
    pub constants: BTreeMap<String, String>,
    /// The codes of the languages that are allowed, unless all are.
    pub languages: Option<Vec<String>>,
    /// In bytes.
    pub max_size: Option<u64>,
    /// The folder of the package's own submissions.
    pub examples: Option<PathBuf>,
    /// The file that starts one of those, where the package names it.
    pub entries: BTreeMap<PathBuf, String>,
}

/// Replaces each `{{name}}` that names a constant. A value is not searched for more names.
pub fn with_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    let replaced = |piece: &str| {
        let (before, name) = piece.strip_suffix("}}")?.rsplit_once("{{")?;
        Some(format!("{before}{}", constants.get(name)?))
    };
    text.split_inclusive("}}").map(|piece| replaced(piece).unwrap_or_else(|| piece.to_owned())).collect()
}

impl IncludedFiles {
    /// Whether the program at this path is built with other files or other text than its own.
    pub(super) fn changes(&self, path: &Path) -> bool {
        self.include.is_some() || self.is_example(path)
    }

    /// Whether [`Self::objection`] can have one.
    pub(super) fn has_rules(&self) -> bool {
        self.languages.is_some() || self.max_size.is_some()
    }

    pub(super) fn allow_executable(&self, path: &Path) -> Result<()> {
        let key = match (&self.include, &self.languages) {
            (None, None) => return Ok(()),
            (Some(_), _) => "include/",
            (None, Some(_)) => "`languages`",
        };
        Err(Error::Program(format!(
            "{}: the package has {key}, so it needs a source file or a folder",
            shown_path(path)
        )))
    }

    /// Where the package brings the main file, all candidates of that language are the same program.
    pub(super) fn one_for_each_driver<'a>(
        &self,
        all: Vec<Candidate<'a>>,
        languages: &Languages,
    ) -> Result<Vec<Candidate<'a>>> {
        let mut kept: Vec<Candidate> = Vec::new();
        for candidate in all {
            if let Some(language) = candidate.language()
                && kept.iter().filter_map(Candidate::language).any(|it| it.name == language.name)
                && driver(&self.included(language)?, language, languages).is_some()
            {
                continue;
            }
            kept.push(candidate);
        }
        Ok(kept)
    }

    fn is_example(&self, path: &Path) -> bool {
        self.examples.as_ref().is_some_and(|folder| path.starts_with(folder))
    }

    fn fill_in(&self, tree: &mut FileTree) {
        for content in tree.files.values_mut() {
            if let Ok(text) = str::from_utf8(&content.bytes) {
                content.bytes = with_constants(text, &self.constants).into();
            }
        }
    }

    /// The files for a language, over those for all.
    fn included(&self, language: &Language) -> Result<FileTree> {
        let mut tree = FileTree::default();
        let folders = self.include.iter().flat_map(|include| ["default", code(language)].map(|it| include.join(it)));
        for folder in folders.filter(|folder| folder.is_dir()) {
            tree.files.extend(FileTree::of_folder(&folder, MAX_SOURCE_SIZE)?.files);
        }
        self.fill_in(&mut tree);
        Ok(tree)
    }

    /// The CE of a submission that the package does not allow.
    pub(super) fn objection(&self, language: &Language, files: &FileTree) -> Option<Prepared> {
        let message = match self.languages.as_ref().filter(|all| all.iter().all(|it| it != code(language))) {
            Some(allowed) => escaped(format!("this problem allows only these `languages`: {}", allowed.join(", "))),
            None => {
                let limit = self.max_size.filter(|&limit| files.size() > limit)?;
                format!("over this problem's `code` limit of {} KiB", limit / 1024)
            }
        };
        Some(Prepared::CompileError { message, output: Vec::new() })
    }
}

/// The included file that the program starts in, if there is one.
fn driver<'a>(included: &'a FileTree, language: &Language, languages: &Languages) -> Option<&'a PathBuf> {
    included.files.keys().find(|name| {
        let stem = name.file_stem().unwrap_or_default();
        let starts = match language.entry.is_empty() {
            true => stem == "main" || stem == "__main__",
            false => language.has_entry(&included.files[*name].bytes),
        };
        starts && languages.of_file(name).is_some_and(|its| its.name == language.name)
    })
}

/// What packages call a language.
fn code(language: &Language) -> &str {
    match &language.name[..] {
        "python" => "python3",
        "cargo" => "rust",
        name => name,
    }
}

impl Builder {
    /// Builds the submission at `path` with the package's files and constants.
    pub(super) fn with_included_files(&self, own: Source, path: &Path) -> Result<Prepared> {
        let Source { language, mut tree, main, binary, repairs, .. } = own;
        if self.included.is_example(path) {
            self.included.fill_in(&mut tree);
        }
        let included = self.included.included(language)?;
        // Any Java class may have a `main` that tests it, so only `Main` takes the place of the submission's own.
        let has_own_start = language.is_java() && language.has_entry(&tree.files[&main].bytes);
        let driver =
            driver(&included, language, self.languages()).filter(|it| !has_own_start || it.ends_with("Main.java"));
        let main = driver.cloned().unwrap_or(main);
        // An included file also replaces a folder of its name.
        tree.files.retain(|name, _| *name == main || included.has_room_for(name));
        tree.files.extend(included.files);
        let sources = Companions { tree: &tree, main: &main, language, languages: self.languages() }.all();
        let source = Source { binary, repairs, ..Source::new(language, tree, main, sources, None) };
        self.source(source, Some(Path::new("")))
    }

    /// Whether it is a folder, or a file in one of the table's languages.
    pub fn has_language_for(&self, path: &Path) -> bool {
        path.is_dir() || self.languages().of_file(path).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_replaced_once_and_amid_other_braces() {
        let constants = [("a", "{{b}}"), ("b", "2")].map(|(name, value)| (name.into(), value.into())).into();
        assert_eq!(with_constants("{{a}} {{{b}}} {{c}} }}}{{b}}{{b", &constants), "{{b}} {2} {{c}} }}}2{{b");
    }
}
