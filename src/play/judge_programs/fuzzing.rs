//! Lets a fuzz target reach the readers of what an interactor leaves.

use std::fs;
use std::path::Path;

use super::files::Files;
use super::{CaseScoring, Convention, Input, JudgeOptions, Test, TestSetup};
use crate::play::Judgement;
use crate::play::interactor::Printed;

/// What each convention and each way of scoring makes of an exit status, stderr and these feedback files.
pub fn rulings(status: i32, stderr: &[u8], feedback: &Path, scratch: &Path) -> Vec<Result<Judgement, String>> {
    let test = Test { input: Input::Text(String::new()), answer: None, setup: TestSetup::default() };
    let files = Files::new(&test, scratch).expect("the scratch folder is writable");
    fs::rename(feedback, &files.kattis_arguments()[2]).expect("a folder replaces an empty one");
    // This is called only to see that it does not panic.
    Convention::Testlib.looks_like_crash(stderr);
    let scorings = [None, Some(CaseScoring::Open(None)), Some(CaseScoring::UpTo(5.0)), Some(CaseScoring::Percent(5.0))];
    let mut rulings = Vec::new();
    let printed = Printed { stdout: stderr.into(), stderr: stderr.into(), stderr_cut: None };
    for options in <Convention as strum::VariantArray>::VARIANTS.iter().copied().map(JudgeOptions::new) {
        rulings.push(Err(options.failure_message(&printed, &files)));
        rulings.extend(scorings.map(|scoring| options.judgement(status, &printed, &files, scoring)));
    }
    rulings
}
