//! Reads a package of Kattis or DOMjudge, in the `legacy` or the `2025-09` version of their format.

mod files;
mod groups;
mod legacy_groups;
mod metadata;
mod submissions;

use std::path::{Path, PathBuf};

use files::entries;
use metadata::{Metadata, Version};

use super::Contents;
use crate::base::error::{Result, bail, ensure};
use crate::build::IncludedFiles;
use crate::play::Convention;
pub use crate::problem::spec::KATTIS_MANIFEST as MANIFEST;
use crate::scoring::Group;

const NO_SECRETS: &str = "data/secret holds no *.in file; if the package has generators, run them first";

pub fn read(root: &Path) -> Result<Contents> {
    let metadata = Metadata::read(root)?;
    ensure!(!root.join("static_validator").exists(), "static_validator/: static validation is not supported");
    let configures = |group| root.join("data").join(group).join(legacy_groups::SETTINGS).exists();
    let (tests, groups) = match metadata.version {
        Version::Legacy => legacy_groups::read(root, &metadata)?,
        // Many packages in the draft version still describe their groups as the `legacy` version does.
        Version::Draft if configures("") || configures("secret") => legacy_groups::read(root, &metadata)?,
        Version::Draft | Version::September2025 => groups::read(root, &metadata)?,
    };
    ensure!(!tests.is_empty(), "{NO_SECRETS}");
    let grader = groups.needs_grader().then(|| only_program(root, "graders")).transpose()?;
    Ok(Contents {
        convention: Convention::Kattis,
        interactor: validator(root)?,
        checker: None,
        grader,
        limits: metadata.limits(root)?,
        incomplete: (!tests.iter().any(|test| Group::is_within(&test.name, "secret"))).then_some(NO_SECRETS),
        tests,
        groups: Group { minimize: metadata.minimizes(), ..groups },
        included: IncludedFiles {
            include: Some(root.join("include")).filter(|folder| folder.is_dir()),
            constants: metadata.constants(),
            languages: metadata.languages(),
            max_size: metadata.max_code_size(),
            examples: Some(root.join("submissions")),
            entries: Default::default(),
        },
        submissions: submissions::read(root, &metadata),
    })
}

fn validator(root: &Path) -> Result<PathBuf> {
    let folder = root.join("output_validator");
    if !folder.is_dir() {
        return only_program(root, "output_validators");
    }
    Ok(match &entries(&folder)?[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder,
    })
}

fn only_program(root: &Path, folder: &str) -> Result<PathBuf> {
    match &entries(&root.join(folder))?[..] {
        [only] => Ok(only.clone()),
        all => bail!("{folder}/: expected one program, but found {}", all.len()),
    }
}
