//! Says where the files of a judge go in a copy. They keep their places relative to each other, since a judge may name
//! one from another, as in `#include "../testlib.h"`.

use std::path::{Component, Path, PathBuf};

use super::part_files::{PartFiles, UsedFile};
use crate::base::files::resolved;
use crate::base::options::{Options, Origin, Shape};
use crate::problem::spec::keys::{CHECKER, INTERACTOR};
use crate::problem::spec::{self, JudgeWord, Spec};
use crate::process::shell;

/// If any file lies outside the folder of `referee.toml`, all of them go into a folder of this name.
const GATHERED: &str = "judge-files";

pub struct Layout {
    /// The folder that holds all the originals.
    root: PathBuf,
    /// What that folder is called in the copy.
    name: &'static str,
}

impl Layout {
    pub fn new(spec: &Spec, parts: &[PartFiles]) -> Self {
        let holds_all = |folder: &Path| parts.iter().flat_map(|part| &part.all).all(|it| it.place.starts_with(folder));
        let folder = spec.folder();
        if holds_all(&folder) {
            return Self { root: folder, name: "" };
        }
        // The root lies above all that an option names, so that each of those has a name in the copy.
        let named = || parts.iter().flat_map(|part| part.named.iter().chain(&part.tests));
        let is_root =
            |folder: &&Path| holds_all(folder) && named().all(|path| path.starts_with(folder) && path != folder);
        let root = named().next().and_then(|path| path.ancestors().find(is_root));
        Self { root: root.map(PathBuf::from).unwrap_or_default(), name: GATHERED }
    }

    /// The paths that a file has in the copy. The second, if any, is the one by which `files` lists it.
    pub fn names_of(&self, file: &UsedFile) -> Vec<String> {
        std::iter::once(self.name_of(&file.place)).chain(file.listed_as.as_deref().map(with_slashes)).collect()
    }

    /// The options of a part with an interactor, with each path replaced by that of its copy.
    pub fn relocated(&self, part: &Options) -> Options {
        let mut options = part.clone();
        for given in part.iter().filter(|given| given.definition.shape == Shape::Path) {
            let is_command = [INTERACTOR.name(), CHECKER.name()].contains(&given.definition.name);
            let value = if is_command && !given.path().exists() {
                shell::join(spec::judge_words(given).into_iter().map(|word| match word {
                    JudgeWord::Path(path) => self.name_of(&resolved(&path)),
                    JudgeWord::Text(text) => text,
                }))
            } else {
                self.name_of(&resolved(&given.path()))
            };
            let mut given = given.clone();
            (given.values, given.origin) = (vec![value.into()], Origin::CommandLine);
            options.insert(given);
        }
        options
    }

    fn name_of(&self, place: &Path) -> String {
        let below_root = with_slashes(place.strip_prefix(&self.root).unwrap_or(place));
        let name = with_slashes(&Path::new(self.name).join(below_root));
        if name.is_empty() { ".".into() } else { name }
    }
}

/// Joins the names along a path with `/`. A root, a drive and `.` are left out.
fn with_slashes(path: &Path) -> String {
    let names = path.components().filter(|step| matches!(step, Component::Normal(_)));
    Vec::from_iter(names.map(|name| name.as_os_str().to_string_lossy())).join("/")
}
