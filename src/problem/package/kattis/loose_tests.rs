//! The tests of a folder that has a Kattis validator, but neither a manifest nor `data/secret`.

use std::path::Path;

use crate::base::error::{Context, Result};
use crate::play::{CaseScoring, TestSetup};
use crate::problem::package::PackageTest;
use crate::problem::test_folder::{self, TestFiles};
use crate::scoring::{Aggregation, Group, ScoreRule};

/// They are in `data/` or `tests/`, or else in the folder itself and its `sample/` and `secret/`.
pub fn read(root: &Path) -> Result<(Vec<PackageTest>, Group)> {
    let in_own_folder = ["data", "tests"].iter().find_map(|folder| test_folder::read(&root.join(folder)).ok());
    let at_top = || {
        let mut found = test_folder::read(root).ok()?;
        found.retain(|test| test.name.split_once('/').is_none_or(|(top, _)| matches!(top, "sample" | "secret")));
        Some(found)
    };
    let found =
        in_own_folder.or_else(at_top).context("it has a validator, but no tests; put *.in files into data/secret")?;
    let test = |TestFiles { name, input, answer }| PackageTest {
        is_public: Group::is_within(&name, "sample"),
        setup: TestSetup { scoring: CaseScoring::Fixed(CaseScoring::FULL), ..TestSetup::default() },
        name,
        input,
        answer,
    };
    let whole = Aggregation::new(ScoreRule::AllOrNothing, Some(CaseScoring::FULL));
    Ok((found.into_iter().map(test).collect(), whole.of(String::new(), Vec::new())))
}
