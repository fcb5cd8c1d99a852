//! The sources of one program, with the repairs that its compiler needs. The modules below read a program's files and
//! what they name.

pub mod candidates;
pub mod companions;
pub mod fingerprint;
pub mod folder;
mod headers;
pub mod imports;
mod java;
pub mod names;
mod packed;
pub mod prose;
pub mod python;
pub mod python_imports;
pub mod tree;

use std::path::{Path, PathBuf};

use self::imports::{imports, joined, spellings};
use self::tree::{Content, FileTree, MAX_SOURCE_SIZE};
use crate::base::error::Result;
use crate::base::text::{decode, shown_path};
use crate::build::language::Language;
use crate::build::{NO_BREAK_SPACE, is_below};

/// No file is renamed after a longer class, since the file system might refuse that name.
const MAX_CLASS_NAME: usize = 199;

#[derive(Clone)]
pub struct Source<'a> {
    pub language: &'a Language,
    pub tree: FileTree,
    pub main: PathBuf,
    /// `main` and the files that are compiled with it.
    pub sources: Vec<PathBuf>,
    /// The Java class to start; elsewhere the stem of `main`.
    pub class: String,
    /// The folder that `tree` was read from, unless its files had to be altered.
    pub origin: Option<PathBuf>,
    /// A generated script that is started in place of `main`, and then runs `main` as a Python module.
    pub launcher: Option<PathBuf>,
    /// The name of the binary to run, if a project makes several.
    pub binary: Option<String>,
    /// Each change that was made to `tree`. Each is worded to complete a sentence that starts "the referee".
    pub repairs: Vec<String>,
}

impl<'a> Source<'a> {
    /// Reads a lone source. With `with_imports`, it also reads the files that the source names, such as a header.
    pub fn of_file(path: &Path, language: &'a Language, with_imports: bool) -> Result<Self> {
        let (folder, main) = crate::build::split(path);
        let mut tree = FileTree::default();
        let mut waiting = vec![main.to_owned()];
        while let Some(name) = waiting.pop() {
            if tree.files.contains_key(&name) {
                continue;
            }
            tree.add(folder, &name, MAX_SOURCE_SIZE)?;
            if with_imports {
                let named = imports(language, &name, &tree.files[&name]);
                // Rust's `mod b` in `a.rs` means `a/b.rs`.
                let own_folder = name.with_extension("");
                let nested: Vec<_> = named.iter().filter_map(|it| Some(own_folder.join(it.file_name()?))).collect();
                let spellings = named.iter().chain(&nested).flat_map(|import| spellings(language, import));
                waiting.extend(spellings.filter(|file| file.extension().is_some() && folder.join(file).is_file()));
            }
        }
        let steps_up = |name: &PathBuf| name.iter().take_while(|part| *part == "..").count();
        let steps_up = tree.files.keys().map(steps_up).max().unwrap_or(0);
        if steps_up == 0 {
            return Ok(Self::new(language, tree, main.to_owned(), vec![main.to_owned()], Some(folder)));
        }
        // A source names a file above its folder, such as `../a.h`, so the tree must start at a higher folder.
        let real = Path::new(".").join(folder).canonicalize()?;
        let top = real.ancestors().take(steps_up + 1).last().unwrap_or(&real);
        let below_top = |name: &Path| joined(&real, name).iter().skip(top.iter().count()).collect::<PathBuf>();
        tree.files = tree.files.into_iter().map(|(name, content)| (below_top(&name), content)).collect();
        tree.files.retain(|name, _| is_below(name));
        Ok(Self::new(language, tree, below_top(main), vec![below_top(main)], Some(top)))
    }

