//! JUnit XML: a suite for each contestant, a test for each case.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::summary::deal;
use super::{cells, explanation};
use crate::base::error::{OrMachine, Result};
use crate::base::text::{counted, escaped};
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Document, SubmissionResult};

pub fn render(document: &Document) -> Result<String> {
    let mut report = Report::new(format!("referee: {}", deal(document)));
    let (held, marked): (Vec<_>, Vec<_>) = document.submissions.iter().partition(|each| each.review.is_some());
    report.add_test_suites(held.into_iter().chain(marked).map(|each| suite(each, document)));
    report.to_string().or_machine("cannot make the XML")
}

fn suite(submission: &SubmissionResult, document: &Document) -> TestSuite {
    let scoring = &document.conditions.scoring;
    let mut tests: Vec<TestCase> =
        review(submission).into_iter().chain(submission.cases.iter().map(|case| test(case, document))).collect();
    if submission.unplayed > 0 {
        tests.push(TestCase::new(
            format!("{} not played", counted(submission.unplayed, "case")),
            TestCaseStatus::skipped(),
        ));
    }
    let mut suite = TestSuite::new(submission.shown_name());
    suite.add_property(("verdict", submission.verdict.to_string().as_str()));
    suite.add_property(("score", cells::plain_mark(submission.mark()).as_str()));
    let late = submission.upload.late.map(|late| late.to_string());
    let SubmissionResult { upload, entry, language, .. } = submission;
    for (name, value) in [("id", &upload.id), ("late", &late), ("entry", entry), ("language", language)] {
        suite.add_properties(value.as_ref().map(|value| (name.to_owned(), escaped(value))));
    }
    if let Some(most) = submission.max_score {
        suite.add_property(("max_score", cells::number(most).as_str()));
    }
    for part in &submission.groups {
        let most = part.maximum().map(|most| format!(" of {}", cells::number(most))).unwrap_or_default();
        let points = cells::plain_mark(submission.mark_of(part, scoring)) + &most;
        suite.add_property((format!("part {}", escaped(&part.name)).as_str(), points.trim_start()));
    }
    for mut test in tests {
        // GitLab keeps only one of the tests that share a class name and a name.
        test.set_classname(submission.shown_name());
        suite.add_test_case(test);
    }
    suite
}

/// An extra test for a submission that is held for review. It is an error, so that the submission does not seem to have
/// passed.
fn review(submission: &SubmissionResult) -> Option<TestCase> {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(escaped(submission.review.as_ref()?)).set_description(submission.lines_to_paste().join("\n"));
    Some(TestCase::new(super::review::HEADING, status))
}

fn test(case: &CaseResult, document: &Document) -> TestCase {
    let mut status = match case.verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(case.verdict.to_string());
    status.set_message(escaped(&case.message)).set_description(explanation::plain(case));
    let mut test = TestCase::new(format!("case {}", escaped(&case.name)), status);
    if !document.conceals(case) {
        test.set_time(Duration::try_from_secs_f64(case.wall_ms / 1000.0).unwrap_or_default());
    }
    test.add_property(("score", cells::plain_mark(cells::case_mark(case, &document.conditions.scoring)).as_str()));
    test
}
