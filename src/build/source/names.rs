//! Guesses from a file's path what it is: the main file, a test, a backup or a tool's output.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::games::starters::file_stem_of;

const SPARE_WORDS: [&str; 13] = [
    "backup", "backups", "bak", "copy", "draft", "old", "orig", "previous", "scratch", "temp", "tmp", "untitled",
    "unused",
];

/// Where builds, documentation tools and package managers put sources that the author did not write.
const GENERATED_FOLDERS: [&str; 11] =
    ["CMakeFiles", "bin", "build", "dist", "doc", "docs", "javadoc", "node_modules", "out", "site-packages", "target"];

/// Where package managers and CMake put sources that are never the program.
const THIRD_PARTY_FOLDERS: [&str; 3] = ["CMakeFiles", "node_modules", "site-packages"];

const MAIN_STEMS: [&str; 3] = ["main", "__main__", "index"];

/// Files that tell another tool how to build a program, by their names and by their extensions. In lower case.
const PROJECT_FILES: [&str; 11] = [
    "makefile",
    "gnumakefile",
    "cmakelists.txt",
    "meson.build",
    "build.sh",
    "build.bat",
    "pom.xml",
    "build.xml",
    "build.gradle",
    "build.gradle.kts",
    "dune-project",
];
const PROJECT_EXTENSIONS: [&str; 12] =
    ["sln", "vcxproj", "vcproj", "pbxproj", "cbp", "dev", "pro", "iml", "lpi", "dproj", "csproj", "cabal"];

pub fn is_third_party(path: &Path) -> bool {
    path.iter().any(|part| THIRD_PARTY_FOLDERS.iter().any(|it| part == *it))
}

pub fn is_project_file(path: &Path) -> bool {
    let is_among = |all: &[&str], part: Option<&OsStr>| {
        part.is_some_and(|part| all.iter().any(|it| part.eq_ignore_ascii_case(it)))
    };
    is_among(&PROJECT_FILES, path.file_name()) || is_among(&PROJECT_EXTENSIONS, path.extension())
}

/// Whether the path ends in `main`, with or without an extension and in any letter case.
pub fn is_named(path: &Path, main: &str) -> bool {
    let folded = |name: &str| String::from_iter(name.to_lowercase().nfc());
    let (path, main) = (PathBuf::from(folded(&path.to_string_lossy())), folded(main));
    let main = main.trim_start_matches("./");
    path.ends_with(main) || path.with_extension("").ends_with(main)
}

/// Whether the path holds the stem of `name`, as `hw/Solver2.c` holds that of `solver.py`.
pub fn is_named_after(path: &Path, name: &str) -> bool {
    let plain = |text: &OsStr| text.to_string_lossy().to_lowercase().replace(['_', '-'], "");
    Path::new(name).file_stem().is_some_and(|stem| plain(path.as_os_str()).contains(&plain(stem)))
}

/// Whether the path holds the name of the game anywhere, as both `word_v2.py` and `crossword.py` hold `word`.
pub fn names_game(path: &Path, game: &str) -> bool {
    is_named_after(path, game) || is_named_after(path, file_stem_of(game))
}

/// As in `test_solver.py`, `tests/a.c` and `SolverTest.java`.
pub fn is_test(path: &Path) -> bool {
    words(path).iter().any(|word| matches!(word.as_str(), "test" | "tests" | "tester"))
}

/// A second copy, a scratch file or a tool's output, as in `word (1).py`, `old/a.c` and `tempCodeRunnerFile.py`.
pub fn is_spare(path: &Path) -> bool {
    let is_numbered =
        path.to_string_lossy().split('(').skip(1).any(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    let is_generated = path.parent().into_iter().flatten().any(|part| GENERATED_FOLDERS.iter().any(|it| part == *it));
    is_numbered || is_generated || words(path).iter().any(|word| SPARE_WORDS.contains(&word.as_str()))
}

pub fn is_called_main(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| MAIN_STEMS.iter().any(|it| stem.eq_ignore_ascii_case(it)))
}

/// How many steps lead from the folder of one file to that of the other.
pub fn distance(from: &Path, to: &Path) -> usize {
    let (from, to) = (crate::build::split(from).0, crate::build::split(to).0);
    let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
    from.iter().count() + to.iter().count() - 2 * shared
}

/// Splits a path into lower-case words. A word ends at anything but a letter, and where a capital follows a small
/// letter.
fn words(path: &Path) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in path.to_string_lossy().chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
