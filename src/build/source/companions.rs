//! Which other files of a folder are compiled with a main file.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::imports::{imports, reached_from};
use super::names::{distance, is_spare, is_test};
use super::tree::FileTree;
use crate::base::text::decode;
use crate::build::language::{Language, Languages};

/// When related files are looked for, only this many of the nearest to the main file are read.
const MAX_EXAMINED: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    /// One file names the other: by its class, or by including a header of the same stem.
    Name,
    /// One file names the other, or both include the same header.
    SharedHeader,
}

pub struct Companions<'a> {
    pub tree: &'a FileTree,
    pub main: &'a Path,
    pub language: &'a Language,
    pub languages: &'a Languages,
}

impl Companions<'_> {
    /// The sets of sources to try until one builds, each with `main` first. The last two leave out second copies and
    /// scratch files. A set is worked out only when it is needed.
    pub fn attempts(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        let narrower = [Relation::SharedHeader, Relation::Name].into_iter().map(|relation| self.related(relation));
        let later = std::iter::once_with(|| self.all_with_sources_of_headers()).chain(narrower);
        // A compiler that is given only the main file would do the same with every set.
        let later = self.language.build.takes_many_files().then_some(later);
        std::iter::once(self.all()).chain(later.into_iter().flatten())
    }

    /// As [`Self::all`], with `trie.c` if `main` includes `trie.h`. That file may only seem to be a program, by a `main`
    /// under `#ifdef TEST`, or be included as text only by a test.
    fn all_with_sources_of_headers(&self) -> Vec<PathBuf> {
        let (mut sources, headers) = (self.all(), self.headers_of(self.main));
        let stems: HashSet<PathBuf> = headers.iter().map(|header| header.with_extension("")).collect();
        let is_missing = |name: &&PathBuf| {
            stems.contains(&name.with_extension(""))
                && self.languages.of_file(name).is_some_and(|its| its.name == self.language.name)
                && !headers.contains(*name)
                && !sources.contains(name)
        };
        let missing = Vec::from_iter(self.tree.files.keys().filter(is_missing).cloned());
        sources.extend(missing);
        sources
    }

    /// `main`, and the files of its language that are neither tests, other programs nor included as text.
    pub fn all(&self) -> Vec<PathBuf> {
        self.all_with(|_| false)
    }

    /// As [`Self::all`], but a file that `is_required` is kept even if it looks like a test or another program.
    pub fn all_with(&self, is_required: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let belongs = |name: &Path| (is_test(self.main) || !is_test(name)) && !self.is_program(name);
        self.with_main(self.others().filter(|name| is_required(name) || belongs(name)))
    }

    /// `main`, and only the files that are related to it, directly or not.
    pub fn related(&self, relation: Relation) -> Vec<PathBuf> {
        let remoteness = |name: &Path| (is_spare(name), distance(self.main, name));
        // Of several files with one name, only the least remote is kept, and none that has the name of `main`.
        let mut nearest = BTreeMap::new();
        // Other programs are left out, except in Java, where a class that the program needs may also have a `main`.
        for name in self.others().filter(|name| self.language.is_java() || !self.is_program(name)) {
            let best = nearest.entry(name.file_name()).or_insert(name);
            *best = std::cmp::min_by_key(*best, name, |name| remoteness(name));
        }
        nearest.remove(&self.main.file_name());
        let mut nearest = Vec::from_iter(nearest.into_values());
        nearest.sort_by_cached_key(|name| remoteness(name));
        nearest.truncate(MAX_EXAMINED);
        let mut waiting: Vec<_> = nearest.into_iter().map(|name| (name, self.headers_of(name))).collect();
        let (mut chosen, mut next) = (Vec::new(), vec![self.main.to_owned()]);
        while let Some(file) = next.pop() {
            let (headers, names) = (self.headers_of(&file), self.names_in(&file));
            let is_related = |(name, its_headers): &mut (&PathBuf, BTreeSet<PathBuf>)| {
                let is_named = name.file_stem().is_some_and(|stem| names.contains(&*stem.to_string_lossy()));
                let shares_header = relation == Relation::SharedHeader && !its_headers.is_disjoint(&headers);
                is_named || (shares_header && !is_spare(name) && !is_test(name))
            };
            for (name, _) in waiting.extract_if(.., is_related) {
                next.push(name.clone());
                chosen.push(name);
            }
        }
        chosen.sort();
        self.with_main(chosen.into_iter())
    }

    fn others(&self) -> impl Iterator<Item = &PathBuf> {
        let Self { tree, language, .. } = self;
        let included: HashSet<_> =
            tree.files.iter().flat_map(|(name, content)| imports(language, name, content)).collect();
        tree.files.keys().filter(move |&name| {
            name != self.main
                && self.languages.of_file(name).is_some_and(|its| its.name == language.name)
                && !included.contains(name)
        })
    }

    fn is_program(&self, name: &Path) -> bool {
        self.language.has_entry(&self.tree.files[name].bytes)
    }

    fn with_main<'n>(&self, others: impl Iterator<Item = &'n PathBuf>) -> Vec<PathBuf> {
        std::iter::once(self.main.to_owned()).chain(others.cloned()).collect()
    }

    fn headers_of(&self, name: &Path) -> BTreeSet<PathBuf> {
        let mut headers = reached_from(name, self.language, self.tree);
        headers.remove(name);
        headers
    }

    /// The stems of the files that a source may mean: those of its headers, or in a language without any, all its words.
    fn names_in(&self, name: &Path) -> HashSet<String> {
        if self.language.imports.is_empty() {
            let text = decode(&self.tree.files[name].bytes);
            return text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned).collect();
        }
        self.headers_of(name)
            .iter()
            .filter_map(|header| Some(header.file_stem()?.to_string_lossy().into_owned()))
            .collect()
    }
}
