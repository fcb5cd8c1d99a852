//! The files that a program of the problem setter's may read, as far as its text tells.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::LanguageTable;
use super::imports::{imports, spellings};
use super::language::Language;
use super::tree::Content;
use crate::base::error::{Context, Result, ensure};
use crate::base::litter::is_litter;
use crate::base::text::{self, MIB, shown_path};

const MAX_FILES: usize = 10_000;
/// A larger file is data, and is not searched for the names of others.
const MAX_SEARCHED: u64 = MIB;
/// A line with one of these marks, or with one of these modes in quotes, writes the file that it names.
const WRITING_MARKS: [&str; 6] = [" >", ">>", "ofstream", "write_text", "writeFile", "appendFile"];
const WRITING_MODES: [&str; 6] = ["w", "a", "wb", "ab", "w+", "a+"];

/// The digest of each file in `roots`, and of those that they import or name, by its path from its root's folder.
pub fn dependencies(roots: &[&Path], languages: &LanguageTable) -> Result<BTreeMap<PathBuf, String>> {
    let languages = languages.languages()?;
    let (mut digests, mut seen) = (BTreeMap::new(), HashSet::new());
    for &root in roots {
        let base = if root.is_dir() { root } else { super::split(root).0 };
        let mut waiting = files_below(root);
        while let Some(file) = waiting.pop() {
            if !seen.insert(file.canonicalize().with_context(|| format!("cannot read {}", shown_path(&file)))?) {
                continue;
            }
            ensure!(seen.len() <= MAX_FILES, "{}: uses over {MAX_FILES} files", shown_path(root));
            digests.insert(file.strip_prefix(base).unwrap_or(&file).to_owned(), file_digest(&file)?);
            let Some(bytes) = text::read_at_most(&file, MAX_SEARCHED).ok().filter(|bytes| !bytes.contains(&0)) else {
                continue;
            };
            let language =
                languages.of_file(&file).or_else(|| languages.all().iter().find(|it| starts_with(it, &bytes)));
            if language.is_some() || bytes.starts_with(b"#!") {
                waiting.extend(named_files(&text::decode(&bytes), &[super::split(&file).0, base, Path::new("")]));
            }
            if let Some(language) = language {
                waiting.extend(imported_files(language, &file, base, &Content { bytes, executable: false }));
            }
        }
    }
    Ok(digests)
}

/// Whether a script without an extension names the language's interpreter on its `#!` line.
fn starts_with(language: &Language, script: &[u8]) -> bool {
    let line = text::decode(script.split(|&byte| byte == b'\n').next().unwrap_or_default());
    line.starts_with("#!") && language.run.tool().is_some_and(|tool| line.contains(tool.trim_end_matches('3')))
}

fn files_below(root: &Path) -> Vec<PathBuf> {
    let entries =
        WalkDir::new(root).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()));
    entries.flatten().take(MAX_FILES + 1).map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
}

/// Modules, and the sources of whole packages, beside the file or beside the program's first.
fn imported_files(language: &Language, file: &Path, base: &Path, content: &Content) -> Vec<PathBuf> {
    let named = [file.to_owned(), base.join("first")].into_iter().flat_map(|place| imports(language, &place, content));
    let is_source =
        |path: &PathBuf| language.extensions.iter().any(|known| path.extension().is_some_and(|it| it == &**known));
    let mut found = Vec::new();
    for module in named.flat_map(|import| spellings(language, &import)) {
        let package = module.with_extension("");
        if package.is_dir() && package.file_name().is_some() && package != base {
            found.extend(files_below(&package).into_iter().filter(is_source));
        }
        found.extend(Some(module).filter(|module| module.is_file() && module.extension().is_some()));
    }
    found
}

/// The words with an extension, such as `table.txt` or `../rules.h`, that lead to a file from one of these folders.
fn named_files(source: &str, folders: &[&Path]) -> Vec<PathBuf> {
    let is_comment = |line: &str| ["# ", "#!", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    let writes = |line: &str| {
        WRITING_MARKS.iter().any(|mark| line.contains(mark))
            || line.split(['"', '\'']).any(|quoted| WRITING_MODES.contains(&quoted))
    };
    // A log changes with every case, and decides nothing.
    let lines = source.lines().filter(|line| !is_comment(line) && !writes(line));
    let words = lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter)));
    // A slash at the start follows a variable, as in "$here/rules.py", or starts a whole path.
    let names =
        words.flat_map(|word| [Some(word), word.split_once('/').map(|(_, rest)| rest)]).flatten().map(Path::new);
    let names: HashSet<&Path> = names.filter(|name| name.extension().is_some_and(|it| it != "log")).collect();
    names
        .into_iter()
        .filter_map(|name| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file()))
        .collect()
}

/// Of a file of any size.
pub fn file_digest(path: &Path) -> Result<String> {
    let read = || {
        let (mut file, mut digest) = (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
        while let chunk @ [_, ..] = file.fill_buf()? {
            let length = chunk.len();
            digest.update(chunk);
            file.consume(length);
        }
        std::io::Result::Ok(text::hex(&digest.finalize()))
    };
    read().with_context(|| format!("cannot read {}", shown_path(path)))
}
