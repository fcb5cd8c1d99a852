//! Says why a case failed, and groups the submissions of a class by that.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::cause::Cause;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::report::cells;
use crate::results::{CaseResult, SubmissionResult};

/// The submissions that failed in one way.
pub struct SharedCause {
    pub verdict: Verdict,
    pub title: String,
    /// The index of each of those submissions in the class.
    pub members: Vec<usize>,
}

/// All causes of failure, the most common first. A submission that is not AC counts once, for the case that decided its
/// verdict.
pub fn commonest(class: &[SubmissionResult]) -> Vec<SharedCause> {
    let mut causes = HashMap::new();
    for (place, submission) in class.iter().enumerate() {
        let (verdict, title) = match deciding_case(submission) {
            Some(case) => (case.verdict, title(case)),
            None if submission.verdict == Verdict::Ac => continue,
            None => (submission.verdict, cells::verdict_name(submission.verdict)),
        };
        let new = || SharedCause { verdict, title: escaped(title), members: Vec::new() };
        causes.entry((verdict as u8, title)).or_insert_with(new).members.push(place);
    }
    let mut causes: Vec<SharedCause> = causes.into_values().collect();
    causes.sort_by_key(|cause| (Reverse(cause.members.len()), cause.members[0]));
    causes
}

/// Why a submission failed, with the file and line if it crashed.
pub fn reason(submission: &SubmissionResult) -> String {
    match deciding_case(submission).and_then(CaseResult::crash).filter(|_| submission.review.is_none()) {
        Some(crash) => format!("{}, at {}:{}", submission.reason(), escaped(&crash.file), crash.line),
        None => submission.reason(),
    }
}

fn deciding_case(submission: &SubmissionResult) -> Option<&CaseResult> {
    submission.deciding_failure().map(|index| &submission.cases[index])
}

/// The heading under which a failure is grouped. A crash is grouped by the kind of error that the program reported.
pub fn title(case: &CaseResult) -> &str {
    match (case.crash(), case.cause()) {
        (Some(crash), _) => crash.kind(),
        _ if case.lacks_program() => case.verdict_name(),
        (None, Cause::Unknown) => cells::verdict_name(case.verdict),
        (None, cause) => cause.title(),
    }
}

/// The verdicts that the entries, their groups or their cases have, each once.
pub fn verdicts(entries: &[SubmissionResult]) -> Vec<Verdict> {
    let of_cases = entries.iter().flat_map(|entry| &entry.cases).map(|case| case.verdict);
    let of_groups = entries.iter().flat_map(|entry| &entry.groups).map(|group| group.verdict);
    let mut verdicts: Vec<Verdict> =
        entries.iter().map(|entry| entry.verdict).chain(of_groups).chain(of_cases).collect();
    verdicts.sort_by_key(|&verdict| verdict as u8);
    verdicts.dedup();
    verdicts
}
