//! Groups the submissions of a class by why they failed.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Crash, Submission};

const MAX_CAUSES: usize = 8;

pub struct Cause<'a> {
    pub verdict: Verdict,
    pub members: Vec<Member<'a>>,
}

pub struct Member<'a> {
    /// Where the submission is among the entries.
    pub place: usize,
    case: &'a CaseResult,
}

impl Cause<'_> {
    /// What happened to all of the members, or else to the first.
    pub fn title(&self) -> String {
        let first = what_happened(self.members[0].case);
        let is_shared = self.members.iter().all(|member| what_happened(member.case) == first);
        escaped(if is_shared { first.to_owned() } else { format!("such as: {first}") })
    }
}

/// Largest first. A submission counts once, for the case that decided its verdict.
pub fn commonest(entries: &[Submission]) -> Vec<Cause<'_>> {
    let mut causes = HashMap::new();
    for (place, entry) in entries.iter().enumerate() {
        let Some(case) = deciding_case(entry).filter(|case| case.verdict != Verdict::Ac) else { continue };
        let key = (case.verdict as u8, without_particulars(symptom(case)));
        let cause = causes.entry(key).or_insert_with(|| Cause { verdict: case.verdict, members: Vec::new() });
        cause.members.push(Member { place, case });
    }
    let mut causes: Vec<Cause> = causes.into_values().collect();
    causes.sort_by_key(|cause| (Reverse(cause.members.len()), cause.members[0].place));
    causes.truncate(MAX_CAUSES);
    causes
}

/// With the line of a crash, which the message lacks.
pub fn reason(entry: &Submission) -> String {
    match deciding_case(entry).and_then(crash) {
        Some(crash) => format!("{}, at {}:{}", entry.reason(), escaped(&crash.file), crash.line),
        None => entry.reason(),
    }
}

fn deciding_case(entry: &Submission) -> Option<&CaseResult> {
    entry.deciding_case("", entry.verdict).map(|index| &entry.cases[index])
}

fn crash(case: &CaseResult) -> Option<&Crash> {
    case.explanation.as_ref()?.crash.as_ref().filter(|_| case.verdict == Verdict::Rte)
}

/// The cause of a crash, or else the message without the position before it.
fn what_happened(case: &CaseResult) -> &str {
    if let Some(crash) = crash(case) {
        return &crash.cause;
    }
    match case.message.split_once(": ") {
        Some((position, rest)) if position.starts_with("round ") || position.starts_with("after FINISH") => rest,
        _ => &case.message,
    }
}

/// The text that tells causes apart. The message of a PA only counts what was missed; its hint names the likely bug.
/// No two compile errors read alike, so they are one cause.
fn symptom(case: &CaseResult) -> &str {
    match &case.explanation {
        Some(explanation) if case.verdict == Verdict::Pa => &explanation.hint,
        _ if case.verdict == Verdict::Ce => "",
        _ => what_happened(case),
    }
}

/// Leaves out quotations and numbers.
fn without_particulars(text: &str) -> String {
    text.split(['"', '\'']).step_by(2).flat_map(str::chars).filter(|letter| letter.is_alphabetic()).collect()
}
