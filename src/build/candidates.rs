//! The files of a folder that its program might start in, in the order in which they are tried.
//!
//! The order depends on names and sources alone, never on a score.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::companions::{Companions, Relation};
use super::folder::Folder;
use super::imports::{imports, reached_from, spellings};
use super::language::{Language, Languages};
use super::names::{is_called_main, is_spare, is_test};
use super::tree::FileTree;
use crate::base::text::decode;
use crate::games::starters;

pub struct Candidate<'a> {
    pub file: PathBuf,
    pub language: &'a Language,
    pub rank: Rank,
}

/// What speaks against a file, gravest first. The lowest rank is the most likely program.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    is_not_a_project: bool,
    is_test: bool,
    is_library: bool,
    is_from_archive: bool,
    is_not_called_main: bool,
    is_spare: bool,
    is_not_called_after_game: bool,
}

/// `main` is the name, with or without its extension, of the file to start if the folder has one.
pub fn candidates<'a>(
    folder: &Folder,
    main: Option<&str>,
    game: Option<&str>,
    languages: &'a Languages,
) -> Vec<Candidate<'a>> {
    let tree = &folder.tree;
    let own = tree.files.keys().filter(|name| !name.iter().any(|part| part == "node_modules"));
    let files: Vec<_> = own.filter_map(|name| Some((name, languages.of_file(name)?))).collect();
    let mut imported = HashSet::new();
    for &(name, language) in files.iter().filter(|(name, _)| !is_test(name)) {
        let named = imports(language, name, &tree.files[name]);
        imported.extend(named.iter().flat_map(|import| spellings(language, import)).filter(|file| file != name));
    }
    let mut all = projects(tree, languages);
    // A project's own sources are those of the kind in its example.
    let is_in_project = |name: &Path| {
        all.iter().flat_map(|project| project.language.example.keys()).any(|it| it.extension() == name.extension())
    };
    let loose = files.into_iter().filter(|(name, _)| !is_in_project(name)).map(|(name, language)| {
        let is_library = match language.entry.is_empty() {
            // Another script may import `main.py`, which is still the program.
            true => !is_called_main(name) && (imported.contains(name) || name.ends_with("__init__.py")),
            false => !language.has_entry(&tree.files[name].bytes),
        };
        let rank = Rank {
            is_not_a_project: true,
            is_test: is_test(name),
            is_library,
            is_from_archive: folder.unpacked.contains(name),
            is_not_called_main: !is_called_main(name),
            is_spare: is_spare(name),
            is_not_called_after_game: !game.is_some_and(|game| name.to_string_lossy().to_lowercase().contains(game)),
        };
        Candidate { file: name.clone(), language, rank }
    });
    let loose: Vec<_> = loose.collect();
    all.extend(loose);
    // A script that another imports may run by itself, but a file without a `main` function cannot.
    let can_start = |it: &Candidate| !it.rank.is_library || it.language.entry.is_empty();
    narrow(&mut all, can_start);
    // A skeleton speaks the protocol, so one that came along from the handout would displace the student's work.
    narrow(&mut all, |it| !starters::is_skeleton(&decode(&tree.files[&it.file].bytes)));
    if let Some(main) = main {
        narrow(&mut all, |it| !it.rank.is_not_a_project || is_named(&folder.wrapper.join(&it.file), main));
    }
    all.sort_by_key(|it| (it.rank, it.file.iter().count(), it.file.as_os_str().len()));
    all
}

impl Candidate<'_> {
    /// Whether it, or a file that it uses, has one of the language's marks for reading stdin.
    pub fn reads_input(&self, tree: &FileTree, languages: &Languages) -> bool {
        let Self { file, language, .. } = self;
        let sources = || Companions { tree, main: file, language, languages }.related(Relation::SharedHeader);
        let sources = if language.entry.is_empty() { vec![file.clone()] } else { sources() };
        let mut used = sources.iter().flat_map(|source| reached_from(source, language, tree));
        language.input.is_empty() || used.any(|name| language.reads_input(&tree.files[&name].bytes))
    }
}

/// Whether the path ends in `main`, with or without an extension and in any letter case.
pub fn is_named(path: &Path, main: &str) -> bool {
    let (path, main) = (PathBuf::from(path.to_string_lossy().to_lowercase()), main.to_lowercase());
    path.ends_with(&main) || path.with_extension("").ends_with(&main)
}

/// The manifests that are nearest to the top.
fn projects<'a>(tree: &FileTree, languages: &'a Languages) -> Vec<Candidate<'a>> {
    let owner =
        |name: &Path| languages.all().iter().find(|it| it.manifest.as_ref().is_some_and(|it| name.ends_with(it)));
    let mut found: Vec<_> = tree.files.keys().filter_map(|name| Some((name, owner(name)?))).collect();
    let top = found.iter().map(|(name, _)| name.iter().count()).min();
    found.retain(|(name, _)| Some(name.iter().count()) == top);
    let candidate = |(name, language): (&PathBuf, _)| Candidate {
        file: name.clone(),
        language,
        rank: Rank { is_spare: is_spare(name), ..Rank::default() },
    };
    found.into_iter().map(candidate).collect()
}

/// Keeps those that pass the test, if any do.
fn narrow<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if all.iter().any(&test) {
        all.retain(test);
    }
}
