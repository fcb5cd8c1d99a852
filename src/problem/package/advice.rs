//! Suggests the `--interactor` command that comes closest to a folder that cannot be read as a package.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::{entries, source_text};
use super::{dmoj, file_name, kattis, polygon};
use crate::base::error::Error;
use crate::base::litter::is_litter;
use crate::base::text::shown_path;
use crate::problem::test_folder;

/// Parts of the names that interactors are given, the surest first.
const JUDGE_NAMES: [&str; 4] = ["interact", "communicator", "manager", "judge"];
const TEST_FOLDERS: [&str; 6] = ["data", "tests", "testdata", "test_data", "secret", "."];
const MAX_EXAMINED: usize = 10_000;

/// Adds the command to an error about the content of `folder`, if the folder holds an interactor or tests.
pub fn with_closest_command(error: Error, folder: &Path) -> Error {
    match (&error, hint(folder)) {
        (Error::Input(cause), Some(hint)) => Error::Input(format!("{cause}\nhint: {hint}")),
        _ => error,
    }
}

fn hint(folder: &Path) -> Option<String> {
    let settings = [kattis::MANIFEST, dmoj::MANIFEST].iter().find_map(|name| source_text(&folder.join(name)));
    if settings.as_ref().is_some_and(|settings| !settings.contains("interactive")) {
        return None;
    }
    let tests = TEST_FOLDERS.iter().map(|name| folder.join(name)).find(|tests| test_folder::read(tests).is_ok());
    let tests = tests.map(|tests| quoted(&tests.components().collect::<PathBuf>()));
    if tests.is_none() && [kattis::MANIFEST, polygon::MANIFEST].iter().any(|name| folder.join(name).exists()) {
        // The error says why such a package has no tests. Only a judge that makes its own can do without them.
        return code_jam_hint(folder, &settings?);
    }
    let Some(judge) = judge_options(folder) else {
        let command = format!("referee --interactor JUDGE --tests {} SOLVER", tests?);
        return Some(format!("if the problem has an interactor, name it as JUDGE in: {command}"));
    };
    // Without tests here, the user may have them elsewhere, or in an archive.
    let tests = tests.unwrap_or("FOLDER".into());
    let mut hint = format!("without its limits and groups, this comes closest: referee {judge} --tests {tests} SOLVER");
    let mut samples = ["data/sample", "sample"].iter().flat_map(|name| entries(&folder.join(name)).unwrap_or_default());
    if let Some(dialogue) = samples.find(|path| path.extension().is_some_and(|it| it == "interaction")) {
        hint += &format!("\nhint: this plays a sample: referee --interactor {} SOLVER", quoted(&dialogue));
    }
    Some(hint)
}

/// `--interactor` and the options that go with it, if the folder holds what looks like an interactor.
fn judge_options(folder: &Path) -> Option<String> {
    let (judge, convention) = match kattis::validator(folder) {
        Ok(validator) => (validator, "kattis"),
        Err(_) => {
            // A "validator" more often checks inputs. Only one that judges a solver writes this file.
            let validator = || source_named(folder, "validat").filter(|it| code_of(it).contains("judgemessage.txt"));
            let judge = JUDGE_NAMES.iter().find_map(|name| source_named(folder, name)).or_else(validator)?;
            let code = code_of(&judge);
            (judge, if code.contains("42") && code.contains("43") { "kattis" } else { "testlib" })
        }
    };
    let mut options = format!("--interactor {} --convention {convention}", quoted(&judge));
    if let Some(checker) = source_named(folder, "check").filter(|_| convention == "testlib") {
        options += &format!(" --checker {}", quoted(&checker));
    }
    if convention == "kattis" && folder.join("include").is_dir() {
        options += &format!(" --include {}", quoted(&folder.join("include")));
    }
    Some(options)
}

/// Google's archive of Code Jam has the layout of Kattis packages, but its judges follow their own convention.
fn code_jam_hint(folder: &Path, settings: &str) -> Option<String> {
    let is_from_google = settings.lines().any(|line| line.trim() == "author: Google");
    let sources = entries(&kattis::validator(folder).ok()?).ok()?;
    let judge = sources.iter().find(|path| is_from_google && path.file_stem().is_some_and(|stem| stem == "judge"))?;
    let interactor = shell_words::quote(&format!("{} 0", quoted(judge))).into_owned();
    Some(format!(
        "a judge of Code Jam makes its own tests. This plays the first test set, and 1 in place of 0 the second: \
         referee --interactor {interactor} --convention codejam SOLVER"
    ))
}

/// The text of a source, and of the header that Kattis validators share, if that lies beside it.
fn code_of(source: &Path) -> String {
    [source, &source.with_file_name("validate.h")].into_iter().filter_map(source_text).collect()
}

fn quoted(path: &Path) -> String {
    shell_words::quote(&shown_path(path)).into_owned()
}

/// The topmost program whose name holds this text.
fn source_named(folder: &Path, part: &str) -> Option<PathBuf> {
    const EXTENSIONS: [&str; 9] = ["cpp", "cc", "c", "py", "java", "rs", "go", "sh", ""];
    let walk = WalkDir::new(folder).min_depth(1).max_depth(2).into_iter();
    let entries = walk.filter_entry(|entry| !is_litter(entry.file_name())).flatten().take(MAX_EXAMINED);
    let is_match = |path: &PathBuf| {
        path.is_file()
            && file_name(path).to_lowercase().contains(part)
            && EXTENSIONS.iter().any(|&known| path.extension().unwrap_or_default() == known)
    };
    entries.map(walkdir::DirEntry::into_path).filter(is_match).min_by_key(|path| (path.iter().count(), path.clone()))
}
