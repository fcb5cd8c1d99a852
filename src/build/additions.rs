//! What a problem package adds to a submission before it is built, and what it asks of one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::builder::{BuildRequest, Builder, read_unchanged};
use super::candidates::candidates;
use super::companions::Companions;
use super::folder::Folder;
use super::language::Language;
use super::source::Source;
use super::tree::{FileTree, MAX_SOURCE_SIZE};
use super::{Chosen, Prepared};
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path};
use crate::build::archive;

#[derive(Clone, Default)]
pub struct Additions {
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

impl Additions {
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

    fn objection(&self, source: &Source) -> Option<String> {
        if let Some(allowed) = self.languages.as_ref().filter(|all| all.iter().all(|it| it != code(source.language))) {
            return Some(escaped(format!("this problem allows only these `languages`: {}", allowed.join(", "))));
        }
        let limit = self.max_size.filter(|&limit| source.tree.size() > limit)?;
        Some(format!("over this problem's `code` limit of {} KiB", limit / 1024))
    }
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
    /// Gives nothing if the package leaves this program as it is.
    pub(super) fn prepare_with(
        &self,
        additions: &Additions,
        path: &Path,
        request: &BuildRequest,
    ) -> Result<Option<Chosen>> {
        let needs_source = additions.include.is_some() || additions.languages.is_some();
        if !needs_source && additions.max_size.is_none() && !additions.is_example(path) {
            return Ok(None);
        }
        let Some(source) = self.read_source(additions, path, request)? else {
            let key = if additions.include.is_some() { "include/" } else { "`languages`" };
            let refusal = format!("{}: the package has {key}, so it needs a source file or a folder", shown_path(path));
            return if needs_source { Err(Error::Program(refusal)) } else { Ok(None) };
        };
        let (language, entry) = (source.language, source.main.clone());
        if let Some(message) = additions.objection(&source) {
            return Ok(Some(Chosen::new(
                Prepared::CompileError { message, output: Vec::new() },
                &entry,
                Some(language),
            )));
        }
        let Source { mut tree, main, .. } = source;
        if additions.is_example(path) {
            additions.fill_in(&mut tree);
        }
        let included = additions.included(language)?;
        let is_driver = |name: &&PathBuf| {
            let stem = name.file_stem().unwrap_or_default();
            let starts = match language.entry.is_empty() {
                true => stem == "main" || stem == "__main__",
                false => language.has_entry(&included.files[*name].bytes),
            };
            starts && self.languages().of_file(name).is_some_and(|its| its.name == language.name)
        };
        let main = included.files.keys().find(is_driver).cloned().unwrap_or(main);
        // An included file also replaces a folder of its name.
        tree.files.retain(|name, _| *name == main || included.has_room_for(name));
        tree.files.extend(included.files);
        let sources = Companions { tree: &tree, main: &main, language, languages: self.languages() }.all();
        let prepared = self.source(Source::new(language, tree, main, sources, None), Some(Path::new("")))?;
        Ok(Some(Chosen::new(prepared, &entry, Some(language))))
    }

    /// Gives nothing for an executable or a command.
    fn read_source(&self, additions: &Additions, path: &Path, request: &BuildRequest) -> Result<Option<Source<'_>>> {
        if path.is_dir() || (path.is_file() && archive::is_archive(path)) {
            let folder = Folder::new(path, read_unchanged(path, request.fingerprint)?, self.languages())?;
            let main = additions.entries.get(path).map(String::as_str).or(request.main);
            let likeliest = candidates(&folder, main, None, self.languages()).into_iter().next();
            return Ok(likeliest.map(|it| Source::new(it.language, folder.tree, it.file.clone(), vec![it.file], None)));
        }
        let Some(language) = self.languages().of_file(path).filter(|_| path.is_file()) else { return Ok(None) };
        read_unchanged(path, request.fingerprint)?;
        Source::of_file(path, language, self.hidden().is_none()).map(Some)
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
