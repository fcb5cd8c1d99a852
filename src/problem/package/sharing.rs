//! Finds the tests that several groups share, as links or as copies.

use std::collections::HashMap;

use serde_json::json;

use super::PackageTest;
use crate::base::error::Result;
use crate::build::{file_digest, fingerprint};
use crate::process::check_interrupt;

/// For each test, returns the position of the first test with the same files and arguments, whose result it may reuse.
///
/// Equal tests within one folder are all played: a setter repeats a test to catch a solver that depends on luck.
pub fn test_ids(tests: &[PackageTest]) -> Result<Vec<usize>> {
    // Only files of equal size are read.
    let size = |test: &PackageTest| test.input.metadata().map(|found| found.len()).ok();
    let mut sizes = HashMap::<_, usize>::new();
    tests.iter().for_each(|test| *sizes.entry(size(test)).or_default() += 1);

    let (mut repeats, mut seen, mut test_ids) = (HashMap::<_, usize>::new(), HashMap::new(), Vec::new());
    for (position, test) in tests.iter().enumerate() {
        check_interrupt()?;
        if sizes[&size(test)] == 1 {
            test_ids.push(position);
            continue;
        }
        let (identity, folder) = (identity(test)?, test.name.rsplit_once('/').map(|(folder, _)| folder));
        // The second copy of a test in one folder shares its id with the second copy in another folder, and so on.
        let repeat = repeats.entry((identity.clone(), folder)).or_default();
        *repeat += 1;
        test_ids.push(*seen.entry((identity, *repeat)).or_insert(position));
    }
    Ok(test_ids)
}

/// A text that is equal for two tests if the judges and the contestant are given the same in both.
fn identity(PackageTest { input, answer, setup, .. }: &PackageTest) -> Result<String> {
    let (input, answer) = (file_digest(input)?, answer.as_deref().map(file_digest).transpose()?);
    let files = setup.files.as_deref().map(fingerprint).transpose()?;
    let arguments = [&setup.interactor_arguments, &setup.checker_arguments, &setup.contestant_arguments];
    Ok(json!([input, answer, files, arguments]).to_string())
}
