//! What `verify` prints: how each of a package's submissions did in each group, and whether that agrees with its label.

use std::io::{self, Write};
use std::time::Duration;

use super::cells::{self, verdict_style};
use super::summary;
use super::table::{self, Cell};
use crate::base::text::{counted, escaped};
use crate::base::verdict::Verdict;
use crate::results::{Document, SubmissionResult};
use crate::scoring::GroupResult;

pub struct Verified<'a> {
    pub result: &'a SubmissionResult,
    /// The result that the package expects, such as `accepted`.
    pub expected: &'a str,
    /// How the result differs from what was expected, if it does.
    pub mismatch: Option<String>,
}

#[derive(Clone, Copy)]
pub struct TimeLimit {
    pub limit: Duration,
    /// The factor by which the time of the slowest accepted case was multiplied, if the limit was derived in that way.
    pub multiplier: Option<f64>,
}

pub fn write(all: &[Verified], time_limit: TimeLimit, output: &mut dyn Write) -> io::Result<()> {
    let groups = summary::groups(all.iter().map(|one| one.result));
    let heading = |group: &GroupResult| escaped(group.name.strip_prefix("secret/").unwrap_or(&group.name));
    let groups: Vec<_> = groups.into_iter().map(|group| (&group.name, heading(group))).collect();
    // These names are often wider than `table` aligns, so they are padded here.
    let width = all.iter().map(|one| one.result.name.chars().count()).max().unwrap_or_default();
    let first_heading = format!("{:width$}", "submission");
    let row = |Verified { result, mismatch, .. }: &Verified| {
        let mut row = vec![
            (first_heading.as_str(), Cell::left(format!("{:width$}", result.shown_name()))),
            ("verdict", Cell::left(result.verdict).styled(verdict_style(result.verdict))),
            ("score", Cell::right(result.mark().map(cells::short_score).unwrap_or_default())),
        ];
        row.extend(groups.iter().map(|(name, heading)| (heading.as_str(), group_cell(result, name))));
        let label = match mismatch {
            None => Cell::left("ok"),
            Some(_) => Cell::left("MISMATCH").styled(verdict_style(Verdict::Wa)),
        };
        row.extend(time_cells(result).into_iter().chain([("label", label)]));
        row
    };
    table::write(all.iter().map(row).collect(), output)?;

    let mismatches: Vec<_> = all.iter().filter_map(|one| Some((one.result, one.mismatch.as_ref()?))).collect();
    if !mismatches.is_empty() {
        writeln!(output)?;
    }
    for (result, mismatch) in &mismatches {
        writeln!(output, "{}: {}", result.shown_name(), escaped(mismatch))?;
    }
    let TimeLimit { limit, multiplier } = time_limit;
    let origin = multiplier.map(|times| format!(", derived as {times} x the slowest accepted case, rounded up"));
    let (matching, count) = (all.len() - mismatches.len(), counted(all.len(), "submission"));
    writeln!(output, "\n{matching} of {count} as labelled  (time limit {limit:?}{})", origin.unwrap_or_default())
}

/// The score of a group that was accepted, or else its verdict.
fn group_cell(result: &SubmissionResult, name: &str) -> Cell {
    match result.groups.iter().find(|group| group.name == name && result.cases_of(group).next().is_some()) {
        None => Cell::right("-"),
        Some(group) if group.verdict.is_scored() => {
            Cell::right(cells::short_score(group.score)).styled(verdict_style(group.verdict))
        }
        Some(group) => Cell::right(group.verdict).styled(verdict_style(group.verdict)),
    }
}

/// The time of the slowest case and its share of the limit. Both are empty unless the submission was accepted.
fn time_cells(result: &SubmissionResult) -> [(&'static str, Cell); 2] {
    let accepted = result.cases.iter().filter(|case| case.verdict.is_scored() && result.verdict.is_scored());
    let slowest = accepted.max_by(|one, other| one.cpu_ms.total_cmp(&other.cpu_ms));
    let time = slowest.map(|case| cells::time(case.cpu_ms));
    let share = slowest.map(|case| format!("{:.0}%", 100.0 * case.cpu_ms / case.limits.cpu_ms.max(1) as f64));
    [("slowest", Cell::right(time.unwrap_or_default())), ("of limit", Cell::right(share.unwrap_or_default()))]
}

/// Writes the JSON of a class, and adds to each submission what was expected of it.
pub fn write_json(class: &Document, all: &[Verified], time_limit: TimeLimit, output: &mut dyn Write) -> io::Result<()> {
    let mut document = serde_json::to_value(class)?;
    document["time_limit_ms"] = (time_limit.limit.as_millis() as u64).into();
    for submission in document["submissions"].as_array_mut().into_iter().flatten() {
        let Some(one) = all.iter().find(|one| submission["name"] == one.result.name) else { continue };
        submission["expected"] = one.expected.into();
        submission["matches"] = one.mismatch.is_none().into();
        if let Some(mismatch) = &one.mismatch {
            submission["mismatch"] = mismatch.as_str().into();
        }
    }
    super::write_json(&document, output)
}
