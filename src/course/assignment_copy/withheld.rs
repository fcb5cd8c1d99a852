//! Decides which files a handout leaves out, although they lie among those of a public part.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::part_files::PartFiles;
use crate::base::error::{Result, ensure};
use crate::base::text::excerpt;

/// The files and folders that the public parts name, and those that the hidden parts name. If a file lies under both,
/// the longer path decides. So a hidden `judge/secret` is left out of a public `judge`, and a public `tests/sample` is
/// taken from a hidden `tests`.
///
/// A copy or a backup of a hidden file is left out too, unless a public part asks for that very file.
pub struct Withheld<'a> {
    public: HashSet<&'a Path>,
    hidden: HashSet<&'a Path>,
    public_parts: &'a [PartFiles],
    /// Each file that only hidden parts use, and its size.
    secrets: Vec<(PathBuf, u64)>,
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
        // A source or a mentioned file is secret only if no public part uses it too.
        let is_own_source = |source: &&PathBuf| public.iter().all(|part| !part.sources.contains(*source));
        let is_own_mention = |path: &&PathBuf| {
            let uses_it =
                |part: &PartFiles| part.mentioned.contains(*path) || part.sources.iter().any(|it| it.starts_with(path));
            !public.iter().any(uses_it)
        };
        let of_hidden = hidden.iter().flat_map(|part| {
            let found = part.sources.iter().filter(is_own_source).chain(part.mentioned.iter().filter(is_own_mention));
            part.named.iter().chain(&part.tests).chain(&part.played).chain(found)
        });
        let of_public = public.iter().flat_map(|part| &part.named).chain(played);
        let mut withheld = Self {
            public: of_public.map(PathBuf::as_path).collect(),
            hidden: of_hidden.map(PathBuf::as_path).collect(),
            public_parts: public,
            secrets: Vec::new(),
        };
        let entries = withheld.hidden.iter().flat_map(WalkDir::new).flatten();
        let files = entries.filter(|entry| entry.path().is_file() && withheld.is_hidden(entry.path()));
        withheld.secrets = files.map(|entry| (entry.path().to_owned(), size_of_file(entry.path()))).collect();
        Ok(withheld)
    }

    /// `file` must be absolute, and have its links resolved.
    pub fn contains(&self, file: &Path) -> bool {
        self.is_hidden(file) || (!self.is_asked_for(file) && self.is_copy_of_secret(file))
    }

    fn is_hidden(&self, file: &Path) -> bool {
        let nearest = file.ancestors().find(|path| self.public.contains(path) || self.hidden.contains(path));
        nearest.is_some_and(|path| !self.public.contains(path))
    }

    /// Whether a public part needs this very file. It is then kept even if a hidden file has the same content, as two
    /// answers `YES` have.
    fn is_asked_for(&self, file: &Path) -> bool {
        let needs_it = |part: &PartFiles| {
            part.sources.contains(file) || part.include.as_ref().is_some_and(|folder| file.starts_with(folder))
        };
        self.public.contains(file) || self.public_parts.iter().any(needs_it)
    }

    fn is_copy_of_secret(&self, file: &Path) -> bool {
        let size = size_of_file(file);
        self.secrets.iter().any(|(secret, its_size)| {
            is_backup_name(file, secret)
                || (size > 0 && size == *its_size && fs::read(file).ok() == fs::read(secret).ok())
        })
    }
}

fn size_of_file(file: &Path) -> u64 {
    file.metadata().map_or(0, |found| found.len())
}

/// Whether `file` has the name of `original` and a suffix, as `a.txt.bak`, `a.txt2` and `#a.txt#` have. But `map10` is
/// no backup of `map1`.
fn is_backup_name(file: &Path, original: &Path) -> bool {
    let name =
        |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().trim_start_matches(['.', '#']).to_owned();
    name(file).strip_prefix(&name(original)).is_some_and(|suffix| {
        !suffix.is_empty() && (original.extension().is_some() || !suffix.starts_with(char::is_alphanumeric))
    })
}
