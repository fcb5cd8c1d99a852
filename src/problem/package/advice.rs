//! Suggests the `--interactor` command that comes closest to a folder that cannot be read as a package.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::entries;
use super::{dmoj, file_name, kattis, polygon};
use crate::base::error::Error;
use crate::base::litter::is_litter;
use crate::base::text::{self, MIB, shown_path};
use crate::problem::test_folder;

/// Parts of the names that interactors are given, the surest first.
const JUDGE_NAMES: [&str; 4] = ["interact", "communicator", "manager", "judge"];
const TEST_FOLDERS: [&str; 6] = ["data", "tests", "testdata", "test_data", "secret", "."];
const MAX_EXAMINED: usize = 10_000;

/// Adds the command to an error about the content of `folder`, if the folder holds what looks like an interactor.
pub fn with_closest_command(error: Error, folder: &Path) -> Error {
    match (&error, closest_command(folder)) {
        (Error::Input(cause), Some(command)) => {
            Error::Input(format!("{cause}\nhint: without its limits and groups, this comes closest: {command}"))
        }
        _ => error,
    }
}

fn closest_command(folder: &Path) -> Option<String> {
    let read = |file: &Path| text::read_at_most(file, MIB).ok().map(|bytes| text::decode(&bytes).into_owned());
    let settings = [kattis::MANIFEST, dmoj::MANIFEST].iter().find_map(|name| read(&folder.join(name)));
    if settings.is_some_and(|settings| !settings.contains("interactive")) {
        return None;
    }
    let quoted = |path: &Path| shell_words::quote(&shown_path(path)).into_owned();
    let (judge, convention) = match kattis::validator(folder) {
        Ok(validator) => (validator, "kattis"),
        Err(_) => {
            let judge = JUDGE_NAMES.iter().find_map(|name| source_named(folder, name))?;
            let is_for_kattis = read(&judge).is_some_and(|code| code.contains("42") && code.contains("43"));
            (judge, if is_for_kattis { "kattis" } else { "testlib" })
        }
    };
    let mut command = format!("referee --interactor {} --convention {convention}", quoted(&judge));
    if let Some(checker) = source_named(folder, "check").filter(|_| convention == "testlib") {
        command += &format!(" --checker {}", quoted(&checker));
    }
    let tests = TEST_FOLDERS.iter().map(|name| folder.join(name)).find(|tests| test_folder::read(tests).is_ok());
    match tests {
        Some(tests) => command += &format!(" --tests {}", quoted(&tests.components().collect::<PathBuf>())),
        // The error says why such a package has no tests, and no other command would help.
        None if [kattis::MANIFEST, polygon::MANIFEST].iter().any(|name| folder.join(name).exists()) => return None,
        // The user may have them elsewhere, or in an archive.
        None => command += " --tests FOLDER",
    }
    command += " SOLVER";
    let samples = entries(&folder.join("data/sample")).unwrap_or_default();
    if let Some(dialogue) = samples.iter().find(|path| path.extension().is_some_and(|it| it == "interaction")) {
        command += &format!("\nhint: this plays a sample: referee --interactor {} SOLVER", quoted(dialogue));
    }
    Some(command)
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
