//! Groups the submissions of a class by why they failed.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::cause::Cause;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, SubmissionResult};

/// The submissions that failed in one way.
pub struct SharedCause {
    pub verdict: Verdict,
    pub title: String,
    /// The index of each of those submissions in the class.
    pub members: Vec<usize>,
}

/// The causes of failure, the most common first. A submission counts once, for the case that decided its verdict.
pub fn commonest(class: &[SubmissionResult]) -> Vec<SharedCause> {
    let mut causes = HashMap::new();
    for (place, submission) in class.iter().enumerate() {
        let Some(case) = deciding_case(submission).filter(|case| case.verdict != Verdict::Ac) else { continue };
        let (verdict, title) = (case.verdict, title(case));
        let new = || SharedCause { verdict, title: escaped(title), members: Vec::new() };
        causes.entry((verdict as u8, title)).or_insert_with(new).members.push(place);
    }
    let mut causes: Vec<SharedCause> = causes.into_values().collect();
    causes.sort_by_key(|cause| (Reverse(cause.members.len()), cause.members[0]));
    causes
}

/// Why a submission failed, with the file and line if it crashed.
pub fn reason(submission: &SubmissionResult) -> String {
    match deciding_case(submission).and_then(CaseResult::crash) {
        Some(crash) => format!("{}, at {}:{}", submission.reason(), escaped(&crash.file), crash.line),
        None => submission.reason(),
    }
}

fn deciding_case(submission: &SubmissionResult) -> Option<&CaseResult> {
    submission.deciding_case("", submission.verdict).map(|index| &submission.cases[index])
}

/// The heading under which a failure is grouped. A crash is grouped by the kind of error that the program reported.
fn title(case: &CaseResult) -> &str {
    match (case.crash(), case.cause()) {
        (Some(crash), _) => crash.kind(),
        (None, Cause::Unknown) => super::terms::verdict(case.verdict),
        (None, cause) => cause.title(),
    }
}
