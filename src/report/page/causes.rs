//! Groups the submissions of a class by why they failed.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::cause::Cause;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Submission};

/// The submissions that failed in one way.
pub struct SharedCause {
    pub verdict: Verdict,
    pub title: String,
    /// Where each of them is in the class.
    pub members: Vec<usize>,
}

/// Largest first. A submission counts once, for the case that decided its verdict.
pub fn commonest(class: &[Submission]) -> Vec<SharedCause> {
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

/// With the line of a crash, which the message lacks.
pub fn reason(submission: &Submission) -> String {
    match deciding_case(submission).and_then(CaseResult::crash) {
        Some(crash) => format!("{}, at {}:{}", submission.reason(), escaped(&crash.file), crash.line),
        None => submission.reason(),
    }
}

fn deciding_case(submission: &Submission) -> Option<&CaseResult> {
    submission.deciding_case("", submission.verdict).map(|index| &submission.cases[index])
}

/// Crashes are told apart by what the program reported.
fn title(case: &CaseResult) -> &str {
    match (case.crash(), case.cause()) {
        (Some(crash), _) => crash.kind(),
        (None, Cause::Unknown) => super::terms::verdict(case.verdict),
        (None, cause) => cause.title(),
    }
}
