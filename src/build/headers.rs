//! Lets a C or C++ source find a header that its author's Makefile, IDE or file system found for it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::imports::{include_lines, joined};
use super::names::{distance, is_spare};
use super::tree::{Content, FileTree};
use super::{is_below, split};
use crate::base::text::decode;
use crate::games::starters;

const MAX_ADDED: usize = 1000;

/// Where an `#include` names a file that is in another folder or letter case, adds a file of that name that includes it.
///
/// That for `<name>` goes at the top, where the compiler looks last. Unlike `-I`, it cannot hide a system header.
pub fn add_forwarding_headers(tree: &mut FileTree) {
    tree.files.values_mut().for_each(use_slashes);
    let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let mut by_name = HashMap::<PathBuf, Vec<PathBuf>>::new();
    for path in tree.files.keys() {
        by_name.entry(lower(split(path).1)).or_default().push(path.clone());
    }
    let mut added = Vec::new();
    for (file, content) in &tree.files {
        for (name, is_quoted) in include_lines(&decode(&content.bytes)) {
            let name = PathBuf::from(name);
            let place = joined(if is_quoted { split(file).0 } else { Path::new("") }, &name);
            let is_ours = || starters::libraries().any(|(library, _)| Path::new(library) == name);
            if added.len() == MAX_ADDED || !is_below(&place) || !tree.has_room_for(&place) || is_ours() {
                continue;
            }
            let matches = by_name.get(&lower(split(&name).1)).into_iter().flatten();
            let matches = matches.filter(|path| lower(path).ends_with(lower(&name)) || lower(path) == lower(&place));
            let header = matches.filter(|&path| path != file).min_by_key(|path| (is_spare(path), distance(file, path)));
            added.extend(header.map(|header| (place, header.clone())));
        }
    }
    for (place, header) in added {
        if tree.has_room_for(&place) {
            let line = format!("#include \"{}{}\"\n", "../".repeat(place.iter().count() - 1), header.display());
            tree.files.insert(place, Content { bytes: line.into(), executable: false });
        }
    }
}

/// Only on Windows may an `#include` have `\` between folders.
fn use_slashes(content: &mut Content) {
    let has_backslash = |line: &str| include_lines(line).iter().any(|(name, _)| name.contains('\\'));
    if let Some(text) = str::from_utf8(&content.bytes).ok().filter(|text| has_backslash(text)) {
        let mended = |line: &str| if has_backslash(line) { line.replace('\\', "/") } else { line.to_owned() };
        content.bytes = text.split_inclusive('\n').map(mended).collect::<String>().into();
    }
}
