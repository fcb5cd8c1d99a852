//! Finds the program in a folder: its language, its main file and its other sources.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::imports::{imports, spellings};
use super::language::{Language, Languages};
use super::listed;
use super::source::Source;
use super::tree::{Content, MAX_SOURCE_SIZE, Tree};
use crate::error::{Error, Result};
use crate::text::{decode, shown_path};

/// Stems that settle which of several programs in a folder is meant.
const MAIN_STEMS: [&str; 3] = ["main", "__main__", "index"];

pub enum Found<'a> {
    Source(Source<'a>),
    Executable(PathBuf),
}

/// `main` is the name, with or without its extension, of the file to start if the folder has one.
pub fn find<'a>(folder: &Path, main: Option<&str>, languages: &'a Languages) -> Result<Found<'a>> {
    let (folder, tree) = unwrapped(folder, Tree::of_folder(folder, MAX_SOURCE_SIZE)?);
    let ambiguous = |candidates: Vec<&PathBuf>, remedy: &str| {
        Error::Program(format!("{}: more than one program: {}; {remedy}", shown_path(&folder), listed(&candidates)))
    };
    let mut candidates = projects(&tree, languages);
    if candidates.is_empty() {
        candidates = main.map(|main| files_named(main, &tree, languages)).unwrap_or_default();
    }
    if candidates.is_empty() {
        candidates = main_files(&tree, languages);
    }
    let (main, language) = match candidates[..] {
        [(main, language)] => (main.clone(), language),
        [] => {
            let runnable = |content: &Content| content.executable && super::executable::is_program(&content.bytes);
            let executables: Vec<_> = tree.files.iter().filter(|(_, it)| runnable(it)).map(|(name, _)| name).collect();
            return match executables[..] {
                [only] => Ok(Found::Executable(folder.join(only))),
                [] => {
                    return Err(Error::Program(format!(
                        "{}: holds no executable and no source file ({})",
                        shown_path(&folder),
                        languages.usual_extensions()
                    )));
                }
                _ => return Err(ambiguous(executables, "keep only one")),
            };
        }
        _ => {
            return Err(ambiguous(
                candidates.iter().map(|(name, _)| *name).collect(),
                "keep only one, or name it `main`",
            ));
        }
    };
    let sources = compiled_with(&main, language, &tree, languages);
    Ok(Found::Source(Source::new(language, tree, main, sources, Some(&folder))))
}

/// Goes down through folders that hold nothing but one folder, as unpacked archives do.
fn unwrapped(folder: &Path, mut tree: Tree) -> (PathBuf, Tree) {
    let mut parents = tree.files.keys().filter_map(|name| name.parent());
    let first = parents.next().unwrap_or(Path::new(""));
    let shared =
        parents.fold(first, |shared, next| shared.ancestors().find(|it| next.starts_with(it)).unwrap_or(shared));
    let (inner, depth) = (folder.iter().chain(shared).collect(), shared.iter().count());
    tree.files = tree.files.into_iter().map(|(name, content)| (name.iter().skip(depth).collect(), content)).collect();
    (inner, tree)
}

/// The manifests that are nearest to the top.
fn projects<'t, 'a>(tree: &'t Tree, languages: &'a Languages) -> Vec<(&'t PathBuf, &'a Language)> {
    let owner =
        |name: &Path| languages.all().iter().find(|it| it.manifest.as_ref().is_some_and(|it| name.ends_with(it)));
    let mut found: Vec<_> = tree.files.keys().filter_map(|name| Some((name, owner(name)?))).collect();
    let top = found.iter().map(|(name, _)| name.iter().count()).min();
    found.retain(|(name, _)| Some(name.iter().count()) == top);
    found
}

fn files_named<'t, 'a>(main: &str, tree: &'t Tree, languages: &'a Languages) -> Vec<(&'t PathBuf, &'a Language)> {
    let is_main = |part: Option<&std::ffi::OsStr>| part.is_some_and(|part| part.eq_ignore_ascii_case(main));
    let named = tree.files.keys().filter(|name| is_main(name.file_name()) || is_main(name.file_stem()));
    named.filter_map(|name| Some((name, languages.of_file(name)?))).collect()
}

/// The files that the program might start in.
fn main_files<'t, 'a>(tree: &'t Tree, languages: &'a Languages) -> Vec<(&'t PathBuf, &'a Language)> {
    let own = tree.files.keys().filter(|name| !name.iter().any(|part| part == "node_modules"));
    let mut files: Vec<_> = own.filter_map(|name| Some((name, languages.of_file(name)?))).collect();
    narrow(&mut files, |(name, _)| !is_test(name));
    let mut imported = HashSet::new();
    for &(name, language) in &files {
        let named = imports(language, name, &tree.files[name]);
        imported.extend(named.iter().flat_map(|import| spellings(language, import)).filter(|file| file != name));
    }
    let is_entry = |name: &PathBuf, language: &Language| {
        if language.entry.is_empty() {
            !imported.contains(name) && !name.ends_with("__init__.py")
        } else {
            has_entry(language, &tree.files[name])
        }
    };
    let called_main =
        |name: &PathBuf| name.file_stem().is_some_and(|stem| MAIN_STEMS.iter().any(|it| stem.eq_ignore_ascii_case(it)));
    // Another script may import `main.py`, which is still the program.
    narrow(&mut files, |(name, language)| is_entry(name, language) || (language.entry.is_empty() && called_main(name)));
    narrow(&mut files, |(name, _)| called_main(name));
    files
}

/// Whether `test` or `tests` is a word of the path, as in `test_solver.py`. A test imports the program.
fn is_test(name: &Path) -> bool {
    name.to_string_lossy().to_lowercase().split(['/', '_', '-', '.']).any(|word| matches!(word, "test" | "tests"))
}

/// Keeps those that pass the test, if any do.
fn narrow<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if all.iter().any(&test) {
        all.retain(test);
    }
}

/// `main`, and the files of its language that are neither other programs nor included as text.
fn compiled_with(main: &Path, language: &Language, tree: &Tree, languages: &Languages) -> Vec<PathBuf> {
    let included: HashSet<_> = tree.files.iter().flat_map(|(name, content)| imports(language, name, content)).collect();
    let others = tree.files.iter().filter(|&(name, content)| {
        name != main
            && languages.of_file(name).is_some_and(|its| its.name == language.name)
            && !has_entry(language, content)
            && !included.contains(name)
            && (is_test(main) || !is_test(name))
    });
    std::iter::once(main.to_owned()).chain(others.map(|(name, _)| name.clone())).collect()
}

/// Whether a line that is no comment holds one of the language's `entry` marks, however it is spaced.
fn has_entry(language: &Language, content: &Content) -> bool {
    let code = |line: &str| !line.trim_start().starts_with(['/', '*']);
    decode(&content.bytes).lines().filter(|line| code(line)).any(|line| {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ").replace(" (", "(");
        let starts_word = |at: usize| !line[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        language.entry.iter().any(|mark| line.match_indices(mark.as_str()).any(|(at, _)| starts_word(at)))
    })
}
