//! Finds the files that belong to a solver or a judge, without building it. `--watch` follows them, the history and a
//! handout copy them, and no output may replace them.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::language::Languages;
use super::source::imports::{imports, spellings};
use super::source::prose::without_prose;
use super::source::python_imports::imported_files;
use super::source::tree::{Content, MAX_SOURCE_ENTRIES, belongs_to_source};
use super::{LanguageTable, split};
use crate::base::error::Result;
use crate::base::text::{self, MIB};
use crate::process::files;

const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// A larger source is not searched for imports.
const MAX_SEARCHED_SIZE: u64 = MIB;

pub struct ProgramFiles {
    languages: Languages,
    /// Whether only true imports are followed, and not names in comments or strings.
    is_exact: bool,
}

impl ProgramFiles {
    pub fn new(languages: &LanguageTable) -> Result<Self> {
        Ok(Self { languages: languages.languages()?, is_exact: false })
    }

    /// Follows only true imports: not a word in a comment or a message, and not the other modules of an imported one's
    /// folder. Use it if the files are given to others.
    pub fn only_imported(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Returns the real paths of a command's sources: the program or the sources in its folder, the sources among its
    /// arguments, and all that those import. Other files are left out, because the program may write them itself.
    pub fn sources(&self, command: &[OsString]) -> BTreeSet<PathBuf> {
        let mut sources = BTreeSet::new();
        for (position, path) in command.iter().map(Path::new).enumerate() {
            if position == 0 && path.is_dir() {
                sources.extend(files_below(path).filter(|file| self.is_source(file)));
            } else if path.is_file() && (position == 0 || self.is_source(path)) {
                self.add_with_imports(path, &mut sources);
            }
        }
        sources
    }

    /// Returns all files of a solver: PROGRAM, its sources, and files from a build by hand. For a source, those are the
    /// executables that may have been made from it. For an executable, they are the sources, headers and object files
    /// in the working folder.
    pub fn all(&self, command: &[OsString]) -> Vec<PathBuf> {
        let sources = self.sources(command);
        let mut all = Vec::from_iter(command.first().map(PathBuf::from));
        if sources.iter().any(|file| self.is_source(file)) {
            let named = command.iter().map(Path::new).filter(|path| self.is_source(path));
            let built =
                named.flat_map(|it| [it.with_extension(""), it.with_extension("exe"), it.with_file_name("a.out")]);
            all.extend(built.filter(|file| is_executable(file)));
        } else if !sources.is_empty() {
            all.extend(files_below(Path::new(".")).filter(|file| self.is_only_for_compilers(file)));
        }
        all.extend(sources);
        all
    }

    /// The solvers in and below the working folder, such as a copy of an earlier version. These are sources that read
    /// stdin, and that none of the judges names, even by its stem or by one of its folders.
    pub fn solvers_beside_judges(&self, judges: impl Iterator<Item = Vec<OsString>>) -> Vec<PathBuf> {
        let read = |file: &Path| text::read_input(file).unwrap_or_default();
        let commands = Vec::from_iter(judges);
        let of_judges: BTreeSet<PathBuf> = commands.iter().flat_map(|command| self.sources(command)).collect();
        let texts: Vec<Vec<u8>> = of_judges.iter().map(|file| read(file)).collect();
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        let words: BTreeSet<&[u8]> = texts.iter().flat_map(|text| text.split(|byte| !is_word(byte))).collect();
        let is_in_source = |name: &[u8]| {
            // A judge may build a name from its start and a number, as `solution_2` is. A start of one or two letters
            // would match too many variables.
            let start = name.split(u8::is_ascii_digit).next().unwrap_or_default();
            words.contains(name) || (start.len() > 2 && words.contains(start))
        };
        let is_judges_folder = |folder: &OsStr| {
            is_in_source(folder.as_encoded_bytes())
                || commands.iter().flatten().any(|word| Path::new(word).iter().any(|step| step == folder))
        };
        let is_solver = |file: &PathBuf| {
            let mut folders = file.parent().into_iter().flatten().filter(|&step| step != ".");
            file.is_file()
                && !is_in_source(file.file_stem().unwrap_or_default().as_encoded_bytes())
                && !folders.any(is_judges_folder)
                && self.languages.of_file(file).is_some_and(|language| language.reads_input(&read(file)))
        };
        // The top is listed by itself, because a large subfolder may use up the limit of the walk.
        let top = Path::new(".").read_dir().into_iter().flatten().flatten().take(MAX_SOURCE_ENTRIES);
        let files: BTreeSet<PathBuf> = top.map(|entry| entry.path()).chain(files_below(Path::new("."))).collect();
        let solvers = files.into_iter().filter(is_solver).flat_map(|file| file.canonicalize());
        solvers.filter(|file| !of_judges.contains(file)).collect()
    }

    fn add_with_imports(&self, main: &Path, sources: &mut BTreeSet<PathBuf>) {
        let mut waiting = vec![main.to_owned()];
        while let Some(file) = waiting.pop().filter(|_| sources.len() < MAX_SOURCE_ENTRIES) {
            let is_new = file.canonicalize().is_ok_and(|real| sources.insert(real));
            if !is_new {
                continue;
            }
            // A header is read in the language of the main file.
            let Some(language) = self.languages.of_file(&file).or(self.languages.of_file(main)) else { continue };
            let Ok(bytes) = text::read_at_most(&file, MAX_SEARCHED_SIZE) else { continue };
            let bytes = if self.is_exact { without_prose(language, &text::decode(&bytes)).into() } else { bytes };
            if self.is_exact && language.name == "python" {
                waiting.extend(imported_files(&text::decode(&bytes), &file, main));
                continue;
            }
            // A module may be named from the file that imports it, or from the main file.
            let content = Content::plain(bytes);
            let named = [&file, main].into_iter().flat_map(|place| imports(language, place, &content));
            for module in named.flat_map(|import| spellings(language, &import)) {
                let package = module.with_extension("");
                if self.is_exact {
                    // Rust's `mod b` in `a.rs` means `a/b.rs`, and Lua's `require "a"` may mean `a/init.lua`.
                    let inner = match &*language.name {
                        "rust" if file != main => {
                            module.strip_prefix(split(&file).0).ok().map(|it| file.with_extension("").join(it))
                        }
                        "lua" => Some(module.join("init.lua")),
                        _ => None,
                    };
                    waiting.extend(inner.filter(|inner| inner.is_file() && self.is_source(inner)));
                } else if package.is_dir() && package.file_name().is_some() && package != split(main).0 {
                    waiting.extend(files_below(&package).filter(|file| self.is_source(file)));
                }
                waiting.extend(Some(module).filter(|module| module.is_file() && self.is_source(module)));
            }
        }
    }

    fn is_source(&self, path: &Path) -> bool {
        self.languages.is_code(path) || has_extension(path, &HEADERS)
    }

    /// A header, an object file, or a source of a language that runs without an interpreter.
    fn is_only_for_compilers(&self, path: &Path) -> bool {
        let is_native = self.languages.of_file(path).is_some_and(|language| language.run.tool().is_none());
        is_native || has_extension(path, &HEADERS) || has_extension(path, &["o"])
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|its| extensions.iter().any(|known| its == *known))
}

fn is_executable(path: &Path) -> bool {
    let is_marked = |found: std::fs::Metadata| found.is_file() && files::is_marked_executable(&found);
    has_extension(path, &["exe"]) || path.metadata().is_ok_and(is_marked)
}

/// A file, or the files of a folder without litter and generated folders.
pub fn files_below(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(root).into_iter().filter_entry(belongs_to_source).flatten();
    entries.take(MAX_SOURCE_ENTRIES).map(DirEntry::into_path).filter(|path| path.is_file())
}
