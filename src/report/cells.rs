//! Formats scores, times and sizes for tables, so that every report writes them alike.

use anstyle::{AnsiColor, Style};
use serde_json::Value;

use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::CaseResult;
use crate::scoring::Group;

/// The names of the figures that any of the cases has, in the game's order.
pub fn figure_names(cases: &[CaseResult]) -> Vec<&str> {
    let mut names = Vec::new();
    for name in cases.iter().flat_map(|case| case.figures.keys()) {
        if !names.contains(&name.as_str()) {
            names.push(name.as_str());
        }
    }
    names
}

/// Formats one of a case's figures. It is empty for a failed case, whose figures count the interrupted round as given
/// up.
pub fn figure(case: &CaseResult, name: &str) -> String {
    match case.figures.get(name).filter(|_| case.verdict.is_scored()) {
        Some(Value::Number(number)) if number.is_f64() => format!("{:.2}", number.as_f64().unwrap_or_default()),
        Some(Value::Number(number)) => number.to_string(),
        Some(Value::String(text)) => escaped(text),
        _ => String::new(),
    }
}

/// Formats a score for people. From a million on, its digits are grouped, and a whole number has no decimals.
pub fn score(score: f64) -> String {
    let plain = format!("{score:.2}");
    let Some((whole, decimals)) = plain.split_once('.').filter(|_| score.abs() >= 1e6) else { return plain };
    let mut grouped = whole.to_owned();
    let first_digit = usize::from(score < 0.0);
    (first_digit + 1..=whole.len() - 3).rev().step_by(3).for_each(|position| grouped.insert(position, ','));
    if decimals == "00" { grouped } else { format!("{grouped}.{decimals}") }
}

/// Formats a difference of scores, always with its sign.
pub fn difference(difference: f64) -> String {
    format!("{}{}", if difference.is_sign_negative() { "" } else { "+" }, score(difference))
}

/// Formats a mark for other programs, whatever its size. It is empty if there is none.
pub fn plain_mark(mark: Option<f64>) -> String {
    mark.map(|mark| format!("{mark:.2}")).unwrap_or_default()
}

/// Formats a score with at most two decimals.
pub fn short_score(score: f64) -> String {
    number((score * 100.0).round() / 100.0)
}

/// Formats a mark. It is empty if there is none.
pub fn mark(mark: Option<f64>) -> String {
    mark.map(score).unwrap_or_default()
}

/// A case's score. There is none if the referee failed, or if the case failed where lower is better, since 0 would look
/// like the best score.
pub fn case_mark(case: &CaseResult, scoring: &Group) -> Option<f64> {
    case.mark().filter(|_| case.verdict.is_scored() || !scoring.group_of(&case.name).minimize)
}

pub fn case_score(case: &CaseResult, scoring: &Group) -> String {
    mark(case_mark(case, scoring))
}

/// Formats what a case adds to the mean of its part.
pub fn counted_score(case: &CaseResult, scoring: &Group) -> String {
    mark(case_mark(case, scoring).map(|_| case.outcome_in(scoring).score))
}

/// Formats a number with at most six decimals, and no trailing zeros.
pub fn number(number: f64) -> String {
    ((number * 1e6).round() / 1e6).to_string()
}

pub fn time(milliseconds: f64) -> String {
    if milliseconds < 999.5 { format!("{milliseconds:.0} ms") } else { format!("{:.2} s", milliseconds / 1000.0) }
}

pub fn memory(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

pub fn verdict_name(verdict: Verdict) -> &'static str {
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

pub fn verdict_style(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Ac => AnsiColor::Green,
        Verdict::Pa => AnsiColor::Yellow,
        Verdict::Je => AnsiColor::Magenta,
        _ => AnsiColor::Red,
    };
    colour.on_default().bold()
}
