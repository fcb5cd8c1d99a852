//! Reads a problem of DMOJ: an `init.yml` that names a testlib interactor and lists the tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{OneOrMore, yaml};
use super::{Contents, MAX_UNPACKED, PackageLimits, PackageTest};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::excerpt;
use crate::build::archive::{self, plain_path};
use crate::build::{ContestSetup, IncludedFiles};
use crate::play::{CaseScoring, Convention, PackageRules, TestSetup};
use crate::scoring::{Aggregation, Group, ScoreRule};

pub const MANIFEST: &str = "init.yml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Manifest {
    archive: Option<String>,
    interactive: Option<Interactive>,
    unbuffered: bool,
    /// The points of an entry that states none of its own.
    points: Option<f64>,
    test_cases: Vec<Entry>,
    output_prefix_length: IgnoredAny,
    wall_time_factor: IgnoredAny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Interactive {
    files: Option<OneOrMore<String>>,
    #[serde(rename = "type")]
    convention: String,
    compiler_time_limit: IgnoredAny,
    feedback: IgnoredAny,
    lang: IgnoredAny,
    memory_limit: IgnoredAny,
    preprocessing_time: IgnoredAny,
    unbuffered: IgnoredAny,
}

/// A case, or a batch of cases that earns its points only as a whole.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    #[serde(rename = "in")]
    input: Option<String>,
    #[serde(rename = "out")]
    answer: Option<String>,
    points: Option<f64>,
    batched: Vec<Entry>,
    /// The numbers of earlier batches, counted from 1.
    dependencies: Vec<usize>,
}

/// Unpacks the archive of tests into `folder`, if there is one.
pub fn unpacked_tests(root: &Path, folder: &Path) -> Result<Option<PathBuf>> {
    let Some(name) = yaml::<Manifest>(root, MANIFEST, &BTreeMap::new())?.archive else { return Ok(None) };
    archive::unpack(&root.join(plain_path(&name)), folder, &mut MAX_UNPACKED.clone()).context(excerpt(&name))?;
    Ok(Some(folder.into()))
}

pub fn read(root: &Path, tests_root: &Path) -> Result<Contents> {
    let manifest: Manifest = yaml(root, MANIFEST, &BTreeMap::new())?;
    let interactor = interactor(root, &manifest).context(MANIFEST)?;
    let (tests, groups) = tests(tests_root, &manifest).context(MANIFEST)?;
    let contest = ContestSetup { uses_pypy: false, is_unbuffered: manifest.unbuffered };
    Ok(Contents {
        limits: PackageLimits {
            rules: PackageRules { discards_output: true, ..PackageRules::default() },
            ..PackageLimits::default()
        },
        included: IncludedFiles { contest: Some(contest), ..IncludedFiles::default() },
        is_interactor_unbuffered: true,
        ..Contents::new(Convention::Testlib, interactor, tests, groups)
    })
}

/// Finds the interactor's source. The other files in `interactive.files` are headers, which a build finds beside it.
fn interactor(root: &Path, manifest: &Manifest) -> Result<PathBuf> {
    let interactive = manifest.interactive.as_ref();
    let interactive = interactive.context("there is no `interactive`, and only interactive problems can be judged")?;
    ensure!(interactive.convention == "testlib", "`interactive`: only `type: testlib` is supported");
    let files = interactive.files.iter().flat_map(OneOrMore::all);
    match files.filter(|file| !file.ends_with(".h") && !file.ends_with(".hpp")).collect::<Vec<_>>()[..] {
        [only] => existing(root, only),
        _ => bail!("`interactive.files`: expected one source file, and its headers"),
    }
}

fn existing(folder: &Path, name: &str) -> Result<PathBuf> {
    Some(folder.join(plain_path(name))).filter(|file| file.is_file()).context(format!("there is no {}", excerpt(name)))
}

fn tests(folder: &Path, manifest: &Manifest) -> Result<(Vec<PackageTest>, Group)> {
    ensure!(!manifest.test_cases.is_empty(), "`test_cases`: expected a list of cases");
    let points_of =
        |entry: &Entry| entry.points.or(manifest.points).filter(|points| (0.0..CaseScoring::LIMIT).contains(points));
    // An entry without points is a pretest, whose failure skips all that follow. Only a group can be skipped.
    let has_pretests = manifest.test_cases.iter().any(|entry| points_of(entry) == Some(0.0));
    let (mut tests, mut groups, mut pretests) = (Vec::new(), Vec::new(), Vec::new());
    let (mut batches, mut total) = (Vec::new(), 0.0);
    for (number, entry) in (1..).zip(&manifest.test_cases) {
        let points =
            points_of(entry).context(format!("entry {number} of `test_cases` needs `points` of at least 0"))?;
        total += points;
        let is_batch = !entry.batched.is_empty();
        if !is_batch && !has_pretests {
            tests.push(test(folder, number.to_string(), entry, points)?);
            continue;
        }
        let name = if is_batch { format!("batch{}", batches.len() + 1) } else { format!("case{number}") };
        for (inner, case) in (1..).zip(if is_batch { &entry.batched[..] } else { std::slice::from_ref(entry) }) {
            tests.push(test(folder, format!("{name}/{inner}"), case, points)?);
        }
        let mut requires = pretests.clone();
        for &batch in &entry.dependencies {
            let earlier = batch.checked_sub(1).and_then(|index| batches.get(index)).cloned();
            requires.push(earlier.context(format!("`dependencies`: there is no earlier batch {batch}"))?);
        }
        batches.extend(is_batch.then(|| name.clone()));
        pretests.extend((points == 0.0).then(|| name.clone()));
        let rule = Aggregation { stops_early: true, requires, ..Aggregation::new(ScoreRule::Min, Some(points)) };
        groups.push(rule.of(name, Vec::new()));
    }
    let whole = Aggregation { accepts_if_any: true, ..Aggregation::new(ScoreRule::Sum, Some(total)) };
    Ok((tests, whole.of(String::new(), groups)))
}

fn test(folder: &Path, name: String, case: &Entry, points: f64) -> Result<PackageTest> {
    Ok(PackageTest {
        input: existing(folder, case.input.as_deref().context(format!("case {name} has no `in`"))?)?,
        answer: case.answer.as_deref().map(|file| existing(folder, file)).transpose()?,
        setup: TestSetup { scoring: CaseScoring::UpTo(points), ..TestSetup::default() },
        is_public: false,
        name,
    })
}
