//! The report for a terminal.

use std::io::{self, Write};
use std::path::Path;

use super::cells::{self, verdict_style};
use super::explanation::{Full, Headline};
use super::summary::{self, class_summary, deal, sandbox};
use super::table::{self, Cell};
use super::{parts, review};
use crate::base::text::{clipped, counted, escaped, excerpt, listed};
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Document, Kind, SubmissionResult};
use crate::scoring::{Group, GroupResult};

/// After this many cases have been explained in full, another is explained only if its verdict is new.
const MAX_EXPLAINED: usize = 4;
/// The most cases that get a line each after those that are explained.
const MAX_HEADLINES: usize = 5;
/// The most characters of a reason in a table.
const REASON_WIDTH: usize = 120;

pub fn write(document: &Document, output: &mut dyn Write) -> io::Result<()> {
    match document.kind {
        Kind::Run => write_run(document, output),
        Kind::Class => write_class(document, output),
    }
}

fn verdict_cell(verdict: Verdict) -> Cell {
    Cell::left(verdict).styled(verdict_style(verdict))
}

fn write_run(document: &Document, output: &mut dyn Write) -> io::Result<()> {
    let (run, deal) = (&document.submissions[0], deal(document));
    let scoring = &document.conditions.scoring;
    let is_by_round = run.has_scores_by_round(scoring);
    let figures: Vec<_> = cells::figure_names(&run.cases).into_iter().map(|name| (name, escaped(name))).collect();
    let row = |case: &CaseResult| {
        let rounds = if case.rounds.is_empty() { String::new() } else { case.rounds.len().to_string() };
        let is_measured = case.verdict != Verdict::Ce && !document.conceals(case);
        let if_measured = |text: String| Cell::right(if is_measured { text } else { String::new() });
        let remark = if case.verdict == Verdict::Ac { excerpt(&case.message) } else { String::new() };
        let mut row = vec![
            ("case", Cell::left(escaped(&case.name))),
            ("verdict", verdict_cell(case.verdict)),
            ("rounds", Cell::right(rounds)),
        ];
        row.extend(figures.iter().map(|(name, heading)| (heading.as_str(), Cell::right(cells::figure(case, name)))));
        row.extend([
            ("score", Cell::right(cells::case_score(case, scoring))),
            (
                parts::COUNTS_FOR,
                Cell::right(if is_by_round { cells::counted_score(case, scoring) } else { String::new() }),
            ),
            ("time", if_measured(cells::time(case.cpu_ms))),
            ("memory", if_measured(cells::memory(case.memory_kib))),
            ("message", Cell::left(remark)),
        ]);
        row
    };
    table::write(run.cases.iter().map(row).collect(), output)?;
    if is_by_round {
        writeln!(output, "\n{}: {}", parts::COUNTS_FOR, parts::COUNTS_FOR_MEANING)?;
    }
    write_failures(run.cases.iter().filter(|case| case.verdict != Verdict::Ac), output)?;
    write_parts(run, scoring, output)?;
    if let Some(entry) = run.entry.as_ref().filter(|_| has_chosen_entry(run, false)) {
        writeln!(output, "\nThe program is {}.", escaped(entry))?;
    }
    let review = run.review.as_ref().map(|reason| format!("{}: {}", review::HEADING, escaped(reason)));
    let remarks = Vec::from_iter(review.into_iter().chain(run.remarks(scoring)));
    if !remarks.is_empty() {
        writeln!(output, "\n{}", remarks.join("\n"))?;
    }
    let style = verdict_style(run.verdict);
    let cases = run.case_summary_with_hidden(scoring);
    writeln!(output, "\n{style}{}{style:#}  {}  ({deal}; {cases})", run.verdict, run.shown_mark())
}

/// Whether the report should name the file that was run. That is needless if the user gave exactly that file, or a
/// command.
fn has_chosen_entry(submission: &SubmissionResult, is_in_class: bool) -> bool {
    let is_named = |file: &Path| file == &submission.name || file.with_extension("") == submission.name;
    let is_source = submission.language.as_deref() != Some("executable");
    (is_source || is_in_class) && submission.entry.as_ref().is_some_and(|entry| !is_named(Path::new(entry)))
}

fn write_parts(run: &SubmissionResult, scoring: &Group, output: &mut dyn Write) -> io::Result<()> {
    if run.groups.is_empty() {
        return Ok(());
    }
    let decimals = run.decimals_of_parts();
    let points = |points| if decimals > 2 { format!("{points:.decimals$}") } else { cells::score(points) };
    let row = |group: &GroupResult| {
        // A part that has lost no points needs no explanation, and the failures of an assignment are listed above.
        let reason = match scoring.is_package() {
            true => run.failure_in(group, scoring),
            false if group.score < group.max_score => run.points_rule(group, scoring),
            false => String::new(),
        };
        vec![
            ("part", Cell::left(escaped(&group.name))),
            ("verdict", if run.has_skipped(group) { Cell::left(parts::SKIPPED) } else { verdict_cell(group.verdict) }),
            ("points", Cell::right(run.mark_of(group, scoring).map(points).unwrap_or_default())),
            ("of", Cell::right(group.maximum().map(cells::number).unwrap_or_default())),
            ("reason", Cell::left(clipped(reason.as_bytes(), REASON_WIDTH))),
        ]
    };
    writeln!(output)?;
    table::write(run.groups.iter().map(row).collect(), output)
}

