//! What the page's abbreviations and column headings mean.

use crate::results::Submission;
use crate::verdict::Verdict;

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

pub fn figure(name: &str) -> Option<&'static str> {
    Some(match name {
        "words" => "size of the dictionary",
        "total" => "guesses in all rounds, with a penalty for each word not found",
        "par" => "guesses that the textbook strategy needs, which scores 100",
        "available" => "points of perfect play",
        "misses" => "rejected guesses",
        _ => return None,
    })
}

/// The verdicts that the entries or their cases have, each once.
pub fn verdicts(entries: &[Submission]) -> Vec<Verdict> {
    let of_cases = entries.iter().flat_map(|entry| &entry.cases).map(|case| case.verdict);
    let mut verdicts: Vec<Verdict> = entries.iter().map(|entry| entry.verdict).chain(of_cases).collect();
    verdicts.sort_by_key(|&verdict| verdict as u8);
    verdicts.dedup();
    verdicts
}