    /// The files that a Java program may load from its class path, by their names there.
    pub fn resources(&self) -> impl Iterator<Item = (PathBuf, &Content)> {
        // A file is named from the nearest `resources` folder above it, as in Maven. Without one, it is named from
        // `top`, where the main class's package starts: that is `src` for the class `a.Main` in `src/a/Main.java`.
        let package_depth = self.class.matches('.').count();
        let top = self.main.ancestors().nth(package_depth + 1).unwrap_or(Path::new(""));
        let is_code = |name: &Path| name.extension().is_some_and(|it| it == "java" || it == "class");
        let data = self.tree.files.iter().filter(move |(name, _)| self.language.is_java() && !is_code(name));
        data.filter_map(move |(name, content)| {
            let root = name.ancestors().skip(1).find(|folder| folder.ends_with("resources")).unwrap_or(top);
            Some((name.strip_prefix(root).ok()?.to_owned(), content))
        })
    }

    /// The smallest program of the language, if the table has one.
    pub fn example(language: &'a Language) -> Option<Self> {
        let main = language.example.keys().next()?.clone();
        Some(Self::new(language, FileTree::of_texts(&language.example), main.clone(), vec![main], None))
    }

    /// Replaces the no-break spaces that copying from a web page leaves. It returns `None` if there are none.
    pub fn without_no_break_spaces(mut self) -> Option<Self> {
        let mut changed = false;
        for name in &self.sources {
            let content = self.tree.files.get_mut(name)?;
            if let Some(text) = str::from_utf8(&content.bytes).ok().filter(|text| text.contains(NO_BREAK_SPACE)) {
                content.bytes = text.replace(NO_BREAK_SPACE, " ").into();
                self.repairs.push(format!("replaced the no-break spaces in {} with ordinary ones", shown_path(name)));
                changed = true;
            }
        }
        changed.then_some(Self { origin: None, ..self })
    }

    pub fn new(
        language: &'a Language,
        tree: FileTree,
        main: PathBuf,
        sources: Vec<PathBuf>,
        origin: Option<&Path>,
    ) -> Self {
        let class = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut source = Self {
            language,
            tree,
            main,
            sources,
            class,
            origin: origin.map(Path::to_owned),
            launcher: None,
            binary: None,
            repairs: Vec::new(),
        };
        for index in 0..source.sources.len() {
            source.adapt_for_compiler(index);
        }
        if language.has_headers() {
            source.repairs.extend(headers::repair_includes(&mut source.tree, &source.sources));
        }
        source
    }

    /// Converts and renames one source where its compiler would refuse it: for a byte-order mark, an extension such as
    /// `.CPP`, or a public Java class in a file of another name. For Java's main file, it also sets `class`.
    fn adapt_for_compiler(&mut self, index: usize) {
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
                if let Some(class) = outline.public_class.filter(|class| class.len() <= MAX_CLASS_NAME) {
                    new_name.set_file_name(format!("{class}.java"));
                }
                if name == self.main {
                    let class = outline.main_class.as_deref().or(outline.public_class).unwrap_or(&self.class);
                    self.class = outline.package.map_or(class.to_owned(), |package| format!("{package}.{class}"));
                }
            }
            // A UTF-8 byte-order mark is no part of the text, so to drop it is not worth a note.
            if content.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content.bytes) != text.as_bytes() {
                self.repairs.push(format!("converted {} to plain UTF-8", shown_path(&name)));
            }
            content.bytes = text.into();
            self.origin = None;
        }
        if !self.tree.has_room_for(&new_name) {
            new_name.clone_from(&name);
        }
        if new_name != name {
            self.repairs.push(format!("renamed {} to {}", shown_path(&name), shown_path(&new_name)));
            self.origin = None;
        }
        if self.main == name {
            self.main.clone_from(&new_name);
        }
        self.sources[index].clone_from(&new_name);
        self.tree.files.insert(new_name, content);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::language::Languages;

    #[test]
    fn a_source_does_not_take_the_name_of_a_folder() {
        let (languages, main, mut tree) = (Languages::built_in(), PathBuf::from("a.java"), FileTree::default());
        tree.files.insert(main.clone(), Content::plain("public class Word {}"));
        tree.files.insert("Word.java/notes.txt".into(), Content::default());
        let source = Source::new(languages.of_file(&main).unwrap(), tree, main.clone(), vec![main.clone()], None);
        assert_eq!(source.main, main);
    }
}
