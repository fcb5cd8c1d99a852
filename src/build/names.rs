//! What a file's path says of its part in a submission.

use std::path::Path;

const SPARE_WORDS: [&str; 13] = [
    "backup", "backups", "bak", "copy", "draft", "old", "orig", "previous", "scratch", "temp", "tmp", "untitled",
    "unused",
];

/// Where builds, documentation tools and package managers put sources that the author did not write.
const GENERATED_FOLDERS: [&str; 11] =
    ["CMakeFiles", "bin", "build", "dist", "doc", "docs", "javadoc", "node_modules", "out", "site-packages", "target"];

/// Stems that settle which of several programs in a folder is meant.
const MAIN_STEMS: [&str; 3] = ["main", "__main__", "index"];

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
    let (from, to) = (super::split(from).0, super::split(to).0);
    let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
    from.iter().count() + to.iter().count() - 2 * shared
}

/// In lower case. A word ends at anything but a letter, and where a capital follows a small letter.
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
