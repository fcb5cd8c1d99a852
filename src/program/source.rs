//! Finds the language, the main file and the other sources of a program.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::language::{Language, Languages};
use super::tree::{Content, MAX_SOURCE_SIZE, Tree};
use super::{NO_BREAK_SPACE, Unusable, is_below, java, listed};
use crate::text::{decode, shown_path};

/// Stems that settle which of several programs in a folder is meant.
const MAIN_STEMS: [&str; 3] = ["main", "__main__", "index"];

pub struct Source<'a> {
    pub language: &'a Language,
    pub tree: Tree,
    pub main: PathBuf,
    /// `main` and the files that are compiled with it.
    pub sources: Vec<PathBuf>,
    /// The Java class to start; elsewhere the stem of `main`.
    pub class: String,
    /// The folder that `tree` was read from, unless its files had to be altered.
    pub origin: Option<PathBuf>,
}

pub enum Found<'a> {
    Source(Source<'a>),
    Executable(PathBuf),
}

impl<'a> Source<'a> {
    /// `with_imports` brings along the files beside it that it names, such as a header.
    pub fn of_file(path: &Path, language: &'a Language, with_imports: bool) -> Result<Self> {
        let (folder, main) = super::split(path);
        let mut tree = Tree::default();
        let mut waiting = vec![main.to_owned()];
        while let Some(name) = waiting.pop() {
            if tree.files.contains_key(&name) {
                continue;
            }
            tree.add(folder, &name, MAX_SOURCE_SIZE)?;
            if with_imports {
                let named = imports(language, &name, &tree.files[&name]);
                let spellings = named.iter().flat_map(|import| spellings(language, import));
                waiting.extend(spellings.filter(|file| file.extension().is_some() && folder.join(file).is_file()));
            }
        }
        Ok(Self::new(language, tree, main.to_owned(), vec![main.to_owned()], Some(folder)))
    }

    /// The smallest program of the language, if the table has one.
    pub fn example(language: &'a Language) -> Option<Self> {
        let main = language.example.keys().next()?.clone();
        let mut tree = Tree::default();
        for (name, text) in &language.example {
            tree.files.insert(name.clone(), Content { bytes: text.clone().into(), executable: false });
        }
        Some(Self::new(language, tree, main.clone(), vec![main], None))
    }

    /// The same program with plain blanks, if it has the no-break spaces that copying from a web page leaves.
    pub fn with_plain_blanks(mut self) -> Option<Self> {
        let mut changed = false;
        for name in &self.sources {
            let content = self.tree.files.get_mut(name)?;
            if let Some(text) = str::from_utf8(&content.bytes).ok().filter(|text| text.contains(NO_BREAK_SPACE)) {
                content.bytes = text.replace(NO_BREAK_SPACE, " ").into();
                changed = true;
            }
        }
        changed.then_some(Self { origin: None, ..self })
    }

    fn new(language: &'a Language, tree: Tree, main: PathBuf, sources: Vec<PathBuf>, origin: Option<&Path>) -> Self {
        let class = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut source = Self { language, tree, main, sources, class, origin: origin.map(Path::to_owned) };
        for index in 0..source.sources.len() {
            source.suit_compiler(index);
        }
        source
    }

    /// Compilers refuse byte-order marks, `.CPP`, and a public Java class in a file of another name.
    fn suit_compiler(&mut self, index: usize) {
        let name = self.sources[index].clone();
        let Some(mut content) = self.tree.files.remove(&name) else { return };
        let mut new_name = name.clone();
        let extension = name.extension().unwrap_or_default().to_string_lossy();
        if !self.language.extensions.iter().any(|known| *known == extension) && self.language.manifest.is_none() {
            new_name.set_extension(extension.to_lowercase());
        }
        let is_java = extension.eq_ignore_ascii_case("java");
        if is_java || encoding_rs::Encoding::for_bom(&content.bytes).is_some() {
            let text = decode(&content.bytes).into_owned();
            if is_java {
                let outline = java::outline(&text);
                if let Some(class) = outline.public_class.filter(|class| class.len() < 200) {
                    new_name.set_file_name(format!("{class}.java"));
                }
                if name == self.main {
                    let class = outline.main_class.as_deref().or(outline.public_class).unwrap_or(&self.class);
                    self.class = outline.package.map_or(class.to_owned(), |package| format!("{package}.{class}"));
                }
            }
            content.bytes = text.into();
            self.origin = None;
        }
        if self.tree.files.contains_key(&new_name) {
            new_name.clone_from(&name);
        }
        if new_name != name {
            self.origin = None;
        }
        if self.main == name {
            self.main.clone_from(&new_name);
        }
        self.sources[index].clone_from(&new_name);
        self.tree.files.insert(new_name, content);
    }
}

pub fn in_folder<'a>(folder: &Path, languages: &'a Languages) -> Result<Found<'a>> {
    let (folder, tree) = unwrapped(folder, Tree::of_folder(folder, MAX_SOURCE_SIZE)?);
    let ambiguous = |candidates: Vec<&PathBuf>, remedy: &str| {
        Unusable(format!("{}: more than one program: {}; {remedy}", shown_path(&folder), listed(&candidates)))
    };
    let projects = projects(&tree, languages);
    let candidates = if projects.is_empty() { main_files(&tree, languages) } else { projects };
    let (main, language) = match candidates[..] {
        [(main, language)] => (main.clone(), language),
        [] => {
            let runnable = |content: &Content| content.executable && super::executable::is_program(&content.bytes);
            let executables: Vec<_> = tree.files.iter().filter(|(_, it)| runnable(it)).map(|(name, _)| name).collect();
            return match executables[..] {
                [only] => Ok(Found::Executable(folder.join(only))),
                [] => bail!(Unusable(format!(
                    "{}: holds no executable and no source file ({})",
                    shown_path(&folder),
                    languages.usual_extensions()
                ))),
                _ => bail!(ambiguous(executables, "keep only one")),
            };
        }
        _ => bail!(ambiguous(candidates.iter().map(|(name, _)| *name).collect(), "keep only one, or name it `main`")),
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

/// Every word on the import lines of the file `name`, as a path beside it. Most of them name no file.
fn imports(language: &Language, name: &Path, content: &Content) -> BTreeSet<PathBuf> {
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
fn spellings(language: &Language, import: &Path) -> Vec<PathBuf> {
    let module = import.file_name().unwrap_or_default().to_string_lossy();
    let module = module.trim_start_matches('.').replace('.', "/");
    let modules = [import.with_file_name(module.to_lowercase()), import.with_file_name(module)];
    let files = modules.iter().flat_map(|module| language.extensions.iter().map(|it| module.with_extension(it)));
    files.chain([import.to_owned()]).collect()
}
