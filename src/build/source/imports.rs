//! The files that a source may name on its `#include`, `mod`, `uses` or `import` lines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::tree::{Content, FileTree};
use crate::base::text::{decode, read_input};
use crate::build::language::Language;
use crate::build::split;

/// Imports are no longer followed after this many bytes of source. So much code is probably a bundled library.
const MAX_BYTES_FOLLOWED: usize = 1 << 20;

/// Every word and quoted name on the import lines of the file `name`, as a path from its folder. Most of them name no file.
pub fn imports(language: &Language, name: &Path, content: &Content) -> BTreeSet<PathBuf> {
    const MAX_WORDS: usize = 2000;
    let text = decode(&content.bytes);
    if language.modules_by_name {
        // A language such as OCaml has no import lines. Any capitalised word may name a module, whose file may start
        // with a small letter.
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let modules = words.filter(|word| word.starts_with(|first: char| first.is_ascii_uppercase()));
        let stems = modules.flat_map(|word| [word.to_owned(), word[..1].to_lowercase() + &word[1..]]);
        return BTreeSet::from_iter(stems).into_iter().take(MAX_WORDS).map(|it| split(name).0.join(it)).collect();
    }
    // Perl's `A::B` is the file `A/B.pm`.
    let text = text.replace("::", "/");
    let mut continues_list = false;
    // A list of imports continues on the next line if this one ends in a comma, or in a mark such as Pascal's `uses`.
    let lines = text.lines().filter(|line| {
        let line = line.trim().to_lowercase();
        let line = line.strip_prefix('#').map_or(line.clone(), |directive| format!("#{}", directive.trim_start()));
        let is_import = continues_list || language.imports.iter().any(|mark| line.contains(mark));
        continues_list = is_import && (line.ends_with(',') || language.imports.iter().any(|mark| line.ends_with(mark)));
        is_import
    });
    let words = lines.flat_map(|line| {
        let quoted = line.split(['"', '\'']).skip(1).step_by(2);
        quoted.chain(line.split(|letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter)))
    });
    // A script names the file beside it as in `require __DIR__ . '/rules.php'`. Only a header's path is truly absolute.
    let words = words.map(|word| if language.has_headers() { word } else { word.trim_start_matches('/') });
    let paths = words.filter(|word| !word.is_empty()).take(MAX_WORDS).map(Path::new);
    let relative = paths.filter(|path| !path.has_root() && path.file_name().is_some());
    relative.map(|path| joined(split(name).0, path)).collect()
}

/// What each `#include` names, and whether in quotes.
pub fn include_lines(text: &str) -> Vec<(&str, bool)> {
    let named = text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        Some((rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?.0, rest.starts_with('"')))
    });
    named.collect()
}

/// The text of the headers that sources include by an absolute path, and of those that these include in turn. They are
/// not copied with the sources, but a build depends on them all the same.
pub fn headers_by_absolute_path(tree: &FileTree) -> String {
    let included = |text: &str| Vec::from_iter(include_lines(text).into_iter().map(|(name, _)| PathBuf::from(name)));
    let named = tree.files.values().flat_map(|content| included(&decode(&content.bytes)));
    let (mut waiting, mut headers) = (Vec::from_iter(named.filter(|path| path.has_root())), BTreeMap::new());
    while let Some(path) = waiting.pop() {
        let Some(header) = path.canonicalize().ok().filter(|it| it.is_file() && !headers.contains_key(it)) else {
            continue;
        };
        let text = decode(&read_input(&header).unwrap_or_default()).into_owned();
        waiting.extend(included(&text).iter().map(|name| split(&header).0.join(name)));
        headers.insert(header, text);
    }
    headers.into_values().collect()
}

/// The file `name`, and those of the tree that it imports, directly or not.
pub fn reached_from(name: &Path, language: &Language, tree: &FileTree) -> BTreeSet<PathBuf> {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![name.to_owned()]);
    let mut bytes_read = 0;
    while let Some(name) = waiting.pop() {
        if let Some(content) = tree.files.get(&name).filter(|_| reached.insert(name.clone())) {
            bytes_read += content.bytes.len();
            if bytes_read > MAX_BYTES_FOLLOWED {
                continue;
            }
            waiting.extend(imports(language, &name, content).iter().flat_map(|import| spellings(language, import)));
        }
    }
    reached
}

/// Joins `path` to `folder`, and resolves its `.` and `..` parts without looking at the disk. Only a leading `..`
/// stays.
pub fn joined(folder: &Path, path: &Path) -> PathBuf {
    let mut joined = folder.to_owned();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if joined.file_name().is_some() => _ = joined.pop(),
            _ => joined.push(part),
        }
    }
    joined
}

/// The files that an import may mean: `a.h`, or `a.py` for `a`, or `a/b.py` for `a.b`, or `a/mod.rs` for `a`.
pub fn spellings(language: &Language, import: &Path) -> Vec<PathBuf> {
    let module = import.file_name().unwrap_or_default().to_string_lossy();
    let module = module.trim_start_matches('.').replace('.', "/");
    let modules = [import.with_file_name(module.to_lowercase()), import.with_file_name(module)];
    let packages = ["mod", "__init__", "index"].map(|stem| modules[1].join(stem));
    // A script may import the file beside it by a path from the project's top, so `src.moves` may also mean `moves.py`.
    let neighbour = import.extension().map(|last| import.with_file_name(last));
    let modules = modules.iter().chain(&packages).chain(&neighbour);
    let files = modules.flat_map(|module| language.extensions.iter().map(|it| module.with_extension(it)));
    files.chain([import.to_owned()]).collect()
}
