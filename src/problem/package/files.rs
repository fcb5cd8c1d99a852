//! Lists the folders of a package, and reads its YAML.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::file_name;
use crate::base::error::{Context, Result, bad_input, ensure};
use crate::base::litter::is_litter;
use crate::base::text::{self, MIB, shown_path};
use crate::build::with_constants;

const MAX_ENTRIES: usize = 100_000;
/// This limit also stops the walk if links form a loop.
const MAX_DEPTH: usize = 16;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a value, or a list of values")]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub fn all(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

/// A file that is missing or empty gives the default. Errors name the file, from `root`, and the line.
pub fn yaml<Content: DeserializeOwned + Default>(
    root: &Path,
    file: &str,
    constants: &BTreeMap<String, String>,
) -> Result<Content> {
    let path = root.join(file);
    if !path.exists() {
        return Ok(Content::default());
    }
    let text = with_constants(&text::decode(&text::read_at_most(&path, MIB)?), constants);
    let content = serde_saphyr::from_str::<Option<Content>>(&text)
        .map_err(|error| bad_input!("{}: {}", text::escaped(file), describe(&error, &text)))?;
    Ok(content.unwrap_or_default())
}

/// The parser names Rust's types where it wants a number, so those messages are replaced, and quote the line.
fn describe(error: &serde_saphyr::Error, yaml: &str) -> String {
    const NUMBERS: [(&str, &str); 4] = [
        ("invalid u32", "a whole number"),
        ("invalid u64", "a whole number"),
        ("expected a nonzero u32", "a whole number above 0"),
        ("invalid floating point", "a number"),
    ];
    let message = error.without_snippet().to_string();
    let of_number = || {
        let (_, expected) = NUMBERS.iter().find(|(words, _)| message.contains(words))?;
        let number = error.location()?.line() as usize;
        let line = text::clipped(yaml.lines().nth(number.checked_sub(1)?)?.trim().as_bytes(), 100);
        Some(format!("line {number}: expected {expected}, without quotes or a unit, in `{line}`"))
    };
    of_number().unwrap_or_else(|| text::clipped(message.as_bytes(), 500))
}

/// The text of a small file that is only searched for clues, or `None` if it cannot be read.
pub fn source_text(file: &Path) -> Option<String> {
    text::read_at_most(file, MIB).ok().map(|bytes| text::decode(&bytes).into_owned())
}

/// What a folder holds, by name. A folder that is missing holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = listed.with_context(|| format!("cannot read {}", shown_path(folder)))?;
    paths.retain(|path| !is_litter(path.file_name().unwrap_or_default()));
    paths.sort();
    Ok(paths)
}

/// A test or a folder is named by its path from `data/`. A test's name leaves out `.in`.
pub enum Item {
    Test(String),
    Folder(String),
}

/// Lists the folders below `data/`, within limits.
pub struct DataFolder {
    path: PathBuf,
    listed: usize,
}

impl DataFolder {
    pub fn new(root: &Path) -> Self {
        Self { path: root.join("data"), listed: 0 }
    }

    /// In the order of play.
    pub fn items(&mut self, folder: &str) -> Result<Vec<Item>> {
        let entries = entries(&self.path.join(folder))?;
        self.listed += entries.len();
        ensure!(self.listed <= MAX_ENTRIES, "data/: over the limit of {MAX_ENTRIES} files and folders");
        ensure!(folder.split('/').count() <= MAX_DEPTH, "data/: over the limit of {MAX_DEPTH} levels of folders");
        let mut items = Vec::new();
        for entry in entries {
            let name = format!("{folder}/{}", file_name(&entry));
            if let Some(test) = name.strip_suffix(".in") {
                ensure!(entry.is_file(), "data/{} is no file, or a link that leads nowhere", text::escaped(&name));
                items.push(Item::Test(test.to_owned()));
            } else if entry.is_dir() && !name.ends_with(".files") {
                items.push(Item::Folder(name));
            }
        }
        items.sort_by(|one, other| one.name().cmp(other.name()));
        Ok(items)
    }

    /// The file or folder of a test that has this extension, if it exists.
    pub fn of_test(&self, test: &str, extension: &str) -> Option<PathBuf> {
        Some(self.path.join(format!("{test}.{extension}"))).filter(|path| path.exists())
    }

    pub fn input(&self, test: &str) -> PathBuf {
        self.path.join(format!("{test}.in"))
    }
}

impl Item {
    fn name(&self) -> &str {
        let (Self::Test(name) | Self::Folder(name)) = self;
        name
    }
}
