//! Lets a fuzz target reach the private code that reads a submission and the table of languages before a build.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::language::Languages;
use super::language::template::Values;
use super::source::Source;
use super::source::candidates::{Candidate, CandidateKind, candidates};
use super::source::companions::Companions;
use super::source::folder::Folder;
use super::source::python;
use super::source::tree::{FileTree, MAX_SOURCE_SIZE};
use super::{LanguageTable, executable};
use crate::base::error::Result;

static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);

/// For each build that would be tried of a folder, the paths of the files that would be written.
pub fn planned_files(path: &Path) -> Result<Vec<Vec<PathBuf>>> {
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

/// Fills in the placeholders of every command of a table that has been accepted.
pub fn expand_commands(table: &LanguageTable) {
    let (folder, main) = (Path::new("/build"), Path::new("a.x"));
    let values = Values { base: folder, src: folder, main, sources: &[main.into(), "b.x".into()], class: "A" };
    for language in table.languages().expect("the table has been checked").all() {
        for word in [&language.build, &language.run].into_iter().flat_map(|command| command.expand(&values)) {
            word.with_memory_limit(512 << 10);
        }
    }
}

pub fn inspect_executable(path: &Path) -> Result<()> {
    executable::inspect(path, || &LANGUAGES).map(drop)
}
