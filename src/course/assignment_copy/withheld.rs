//! Decides which files a handout leaves out, although they lie among those of a public part.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::part_files::PartFiles;
use crate::base::error::{Result, ensure};
use crate::base::text::excerpt;

/// The files and folders that the public parts name, and those that the hidden parts name. If a file lies under both,
/// the longer path decides. So a hidden `judge/secret` is left out of a public `judge`, and a public `tests/sample` is
/// taken from a hidden `tests`.
pub struct Withheld<'a> {
    public: HashSet<&'a Path>,
    hidden: HashSet<&'a Path>,
}

impl<'a> Withheld<'a> {
    /// Fails if the public parts play all the tests of a hidden one.
    pub fn new(public: &'a [PartFiles], hidden: &'a [PartFiles]) -> Result<Self> {
        let played: HashSet<&PathBuf> = public.iter().flat_map(|part| &part.played).collect();
        for part in hidden.iter().filter(|part| part.tests.is_some()) {
            ensure!(
                part.played.iter().any(|test| !played.contains(test)),
                "a public part plays all the tests of the hidden part {}; keep the public tests in a folder of their own",
                excerpt(&part.name)
            );
        }
        let is_own_source = |source: &&PathBuf| public.iter().all(|part| !part.sources.contains(*source));
        let of_hidden = hidden.iter().flat_map(|part| {
            part.named.iter().chain(&part.tests).chain(&part.played).chain(part.sources.iter().filter(is_own_source))
        });
        let of_public = public.iter().flat_map(|part| &part.named).chain(played);
        Ok(Self {
            public: of_public.map(PathBuf::as_path).collect(),
            hidden: of_hidden.map(PathBuf::as_path).collect(),
        })
    }

    /// `file` must be a real path.
    pub fn contains(&self, file: &Path) -> bool {
        let nearest = file.ancestors().find(|path| self.public.contains(path) || self.hidden.contains(path));
        nearest.is_some_and(|path| !self.public.contains(path))
    }
}
