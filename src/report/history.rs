//! What `history` prints, and what `--watch` says has changed.

use std::collections::HashMap;
use std::io::{self, Write};

use super::cells::{self, verdict_style};
use super::table::{self, Cell};
use crate::base::text::{counted, escaped};
use crate::base::verdict::Verdict;
use crate::results::comparison::{self, Basis};
use crate::results::history::{BestCase, Standing};
use crate::results::{CaseResult, Document};

const MAX_LISTED_CASES: usize = 10;

/// Writes the table of runs, and the cases in which the latest is behind the best. `runs` must not be empty.
pub fn write(runs: &[Standing], output: &mut dyn Write) -> io::Result<()> {
    let has_series = runs.iter().any(|run| run.series > 1);
    let row = |run: &Standing| {
        let at_best = run.cases.iter().filter(|case| case.share == 1.0).count();
        vec![
            ("run", Cell::right(run.number)),
            ("time (UTC)", Cell::left(escaped(run.time.replace('T', " ").trim_end_matches('Z')))),
            ("series", Cell::right(if has_series { run.series.to_string() } else { String::new() })),
            ("verdict", Cell::left(run.verdict).styled(verdict_style(run.verdict))),
            ("score", Cell::right(cells::mark(run.score))),
            ("of best", Cell::right(format!("{:.1}%", run.percent_of_best))),
            ("best in", Cell::right(format!("{at_best}/{}", run.cases.len()))),
            ("command", Cell::left(escaped(run.command))),
            ("version", Cell::left(run.version.as_deref().unwrap_or_default())),
            ("note", Cell::left(escaped(run.note.unwrap_or_default()))),
        ]
    };
    table::write(runs.iter().map(row).collect(), output)?;
    if has_series {
        writeln!(output, "\nA series has the same settings, and its own best for each case.")?;
    }
    runs.last().map_or(Ok(()), |last| write_behind(last, output))
}

fn write_behind(run: &Standing, output: &mut dyn Write) -> io::Result<()> {
    let mut behind: Vec<&BestCase> = run.cases.iter().filter(|case| case.best.is_some() && case.share < 1.0).collect();
    if behind.is_empty() {
        return writeln!(output, "\nNo run has done better than run {} in any of its cases.", run.number);
    }
    behind.sort_by(|a, b| a.share.total_cmp(&b.share));
    writeln!(output, "\nRun {} is behind the best in {}:", run.number, counted(behind.len(), "case"))?;
    let row = |case: &&BestCase| {
        let score = (case.verdict.is_scored() || !case.is_lower_better).then_some(case.score);
        vec![
            ("case", Cell::left(escaped(case.name))),
            ("score", Cell::right(outcome(case.verdict, score))),
            ("best", Cell::right(cells::mark(case.best))),
            ("in run", Cell::right(case.best_run.unwrap_or_default())),
        ]
    };
    write_some(behind.iter().map(row).collect(), output)
}

/// Writes the cases whose verdict or score changed between two runs. Neither document may be a class.
pub fn write_changes(before: &Document, now: &Document, output: &mut dyn Write) -> io::Result<()> {
    if let Some(mismatch) = before.conditions.mismatch(&now.conditions) {
        return writeln!(output, "\nThe last run cannot be compared with this one: {mismatch}.");
    }
    let scoring = &now.conditions.scoring;
    let basis = comparison::compare(&now.conditions, &now.submissions[0], &before.submissions[0]).basis;
    let (before, now) = (&before.submissions[0], &now.submissions[0]);
    let earlier: HashMap<&str, &CaseResult> = before.cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let pairs = now.cases.iter().filter_map(|case| Some((*earlier.get(case.name.as_str())?, case)));
    let mut changed: Vec<_> = pairs.filter(|(old, new)| (old.verdict, old.score) != (new.verdict, new.score)).collect();
    if changed.is_empty() {
        return writeln!(output, "\nSince the last run, no case has changed.");
    }
    let [old, new] = [before, now].map(|run| outcome(run.verdict, run.score));
    let change = before
        .score
        .zip(now.score)
        .map(|(old, new)| format!(" ({})", cells::difference(new - old)))
        .unwrap_or_default();
    writeln!(output, "\nSince the last run, {} changed: {old} -> {new}{change}", counted(changed.len(), "case"))?;
    if matches!(basis, Basis::Chance | Basis::TooFew) && before.failures() == now.failures() {
        writeln!(output, "That is within noise: on other cases it could go the other way.")?;
    }
    changed.sort_by(|a, b| (b.1.score - b.0.score).abs().total_cmp(&(a.1.score - a.0.score).abs()));
    let row = |(old, new): &(&CaseResult, &CaseResult)| {
        let [old_score, new_score] = [old, new].map(|case| cells::case_mark(case, scoring));
        let change = old_score.zip(new_score).map(|(old, new)| cells::difference(new - old));
        vec![
            ("case", Cell::left(escaped(&new.name))),
            ("before", Cell::right(outcome(old.verdict, old_score))),
            ("now", Cell::right(outcome(new.verdict, new_score))),
            ("change", Cell::right(change.unwrap_or_default())),
        ]
    };
    write_some(changed.iter().map(row).collect(), output)
}

fn outcome(verdict: Verdict, score: Option<f64>) -> String {
    score.map_or(verdict.to_string(), |score| format!("{verdict} {}", cells::score(score)))
}

fn write_some(mut rows: Vec<Vec<(&str, Cell)>>, output: &mut dyn Write) -> io::Result<()> {
    let unlisted = rows.len().saturating_sub(MAX_LISTED_CASES);
    rows.truncate(MAX_LISTED_CASES);
    table::write(rows, output)?;
    if unlisted > 0 { writeln!(output, "and {}", counted(unlisted, "more case")) } else { Ok(()) }
}
