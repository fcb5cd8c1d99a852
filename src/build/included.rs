//! What a problem package adds to a submission before it is built, and what it asks of one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::language::{Language, Languages};
use super::source::Source;
use super::source::candidates::Candidate;
use super::source::companions::Companions;
use super::source::folder::Folder;
use super::source::tree::{FileTree, MAX_SOURCE_SIZE};
use super::{ContestSetup, Prepared};
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path};

#[derive(Clone, Default)]
pub struct IncludedFiles {
    /// The package's `include` folder. It has a folder for each language, and `default`, whose files every language
    /// gets.
    pub include: Option<PathBuf>,
    /// The values that replace each `{{name}}` in the included files and in the package's example submissions.
    pub constants: BTreeMap<String, String>,
    /// The package's codes for the allowed languages, or `None` if all are allowed.
    pub languages: Option<Vec<String>>,
    /// The largest allowed size of a submission, in bytes.
    pub max_size: Option<u64>,
    /// The folder of the package's own submissions.
    pub examples: Option<PathBuf>,
    /// The main file of each example submission for which the package names one, by the submission's path.
    pub entries: BTreeMap<PathBuf, String>,
    /// The package's code for the language of each example submission for which it states one.
    pub stated_languages: BTreeMap<PathBuf, String>,
    /// Absent if the files are not a package's.
    pub contest: Option<ContestSetup>,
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

    /// Whether the package limits languages or size, so that [`Self::objection`] could refuse a submission.
    pub(super) fn has_rules(&self) -> bool {
        self.languages.is_some() || self.max_size.is_some()
    }

    /// Fails if the package adds files to a submission or limits its language, as neither works with a built program.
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

    /// Keeps only the first candidate of each language for which the package includes a main file (a driver). All
    /// candidates of that language would build into the same program.
    pub(super) fn one_for_each_driver<'a>(
        &self,
        all: Vec<Candidate<'a>>,
        folder: &Folder,
        languages: &Languages,
    ) -> Result<Vec<Candidate<'a>>> {
        let mut kept: Vec<Candidate> = Vec::new();
        for candidate in all {
            if let Some(language) = candidate.language()
                && kept.iter().filter_map(Candidate::language).any(|it| it.name == language.name)
            {
                let (included, own) = (self.included(language)?, &folder.tree.files[&candidate.file].bytes);
                if driver(&included, self.driver_names(), own, language, languages).is_some() {
                    continue;
                }
            }
            kept.push(candidate);
        }
        Ok(kept)
    }

    /// The language that the package states for one of its submissions, if the table has it.
    pub(super) fn stated_language<'a>(&self, path: &Path, languages: &'a Languages) -> Option<&'a Language> {
        let stated = self.stated_languages.get(path)?;
        languages.all().iter().find(|language| code(language) == stated && language.manifest.is_none())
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

    /// Returns the files of `include/default` and of the language's own folder. The language's file wins if both have a
    /// name.
    fn included(&self, language: &Language) -> Result<FileTree> {
        let mut tree = FileTree::default();
        let folders = self.include.iter().flat_map(|include| ["default", code(language)].map(|it| include.join(it)));
        let mut folders = Vec::from_iter(folders.filter(|folder| folder.is_dir()));
        // `--include` may also name a folder with the stubs of all languages side by side, as CMS keeps them.
        if folders.is_empty() && self.contest.is_none() {
            folders.extend(self.include.clone());
        }
        for folder in folders {
            tree.files.extend(FileTree::of_folder(&folder, MAX_SOURCE_SIZE)?.files);
        }
        self.fill_in(&mut tree);
        Ok(tree)
    }

    /// What a driver may be called, without its extension.
    fn driver_names(&self) -> &'static [&'static str] {
        if self.contest.is_some() {
            &["main", "Main", "__main__"]
        } else {
            &["main", "Main", "__main__", "stub", "grader"]
        }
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

/// The included file that the program starts in, if there is one. `own` is the submission's main file.
///
/// A driver is known by its name, since any helper may have a `main` function that tests it. Only if the submission
/// has no such function can the driver be any included file that has one.
fn driver<'a>(
    included: &'a FileTree,
    names: &[&str],
    own: &[u8],
    language: &Language,
    languages: &Languages,
) -> Option<&'a PathBuf> {
    let is_script = language.entry.is_empty();
    let mut programs = included.files.keys().filter(|name| {
        languages.of_file(name).is_some_and(|its| its.name == language.name)
            && (is_script || language.has_entry(&included.files[*name].bytes))
    });
    let is_named = |name: &&PathBuf| names.iter().any(|&it| name.file_stem() == Some(it.as_ref()));
    programs.clone().find(is_named).or_else(|| programs.next().filter(|_| !is_script && !language.has_entry(own)))
}

/// The code by which packages name a language.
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
        let Source { language, mut tree, mut main, binary, repairs, .. } = own;
        if self.included.is_example(path) {
            self.included.fill_in(&mut tree);
        }
        let included = self.included.included(language)?;
        // The compiler goes by the extension, even where the package states another language.
        if self.languages().of_file(&main).is_none_or(|its| its.name != language.name)
            && let Some(extension) = language.extensions.first()
            && let Some(content) = tree.files.remove(&main)
        {
            main.set_extension(extension);
            tree.files.insert(main.clone(), content);
        }
        let names = self.included.driver_names();
        let main =
            driver(&included, names, &tree.files[&main].bytes, language, self.languages()).cloned().unwrap_or(main);
        // An included file also replaces a folder of its name.
        tree.files.retain(|name, _| *name == main || included.has_room_for(name));
        tree.files.extend(included.files.clone());
        let companions = Companions { tree: &tree, main: &main, language, languages: self.languages() };
        let sources = companions.all_with(|name| included.files.contains_key(name));
        let source = Source { binary, repairs, ..Source::new(language, tree, main, sources, None) };
        self.source(source, Some(Path::new("")))
    }

    /// Whether the table has a language for this program. If the package states one, the table must have that one.
    /// Otherwise a known extension is enough, and a folder is always taken to have a language.
    pub fn has_language_for(&self, path: &Path) -> bool {
        self.language_of(path).is_some() || (path.is_dir() && !self.included.stated_languages.contains_key(path))
    }

    /// Whether its language is a secondary one that this machine cannot run. Few machines have them all.
    pub fn lacks_toolchain_for(&self, path: &Path) -> bool {
        let language = self.language_of(path).filter(|language| language.secondary);
        language.is_some_and(|language| matches!(language.installed(&self.toolchains), Ok(None)))
    }

    pub(super) fn language_of(&self, path: &Path) -> Option<&Language> {
        match self.included.stated_languages.contains_key(path) {
            true => self.included.stated_language(path, self.languages()),
            false => self.languages().of_file(path),
        }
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
