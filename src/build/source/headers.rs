//! Lets a C or C++ source find the headers that its author's Makefile, IDE or file system found for it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::imports::{include_lines, joined};
use super::names::{distance, is_spare};
use super::tree::{Content, FileTree};
use crate::base::text::{decode, shown_path};
use crate::build::{is_below, split};
use crate::games::starters;

/// The most forwarding headers that are added to one program.
const MAX_ADDED: usize = 1000;
/// The longest chain of misplaced headers, each included by the one before, that is repaired.
const MAX_DEPTH: usize = 20;
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hh", "hpp", "hxx"];

/// Stand-ins for what a new console project of Visual Studio includes. A header comes before those that it includes.
const VISUAL_STUDIO_HEADERS: [(&str, &str); 5] = [
    ("stdafx.h", "#include <stdio.h>\n#include <tchar.h>\n"),
    ("pch.h", ""),
    ("targetver.h", ""),
    ("sdkddkver.h", ""),
    (
        "tchar.h",
        "#pragma once\ntypedef char TCHAR, _TCHAR;\n#define _tmain main\n#define _T(text) text\n\
         #define _TEXT(text) text\n#define _tprintf printf\n",
    ),
];

pub fn is_header(name: &Path) -> bool {
    name.extension().is_some_and(|extension| HEADER_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)))
}

/// Repairs the `#include` lines of `sources` and of all headers, and returns a description of each repair.
pub fn repair_includes(tree: &mut FileTree, sources: &[PathBuf]) -> Vec<String> {
    let mut repairs = Vec::new();
    let is_source = |name: &PathBuf| sources.contains(name) || is_header(name);
    for (name, content) in tree.files.iter_mut().filter(|(name, _)| is_source(name)) {
        let is_utf16 = [b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| content.bytes.starts_with(*mark));
        if is_header(name) && is_utf16 {
            content.bytes = decode(&content.bytes).into_owned().into();
            repairs.push(format!("converted {} to plain UTF-8", shown_path(name)));
        }
        if use_slashes(content) {
            repairs.push(format!("replaced \\ with / in the #include lines of {}", shown_path(name)));
        }
    }
    repairs.extend(add_forwarding_headers(tree, sources));
    repairs.extend(add_visual_studio_headers(tree, sources));
    repairs
}

/// For each `#include` that finds no file in the tree: the including file, the name, and where the compiler looks.
///
/// For `<name>`, that place is the top of the tree, which the compiler searches last (`-idirafter`). So a file that is
/// added there cannot hide a system header.
fn missing_includes(tree: &FileTree, sources: &[PathBuf]) -> Vec<(PathBuf, PathBuf, PathBuf)> {
    let mut missing = Vec::new();
    // A file that is included as text may have any extension.
    let (mut waiting, mut seen) = (sources.to_vec(), HashSet::new());
    while let Some(file) = waiting.pop() {
        let Some(content) = tree.files.get(&file).filter(|_| seen.insert(file.clone())) else { continue };
        for (name, is_quoted) in include_lines(&decode(&content.bytes)) {
            let name = PathBuf::from(name);
            let place = joined(if is_quoted { split(&file).0 } else { Path::new("") }, &name);
            let is_ours = starters::libraries().any(|(library, _)| Path::new(library) == name);
            if tree.files.contains_key(&place) {
                waiting.push(place);
            } else if is_below(&place) && tree.has_room_for(&place) && !is_ours {
                missing.push((file.clone(), name, place));
            }
        }
    }
    missing
}

/// Where an `#include` names a file that is in another folder or letter case, adds a file of that name that includes it.
fn add_forwarding_headers(tree: &mut FileTree, sources: &[PathBuf]) -> Vec<String> {
    let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let mut by_name = HashMap::<PathBuf, Vec<PathBuf>>::new();
    for path in tree.files.keys() {
        by_name.entry(lower(split(path).1)).or_default().push(path.clone());
    }
    let mut repairs = Vec::new();
    // A header that has been found may include others that are missing.
    for _ in 0..MAX_DEPTH {
        let known = repairs.len();
        for (file, name, place) in missing_includes(tree, sources) {
            let matches = by_name.get(&lower(split(&name).1)).into_iter().flatten();
            let matches = matches.filter(|path| lower(path).ends_with(lower(&name)) || lower(path) == lower(&place));
            let header =
                matches.filter(|&path| *path != file).min_by_key(|path| (is_spare(path), distance(&file, path)));
            if let Some(header) = header.filter(|_| repairs.len() < MAX_ADDED && tree.has_room_for(&place)) {
                let line = format!("#include \"{}{}\"\n", "../".repeat(place.iter().count() - 1), header.display());
                tree.files.insert(place, Content::plain(line));
                repairs.push(format!("found {} as {}", shown_path(&name), shown_path(header)));
            }
        }
        if repairs.len() == known {
            break;
        }
    }
    repairs
}

fn add_visual_studio_headers(tree: &mut FileTree, sources: &[PathBuf]) -> Vec<String> {
    let mut repairs = Vec::new();
    let mut missing = missing_includes(tree, sources);
    for (header, text) in VISUAL_STUDIO_HEADERS {
        let known = repairs.len();
        for (_, name, place) in missing.iter().filter(|(_, name, _)| name.as_os_str().eq_ignore_ascii_case(header)) {
            if tree.has_room_for(place) {
                tree.files.insert(place.clone(), Content::plain(text));
                repairs.push(format!("supplied Visual Studio's {}", shown_path(name)));
            }
        }
        if repairs.len() > known {
            missing = missing_includes(tree, sources);
        }
    }
    repairs
}

/// Replaces `\` with `/` in `#include` lines, since only Windows accepts `\` there. Returns whether it changed any.
fn use_slashes(content: &mut Content) -> bool {
    let has_backslash = |line: &str| include_lines(line).iter().any(|(name, _)| name.contains('\\'));
    let Some(text) = str::from_utf8(&content.bytes).ok().filter(|text| has_backslash(text)) else { return false };
    let with_slashes = |line: &str| if has_backslash(line) { line.replace('\\', "/") } else { line.to_owned() };
    content.bytes = text.split_inclusive('\n').map(with_slashes).collect::<String>().into();
    true
}
