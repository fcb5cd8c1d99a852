//! Lets a fuzz target reach all that reads a submission's names and sources before a build.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::candidates::{Candidate, candidates};
use super::companions::Companions;
use super::folder::Folder;
use super::language::Languages;
use super::python;
use super::source::Source;
use super::tree::{FileTree, MAX_SOURCE_SIZE};
use crate::base::error::Result;

/// For each build that would be tried of a folder, the paths of the files that would be written.
pub fn planned_files(path: &Path) -> Result<Vec<Vec<PathBuf>>> {
    static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);
    let languages = &*LANGUAGES;
    let folder = Folder::new(path, FileTree::of_folder(path, MAX_SOURCE_SIZE)?, languages)?;
    let mut trees = Vec::new();
    for candidate in candidates(&folder, Some("solver"), Some("word"), languages).iter().take(3) {
        let Candidate { file, language, .. } = candidate;
        candidate.reads_input(&folder.tree, languages);
        trees.extend(python::with_launcher(&folder, file).map(|(tree, _)| tree));
        for sources in (Companions { tree: &folder.tree, main: file, language, languages }).attempts() {
            let mut source = Source::new(language, folder.tree.clone(), file.clone(), sources, None);
            source.prefer_binary(None, true);
            source.resources().for_each(drop);
            assert!(source.sources.iter().all(|name| source.tree.files.contains_key(name)));
            trees.push(source.tree);
        }
    }
    Ok(trees.into_iter().map(|tree| tree.files.into_keys().collect()).collect())
}
