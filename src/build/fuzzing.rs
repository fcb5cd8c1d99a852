//! Lets a fuzz target reach all that reads a submission's names and sources before a build.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::language::Languages;
use super::source::Source;
use super::source::candidates::{Candidate, CandidateKind, candidates};
use super::source::companions::Companions;
use super::source::folder::Folder;
use super::source::python;
use super::source::tree::{FileTree, MAX_SOURCE_SIZE};
use crate::base::error::Result;

/// For each build that would be tried of a folder, the paths of the files that would be written.
pub fn planned_files(path: &Path) -> Result<Vec<Vec<PathBuf>>> {
    static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);
    let languages = &*LANGUAGES;
    let folder = Folder::new(path, FileTree::of_folder(path, MAX_SOURCE_SIZE)?, languages)?;
    let mut trees = Vec::new();
    for candidate in candidates(&folder, languages).iter().take(3) {
        candidate.answers_to("solver", &folder);
        candidate.reads_input(&folder, languages);
        let Candidate { file, kind: CandidateKind::Source(language), .. } = candidate else { continue };
        trees.extend(python::with_launcher(&folder.tree, &folder.wrapper, file).map(|(tree, _)| tree));
        for sources in (Companions { tree: &folder.tree, main: file, language, languages }).attempts() {
            let source = Source::new(language, folder.tree.clone(), file.clone(), sources, None);
            source.resources().for_each(drop);
            assert!(source.sources.iter().all(|name| source.tree.files.contains_key(name)));
            trees.push(source.tree);
        }
    }
    Ok(trees.into_iter().map(|tree| tree.files.into_keys().collect()).collect())
}
