//! The full names of the verdicts, for the page's legend.

use crate::base::verdict::Verdict;
use crate::results::SubmissionResult;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "accepted",
        Verdict::Pa => "partly accepted",
        Verdict::Wa => "wrong answer",
        Verdict::Pe => "protocol error",
        Verdict::Tle => "time limit exceeded",
        Verdict::Ile => "idleness limit exceeded",
        Verdict::Mle => "memory limit exceeded",
        Verdict::Ole => "output limit exceeded",
        Verdict::Rte => "run-time error",
        Verdict::Ce => "compile error",
        Verdict::Je => "judge error, not the contestant's fault",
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
