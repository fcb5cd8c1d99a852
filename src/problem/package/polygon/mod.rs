//! Reads a package of Polygon, the system in which problems for Codeforces are made.

mod groups;
mod xml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use xml::{Asset, Manifest};

use super::label::{ACCEPTED, CRASHED, Demand, ExampleSubmission, TOO_SLOW, WRONG};
use super::{Contents, PackageLimits, file_name};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{escaped, excerpt};
use crate::base::verdict::Verdict::{self, Mle, Ole, Pa, Pe, Wa};
use crate::build::IncludedFiles;
use crate::play::Convention;
pub use crate::problem::spec::POLYGON_MANIFEST as MANIFEST;

pub fn read(root: &Path) -> Result<Contents> {
    let manifest = Manifest::read(root)?;
    contents(root, &manifest).context(MANIFEST)
}

fn contents(root: &Path, Manifest { judging, files, assets }: &Manifest) -> Result<Contents> {
    let interactor = assets.interactor.as_ref();
    let interactor = interactor.context("there is no `<interactor>`, and only interactive problems can be judged")?;
    ensure!(assets.scorer.is_none(), "`<scorer>` is not supported");
    ensure!(["", "stdin"].contains(&&*judging.input_file), "`input-file` is not supported");
    ensure!(["", "stdout"].contains(&&*judging.output_file), "`output-file` is not supported");
    let has_graders = files.resources.items.iter().any(|file| file.for_types.is_some());
    ensure!(!has_graders, "`for-types`: resources that are built with a solution are not supported");
    ensure!(judging.run_count.is_none_or(|count| count == 1), "`run-count`: running a solution twice is not supported");
    let testset = judging.testsets.iter().find(|testset| testset.name == "tests");
    let testset = testset.context("there is no `<testset name=\"tests\">`")?;
    let (tests, groups) = groups::read(root, testset, judging.points_are_percent)?;
    Ok(Contents {
        convention: Convention::Testlib,
        interactor: source(root, interactor)?,
        checker: assets.checker.as_ref().map(|checker| source(root, checker)).transpose()?,
        grader: None,
        limits: PackageLimits {
            time: Some(Duration::from_millis(testset.time_limit.get().into())),
            memory_kib: Some(testset.memory_limit.get().div_ceil(1024)),
            ..PackageLimits::default()
        },
        tests,
        incomplete: None,
        groups,
        included: IncludedFiles { examples: Some(root.into()), ..IncludedFiles::default() },
        submissions: submissions(root, &assets.solutions.items),
    })
}

fn source(root: &Path, asset: &Asset) -> Result<PathBuf> {
    let path = root.join(&asset.source.path);
    ensure!(path.is_file(), "the package lacks {}", excerpt(&asset.source.path));
    Ok(path)
}

fn submissions(root: &Path, solutions: &[Asset]) -> Result<Vec<ExampleSubmission>> {
    let labelled = |solution: &Asset| -> Result<ExampleSubmission> {
        let path = source(root, solution)?;
        Ok(ExampleSubmission {
            name: escaped(format!("{}/{}", solution.tag, file_name(&path))),
            label: escaped(&solution.tag),
            checks: demands(&solution.tag)?.into_iter().map(Into::into).collect(),
            entry: None,
            sets_time_limit: matches!(&*solution.tag, "main" | "accepted"),
            path,
        })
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
