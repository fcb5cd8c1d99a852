//! JUnit XML: a suite for each contestant, a test for each case.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::entry::{Entry, deal, entries};
use super::{cells, explanation};
use crate::error::{OrMachine, Result};
use crate::results::{CaseResult, Document};
use crate::text::{counted, escaped};
use crate::verdict::Verdict;

pub fn render(document: &Document) -> Result<String> {
    let mut report = Report::new(format!("referee: {}", deal(document)));
    report.add_test_suites(entries(document).iter().map(suite));
    report.to_string().or_machine("cannot make the XML")
}

fn suite(entry: &Entry) -> TestSuite {
    let mut tests: Vec<TestCase> = entry.cases.iter().map(test).collect();
    if entry.unplayed > 0 {
        tests.push(TestCase::new(format!("{} not played", counted(entry.unplayed, "case")), TestCaseStatus::skipped()));
    }
    let mut suite = TestSuite::new(&entry.name);
    suite.add_property(("verdict", entry.verdict.to_string().as_str()));
    suite.add_property(("score", cells::score(entry.score).as_str()));
    for mut test in tests {
        // GitLab keeps only one of the tests that share a class name and a name.
        test.set_classname(&entry.name);
        suite.add_test_case(test);
    }
    suite
}

fn test(case: &CaseResult) -> TestCase {
    let mut status = match case.verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(case.verdict.to_string());
    status.set_message(escaped(&case.message)).set_description(explanation::plain(case));
    let mut test = TestCase::new(format!("case {}", escaped(&case.name)), status);
    test.set_time(Duration::try_from_secs_f64(case.wall_ms / 1000.0).unwrap_or_default());
    test.add_property(("score", cells::score(case.score).as_str()));
    test
}
