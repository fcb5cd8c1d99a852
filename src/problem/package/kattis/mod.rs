//! Reads a package of Kattis or DOMjudge, in the `legacy` or the `2025-09` version of their format.

mod generators;
mod groups;
mod legacy_groups;
mod listed_tests;
mod loose_tests;
mod metadata;
mod submissions;

use std::path::{Path, PathBuf};

pub use generators::generated_tests;
#[cfg(fuzzing)]
pub use generators::read_script;
use metadata::{Metadata, Version};

use super::files::{entries, source_text};
use super::{Contents, PackageTest, file_name};
use crate::base::error::{Result, bail, ensure};
use crate::base::text::listed;
use crate::build::{ContestSetup, IncludedFiles};
use crate::play::{CaseScoring, Convention};
pub use crate::problem::spec::KATTIS_MANIFEST as MANIFEST;
use crate::scoring::Group;

const NO_SECRETS: &str = "data/secret holds no *.in file, and there is no generator that the referee can run";
/// A source that writes to its stdout has one of these, in any usual language.
const WAYS_TO_PRINT: [&str; 6] = ["cout", "print", "puts(", "stdout", "echo", "Write"];
/// The function of Kattis's `validate.h` that writes a score.
const WAY_TO_SCORE: &str = "accept_with_score";
const VALIDATOR_FOLDERS: [&str; 2] = ["output_validator", "output_validators"];

/// `tests_root` holds `data/`. It is `root`, unless the tests were generated.
pub fn read(root: &Path, tests_root: &Path) -> Result<Contents> {
    let metadata = Metadata::read(root)?;
    ensure!(!root.join("static_validator").exists(), "static_validator/: static validation is not supported");
    let (mut tests, groups) = tests(tests_root, &metadata)?;
    ensure!(!tests.is_empty(), "{NO_SECRETS}");
    let validator = validator(root)?;
    if metadata.is_assumed {
        let code = own_code(&validator)?;
        // A validator that only checks an output would wait for the solver, and every solver would get ILE.
        ensure!(
            code.is_empty() || WAYS_TO_PRINT.iter().any(|call| code.contains(call)),
            "its validator writes nothing to a solver, and there is no {MANIFEST} to say that it is interactive"
        );
        // Taken as pass-fail, a scored problem would give a weak solver the full score.
        ensure!(
            !code.contains(WAY_TO_SCORE),
            "its validator gives scores, and there is no {MANIFEST} to say that they count"
        );
        // If its source did not show that it gives scores, the first score that it writes gives JE.
        tests.iter_mut().for_each(|test| test.setup.scoring = CaseScoring::PassFail(CaseScoring::FULL));
    }
    let assumed = format!("there is no {MANIFEST}, so the problem is taken to be interactive and pass-fail");
    Ok(Contents {
        grader: groups.needs_grader().then(|| only_program(root, "graders")).transpose()?,
        limits: metadata.limits(root)?,
        incomplete: tests.iter().all(|test| Group::is_within(&test.name, "sample")).then(|| NO_SECRETS.into()),
        notes: metadata.is_assumed.then_some(assumed).into_iter().chain(unplayed_samples(tests_root)?).collect(),
        included: IncludedFiles {
            include: Some(root.join("include")).filter(|folder| folder.is_dir()),
            constants: metadata.constants(),
            languages: metadata.languages(),
            max_size: metadata.max_code_size(),
            examples: Some(root.join("submissions")),
            contest: Some(ContestSetup { uses_pypy: true, is_unbuffered: false }),
            ..IncludedFiles::default()
        },
        submissions: submissions::read(root, &metadata),
        ..Contents::new(Convention::Kattis, validator, tests, Group { minimize: metadata.minimizes(), ..groups })
    })
}

fn tests(root: &Path, metadata: &Metadata) -> Result<(Vec<PackageTest>, Group)> {
    let configures = |group| root.join("data").join(group).join(legacy_groups::SETTINGS).exists();
    match metadata.version {
        _ if metadata.is_assumed && !root.join("data/secret").is_dir() => loose_tests::read(root),
        Version::Legacy => legacy_groups::read(root, metadata),
        // Many packages in the draft version still describe their groups as the `legacy` version does.
        Version::Draft if configures("") || configures("secret") => legacy_groups::read(root, metadata),
        Version::Draft | Version::September2025 => groups::read(root, metadata),
    }
}

/// Names the samples that are only a dialogue. The validator has no input for those.
fn unplayed_samples(root: &Path) -> Result<Option<String>> {
    let mut samples = entries(&root.join("data/sample"))?;
    samples
        .retain(|path| path.extension().is_some_and(|it| it == "interaction") && !path.with_extension("in").exists());
    let names = Vec::from_iter(samples.iter().map(|path| format!("data/sample/{}", file_name(path))));
    Ok((!names.is_empty()).then(|| format!("left out, for lack of an *.in file: {}", listed(&names))))
}

/// The text of a validator's sources. Headers are left out, because they define functions that may never be called.
fn own_code(validator: &Path) -> Result<String> {
    let is_header = |path: &&PathBuf| path.extension().is_some_and(|it| it == "h" || it == "hpp");
    let files = if validator.is_dir() { entries(validator)? } else { vec![validator.into()] };
    Ok(files.iter().filter(|path| !is_header(path)).filter_map(|path| source_text(path)).collect())
}

pub fn has_validator(root: &Path) -> bool {
    VALIDATOR_FOLDERS.iter().any(|folder| root.join(folder).is_dir())
}

pub fn validator(root: &Path) -> Result<PathBuf> {
    let [newer, older] = VALIDATOR_FOLDERS;
    let folder = root.join(newer);
    if !folder.is_dir() {
        return only_program(root, older);
    }
    Ok(match &entries(&folder)?[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder,
    })
}

/// Loose files, such as a source and its header, are one program, as DOMjudge reads them.
fn only_program(root: &Path, folder: &str) -> Result<PathBuf> {
    match &entries(&root.join(folder))?[..] {
        [only] => Ok(only.clone()),
        all @ [_, ..] if all.iter().all(|path| path.is_file()) => Ok(root.join(folder)),
        all => bail!("{folder}/: expected one program, but found {}", all.len()),
    }
}
