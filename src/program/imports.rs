//! The files that a source may name on its `#include`, `mod`, `uses` or `import` lines.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::is_below;
use super::language::Language;
use super::tree::Content;
use crate::text::decode;

/// Every word on the import lines of the file `name`, as a path beside it. Most of them name no file.
pub fn imports(language: &Language, name: &Path, content: &Content) -> BTreeSet<PathBuf> {
    const MAX_WORDS: usize = 2000;
    let folder = name.parent().unwrap_or(Path::new(""));
    let text = decode(&content.bytes);
    let mut is_open = false;
    // A list may go on after `uses` or a comma.
    let lines = text.lines().filter(|line| {
        let line = line.trim_end().to_lowercase();
        let is_import = is_open || language.imports.iter().any(|mark| line.contains(mark));
        is_open = is_import && (line.ends_with(',') || language.imports.iter().any(|mark| line.ends_with(mark)));
        is_import
    });
    let words = lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter)));
    let paths =
        words.filter(|word| !word.is_empty()).take(MAX_WORDS).map(|word| Path::new(word.trim_start_matches("./")));
    let below = paths.filter(|path| is_below(path));
    below.map(|path| folder.join(path)).collect()
}

/// The files that an import may mean: `a.h`, or `a.py` for `a`, or `a/b.py` for `a.b`.
pub fn spellings(language: &Language, import: &Path) -> Vec<PathBuf> {
    let module = import.file_name().unwrap_or_default().to_string_lossy();
    let module = module.trim_start_matches('.').replace('.', "/");
    let modules = [import.with_file_name(module.to_lowercase()), import.with_file_name(module)];
    let files = modules.iter().flat_map(|module| language.extensions.iter().map(|it| module.with_extension(it)));
    files.chain([import.to_owned()]).collect()
}
