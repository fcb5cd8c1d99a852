//! Reads a package of Polygon, the system in which problems for Codeforces are made.

mod generators;
mod groups;
mod xml;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use generators::generated_tests;
use xml::{Asset, Manifest, Testset};

use super::files::source_text;
use super::label::{ACCEPTED, CRASHED, Demand, ExampleSubmission, TOO_SLOW, WRONG};
use super::{Contents, PackageLimits};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::excerpt;
use crate::base::verdict::Verdict::{self, Mle, Ole, Pa, Pe, Wa};
use crate::build::{ContestSetup, IncludedFiles};
use crate::play::Convention;
pub use crate::problem::spec::POLYGON_MANIFEST as MANIFEST;

/// `tests_root` is `root`, unless the tests were generated.
pub fn read(root: &Path, tests_root: &Path) -> Result<Contents> {
    let manifest = Manifest::read(root)?;
    contents(root, tests_root, &manifest).context(MANIFEST)
}

fn contents(root: &Path, tests_root: &Path, manifest: &Manifest) -> Result<Contents> {
    let testset = testset(manifest)?;
    let (mut tests, groups) = groups::read(tests_root, testset, manifest.judging.points_are_percent)?;
    let checker = manifest.assets.checker.as_ref().map(|checker| source(root, checker)).transpose()?;
    if !checker.as_deref().is_some_and(takes_testset) {
        tests.iter_mut().for_each(|test| test.setup.checker_arguments.clear());
    }
    let contest = Some(ContestSetup::default());
    Ok(Contents {
        checker,
        limits: PackageLimits {
            time: Some(Duration::from_millis(testset.time_limit.get().into())),
            memory_kib: Some(testset.memory_limit.get().div_ceil(1024)),
            ..PackageLimits::default()
        },
        included: IncludedFiles { examples: Some(root.into()), contest, ..IncludedFiles::default() },
        submissions: submissions(root, &manifest.assets.solutions.items),
        ..Contents::new(Convention::Testlib, source(root, interactor(manifest)?)?, tests, groups)
    })
}

fn interactor(manifest: &Manifest) -> Result<&Asset> {
    let interactor = manifest.assets.interactor.as_ref();
    interactor.context("there is no `<interactor>`, and only interactive problems can be judged")
}

/// The testset to play. It fails if the problem cannot be judged here.
fn testset(manifest: &Manifest) -> Result<&Testset> {
    let Manifest { judging, files, assets } = manifest;
    interactor(manifest)?;
    ensure!(assets.scorer.is_none(), "`<scorer>` is not supported");
    ensure!(["", "stdin"].contains(&&*judging.input_file), "`input-file` is not supported");
    ensure!(["", "stdout"].contains(&&*judging.output_file), "`output-file` is not supported");
    let has_graders = files.resources.items.iter().any(|file| file.for_types.is_some());
    ensure!(!has_graders, "`for-types`: resources that are built with a solution are not supported");
    ensure!(judging.run_count.is_none_or(|count| count == 1), "`run-count`: running a solution twice is not supported");
    let testset = judging.testsets.iter().find(|testset| testset.name == "tests");
    testset.context("there is no `<testset name=\"tests\">`")
}

/// Whether the checker knows `--testset` and `--group`. One that does not may fail on them.
fn takes_testset(checker: &Path) -> bool {
    let mut code = source_text(checker).unwrap_or_default();
    if code.contains("testlib.h") {
        code += &source_text(&checker.with_file_name("testlib.h")).unwrap_or_default();
    }
    // Before May 2022, testlib read these options only for input validators, so it is not enough that it names them.
    match code.contains("validator.setTestset") {
        true => code.contains("checker.setTestset"),
        false => code.contains("--testset") || code.contains("--group"),
    }
}

fn source(root: &Path, asset: &Asset) -> Result<PathBuf> {
    let path = root.join(&asset.source.path);
    ensure!(path.is_file(), "the package lacks {}", excerpt(&asset.source.path));
    Ok(path)
}

fn submissions(root: &Path, solutions: &[Asset]) -> Result<Vec<ExampleSubmission>> {
    let labelled = |solution: &Asset| -> Result<ExampleSubmission> {
        let checks = demands(&solution.tag)?.into_iter().map(Into::into).collect();
        Ok(ExampleSubmission { checks, ..ExampleSubmission::new(&solution.tag, source(root, solution)?) })
    };
    solutions.iter().map(labelled).collect::<Result<_>>().context(MANIFEST)
}

fn demands(tag: &str) -> Result<Vec<Demand>> {
    let only = |faults: &[Verdict]| Demand::EveryCase([ACCEPTED, faults].concat());
    let fails_with = |faults: &[Verdict]| vec![only(faults), Demand::SomeCase(faults.into())];
    Ok(match tag {
        "main" | "accepted" => vec![only(&[])],
        "rejected" => vec![Demand::SomeCase([WRONG, TOO_SLOW, CRASHED, &[Pa]].concat())],
        "wrong-answer" => fails_with(&[Wa, Ole]),
        "presentation-error" => fails_with(&[Pe]),
        "time-limit-exceeded" => fails_with(TOO_SLOW),
        "memory-limit-exceeded" => fails_with(&[Mle]),
        "time-limit-exceeded-or-accepted" => vec![only(TOO_SLOW)],
        "time-limit-exceeded-or-memory-limit-exceeded" => fails_with(&[TOO_SLOW, &[Mle]].concat()),
        // Polygon's name for a solution that crashes, or that makes the checker fail.
        "failed" | "runtime-error" => vec![Demand::Overall([CRASHED, &[Verdict::Je]].concat())],
        "do-not-run" => Vec::new(),
        _ => bail!("unknown solution `tag` \"{}\"", excerpt(tag)),
    })
}