/// Explains the first case of each kind of failure, and gives the others a line at most.
pub fn write_failures<'a>(cases: impl Iterator<Item = &'a CaseResult>, output: &mut dyn Write) -> io::Result<()> {
    let hint = |case: &'a CaseResult| case.explanation.as_ref().map(|explanation| &explanation.hint);
    // Each explained case comes with the names of the later cases that have the same message.
    let (mut explained, mut others) = (Vec::<(&CaseResult, Vec<&str>)>::new(), Vec::new());
    for case in cases {
        let is_full = explained.len() >= MAX_EXPLAINED;
        let is_alike = |shown: &'a CaseResult| shown.verdict == case.verdict && (is_full || hint(shown) == hint(case));
        if !explained.iter().any(|(shown, _)| is_alike(shown)) {
            explained.push((case, Vec::new()));
            continue;
        }
        match explained.iter_mut().find(|(shown, _)| is_alike(shown) && shown.message == case.message) {
            Some((_, repeats)) => repeats.push(&case.name),
            None => others.push(case),
        }
    }
    for (case, repeats) in explained {
        writeln!(output, "\n{}", Full(case))?;
        if !repeats.is_empty() {
            let cases = if repeats.len() == 1 { "case" } else { "cases" };
            let shared = if case.message.is_empty() { "verdict" } else { "message" };
            writeln!(output, "  (the same {shared} in {cases} {})", listed(&repeats))?;
        }
    }
    if others.is_empty() {
        return Ok(());
    }
    writeln!(output)?;
    for case in others.iter().take(MAX_HEADLINES) {
        writeln!(output, "{}", Headline(case))?;
    }
    if others.len() > MAX_HEADLINES {
        writeln!(output, "and {}", counted(others.len() - MAX_HEADLINES, "more case"))?;
    }
    writeln!(output, "(to see one of these in full, play it alone with --case NAME)")
}

fn write_held(class: &[SubmissionResult], output: &mut dyn Write) -> io::Result<()> {
    if review::held(class).next().is_none() {
        return Ok(());
    }
    writeln!(output, "{}\n{}\n", review::HEADING, review::INSTRUCTIONS)?;
    for (_, submission, reason) in review::held(class) {
        writeln!(output, "# {}: {reason}\n{}\n", submission.shown_name(), submission.lines_to_paste().join("\n"))?;
    }
    Ok(())
}

fn write_class(document: &Document, output: &mut dyn Write) -> io::Result<()> {
    let class = &document.submissions;
    write_held(class, output)?;
    let heading = |group: &GroupResult| match group.maximum() {
        Some(maximum) => format!("{}/{}", escaped(&group.name), cells::number(maximum)),
        None => escaped(&group.name),
    };
    let groups: Vec<_> = summary::groups(class).into_iter().map(|group| (&group.name, heading(group))).collect();
    let shows_files = class.iter().any(|submission| has_chosen_entry(submission, true));
    // Only the entrants of a contest have a total CPU time.
    let is_standings = class.iter().any(SubmissionResult::is_scored_as_contest);
    let row = |submission: &SubmissionResult| {
        let file = submission.entry.as_deref().filter(|_| shows_files).unwrap_or_default();
        let accepted = submission.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        let mut row = vec![
            ("rank", Cell::right(submission.rank.map(|rank| rank.to_string()).unwrap_or_default())),
            ("name", Cell::left(submission.shown_name())),
            ("id", Cell::left(excerpt(submission.upload.id.as_deref().unwrap_or_default()))),
            ("late", Cell::left(if submission.upload.late == Some(true) { "late" } else { "" })),
            ("verdict", verdict_cell(submission.verdict)),
            (
                "score",
                Cell::right(if submission.review.is_some() { "held".into() } else { cells::mark(submission.score) }),
            ),
        ];
        let part = |name: &str| Cell::right(cells::mark(submission.mark_in(name, &document.conditions.scoring)));
        row.extend(groups.iter().map(|(name, heading)| (heading.as_str(), part(name))));
        if is_standings {
            // A contest's standings are shown to everyone, so they have no verdicts. Those would also show a failure for
            // an entrant who has only left a game out.
            row.retain(|(heading, _)| *heading != "verdict");
            row.push(("time", Cell::right(submission.cpu_ms.map(cells::time).unwrap_or_default())));
            return row;
        }
        row.extend([
            ("accepted", Cell::right(format!("{accepted}/{}", submission.cases.len()))),
            ("file", Cell::left(excerpt(file))),
            ("reason", Cell::left(clipped(submission.reason().as_bytes(), REASON_WIDTH))),
        ]);
        row
    };
    table::write(class.iter().map(row).collect(), output)?;
    let remarks = class.iter().flat_map(|each| {
        each.remarks(&document.conditions.scoring).into_iter().map(|it| format!("{}: {it}", each.shown_name()))
    });
    let remarks = Vec::from_iter(remarks.chain(review::identical_uploads(class)));
    if !remarks.is_empty() {
        writeln!(output, "\n{}", remarks.join("\n"))?;
    }
    writeln!(output, "\n{}  ({}; {})", class_summary(class), deal(document), sandbox(document))
}
