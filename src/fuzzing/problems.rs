//! The files that say what a problem is.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use strum::VariantArray;

use super::stored::show;
use super::{accepted, assert_printable, bundled, folder_of};
use crate::base::cause::Cause;
use crate::base::fault::Fault;
use crate::base::text;
use crate::base::verdict::Verdict;
use crate::play::{self, Placeholder};
use crate::problem::spec::keys::GAME;
use crate::problem::spec::{self, KATTIS_MANIFEST, POLYGON_MANIFEST, Spec};
use crate::problem::{self, Plan};
use crate::results::json;
use crate::results::{CaseResult, Conditions, Document, SubmissionResult};
use crate::scoring::Layout;
use crate::scoring::{Group, Outcome};

/// Scoring more cases would only slow the search.
const MAX_CASES: usize = 200;

/// A `referee.toml`.
pub fn assignments(file: &[u8]) {
    let folder = folder_of(&[(spec::FILE_NAME.into(), file.into())]);
    let Some(spec) = accepted(Spec::open(folder.path())) else { return };
    let Some(parts) = accepted(spec.resolved()) else { return };
    // Loading an interactor would build it, and a path could name any file. The one path that is allowed is that of
    // `referee.toml` itself.
    if parts.iter().any(|part| part.given(&GAME).is_none()) || spec.paths().len() > 1 {
        return;
    }
    let Some(plan) = accepted(Plan::new(spec, 1, |cases| cases)) else { return };
    let written = toml::to_string(&plan.spec).expect("a spec that loads can be written");
    fs::write(folder.path().join(spec::FILE_NAME), &written).expect("the temporary folder is writable");
    let again = Spec::open(folder.path()).and_then(|spec| Plan::new(spec, 1, |cases| cases));
    let again = again.unwrap_or_else(|error| panic!("{written}\ndoes not read back: {error}"));
    assert_eq!((plan.seed, &plan.cases, plan.problem.scoring()), (again.seed, &again.cases, again.problem.scoring()));
    scored(&plan.cases, plan.problem.scoring(), file);
}

/// A `problem.yaml`, and then the package's other files.
pub fn kattis(input: &[u8]) {
    let usual = ["output_validators/run", "graders/run"].map(|name| (name.into(), Vec::new()));
    package(folder_of(&[usual.into(), bundled(input, KATTIS_MANIFEST)].concat()).path(), input);
}

/// A `problem.xml`.
pub fn polygon(file: &[u8]) {
    package_with_tests(POLYGON_MANIFEST, file);
}

/// An `init.yml` of DMOJ.
pub fn dmoj(file: &[u8]) {
    package_with_tests("init.yml", file);
}

fn package_with_tests(manifest: &str, file: &[u8]) {
    let mut files =
        Vec::from(["a.cpp", "t/01", "t/01.a", "t/02", "t/03", "t/04"].map(|name| (name.into(), Vec::new())));
    files.push((manifest.into(), file.into()));
    package(folder_of(&files).path(), file);
}

fn package(root: &Path, input: &[u8]) {
    let Some(contents) = accepted(problem::read_package(root)) else { return };
    let names: Vec<_> = contents.tests.into_iter().map(|test| test.name).collect();
    names.iter().for_each(|name| assert_printable(name));
    assert!(!names.is_empty() && HashSet::<_>::from_iter(&names).len() == names.len(), "{names:?}");
    let Some(result) = scored(&names, contents.groups, input) else { return };
    for submission in accepted(contents.submissions).unwrap_or_default() {
        assert_printable(&submission.name);
        submission.mismatch(&result).inspect(|mismatch| assert_printable(mismatch));
    }
}

/// Scores the cases, of which the input's length picks some to fail. The result must be fit to store and to show.
fn scored(names: &[String], scoring: Group, input: &[u8]) -> Option<SubmissionResult> {
    let result = |(number, name): (usize, &String)| {
        let failed = play::unplayed(name.clone(), Fault::from(Cause::JudgeRejected), Vec::new());
        let passes = input.len() >> (number % 8) & 1 == 1;
        Some(if passes { CaseResult { verdict: Verdict::Ac, score: 1.0, ..failed } } else { failed })
    };
    let results = (names.len() <= MAX_CASES).then(|| names.iter().enumerate().map(result).collect())?;
    let grader = |_: &[String], _: &[Outcome]| Outcome { verdict: Verdict::Ac, score: 1.0 };
    let submission = SubmissionResult::of_cases("a".into(), &Layout::new(&scoring, names), results, &grader);
    assert!(submission.score.is_none_or(f64::is_finite) && submission.cases.len() + submission.skipped == names.len());
    let conditions = Conditions { game: "interactor".into(), seed: "1".into(), scoring, ..Conditions::default() };
    let json = serde_json::to_string(&Document::run(conditions, submission.clone())).expect("a result is plain data");
    show(&json::parse(&json).expect("a result reads back"));
    Some(submission)
}

/// An `.interaction` file.
pub fn samples(file: &[u8]) {
    let Some(sample) = accepted(play::Sample::parse(file)) else { return };
    // A line at the limit of length grows by the space after its mark, and may then be refused.
    if let Some(again) = accepted(play::Sample::parse(sample.to_text().as_bytes())) {
        assert_eq!(again.to_text(), sample.to_text());
    }
}

/// One word of an `--interactor` command. It holds a placeholder exactly if it holds the text of one.
pub fn placeholders(word: &[u8]) {
    let word = text::decode(word);
    let has_known = Placeholder::VARIANTS.iter().any(|known| word.contains(known.written()));
    match Placeholder::is_any_in(OsStr::new(&*word)) {
        Ok(has_any) => assert_eq!(has_any, has_known),
        Err(cause) => assert_eq!(text::escaped(&cause), cause),
    }
}
