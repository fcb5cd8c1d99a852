//! Tells which format a package has, and calls the reader for it.

use std::path::{Path, PathBuf};

use super::{Contents, dmoj, kattis, polygon};
use crate::base::error::{Context, Result};
use crate::build::Builder;
use crate::problem::spec::FILE_NAME;

/// The files, any of which makes a folder a package.
const MANIFESTS: [&str; 3] = [kattis::MANIFEST, polygon::MANIFEST, dmoj::MANIFEST];

#[derive(Clone, Copy)]
pub enum Format {
    Kattis,
    Polygon,
    Dmoj,
}

impl Format {
    /// A folder with a Kattis validator is a package even without a manifest.
    pub fn of(root: &Path) -> Option<Self> {
        let mut formats = MANIFESTS.iter().zip([Self::Kattis, Self::Polygon, Self::Dmoj]);
        let stated = formats.find(|(manifest, _)| root.join(manifest).exists()).map(|(_, format)| format);
        stated.or(kattis::has_validator(root).then_some(Self::Kattis))
    }

    pub fn required_of(root: &Path) -> Result<Self> {
        let [kattis, polygon, dmoj] = MANIFESTS;
        Self::of(root)
            .context(format!("holds no {FILE_NAME}, {kattis} or {polygon}, no {dmoj} and no output_validators/"))
    }

    /// Generates or unpacks the tests, if the package does not hold them as files. The folder that this gives takes
    /// the place of the package's own when tests are looked for. `scratch` is a folder that may be made.
    pub fn prepare_tests(self, root: &Path, scratch: &Path, builder: &Builder) -> Result<Option<PathBuf>> {
        match self {
            Self::Kattis => kattis::generated_tests(root),
            Self::Polygon => polygon::generated_tests(root, builder),
            Self::Dmoj => dmoj::unpacked_tests(root, scratch),
        }
    }

    /// Reads what a package says, without building or running anything.
    pub fn read(self, root: &Path, tests_root: &Path) -> Result<Contents> {
        match self {
            Self::Kattis => kattis::read(root, tests_root),
            Self::Polygon => polygon::read(root, tests_root),
            Self::Dmoj => dmoj::read(root, tests_root),
        }
    }
}
