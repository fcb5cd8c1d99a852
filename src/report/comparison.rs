//! What `compare` prints.

use std::io::{self, Write};

use anstyle::Style;

use super::summary::verdict_counts;
use super::table::{self, Cell};
use super::{cells, text};
use crate::base::text::{counted, escaped};
use crate::results::Conditions;
use crate::results::comparison::{Basis, Comparison, Difference, Gap, MIN_DIFFERING, Side, Standing};
use crate::results::speed::Speed;

const BOLD: Style = Style::new().bold();

/// Whether more cases can be had. That decides the advice when no solver is known to be better.
#[derive(Clone, Copy)]
pub enum MoreCases {
    CanBePlayed,
    /// An earlier run has no sources to play them with.
    NeedANewRun,
    AreNotDealt,
}

impl MoreCases {
    fn advice(self) -> &'static str {
        match self {
            Self::CanBePlayed => "play more with --cases",
            Self::NeedANewRun => "an earlier run has no recorded sources, so make it again with more --cases",
            Self::AreNotDealt => "these cases are fixed, so only more tests would help",
        }
    }
}

/// Writes the comparison of exactly two solvers.
pub fn write(comparison: &Comparison, more_cases: MoreCases, output: &mut dyn Write) -> io::Result<()> {
    let Comparison { game, seed, a, b, cases, wins, ties, losses, .. } = comparison;
    let sides = [("A", a), ("B", b)];
    let rows = sides.iter().map(|(side, contender)| {
        let failed = verdict_counts(contender.failed.iter().map(|case| case.verdict));
        let mut row =
            vec![("", Cell::left(side)), ("score", Cell::right(contender.score.map_or("none".into(), cells::score)))];
        let parts = contender.groups.iter().zip(&contender.group_marks);
        row.extend(parts.map(|(part, &mark)| (part.name.as_str(), Cell::right(cells::mark(mark)))));
        row.extend([("failed", Cell::left(failed.join(", "))), ("solver", Cell::left(escaped(contender.name)))]);
        row
    });
    table::write(rows.collect(), output)?;
    for (side, contender) in sides.iter().filter(|(_, contender)| !contender.failed.is_empty()) {
        let count = counted(contender.failed.len(), "case");
        writeln!(output, "\n{BOLD}{side} failed {count}{BOLD:#}, which the difference leaves out:")?;
        text::write_failures(contender.failed.iter().copied(), output)?;
    }
    if !comparison.largest.is_empty() {
        writeln!(output, "\nWhere they differ most:")?;
        table::write(comparison.largest.iter().map(difference_row).collect(), output)?;
    }

    writeln!(output, "\n{game}, seed {seed}, {}: A wins {wins}, ties {ties}, loses {losses}", counted(*cases, "case"))?;
    if let Some(speed) = comparison.speed {
        let conclusion = match speed.faster {
            Some(Side::A) => "A is faster",
            Some(Side::B) => "B is faster",
            None if speed.timed_together => "too close to name the faster",
            None => "they were not timed together, so only a factor of 2 would count",
        };
        writeln!(output, "time: A / B = {}; {conclusion}", time_ratio(speed))?;
    }
    if let Some(difference) = comparison.difference.filter(|_| comparison.basis != Basis::Package) {
        writeln!(output, "A - B = {}", difference_with_interval(difference, comparison.interval))?;
    }
    let conclusion = match comparison.better {
        Some(Side::A) => "A is better",
        Some(Side::B) => "B is better",
        None => "not decided",
    };
    writeln!(output, "{BOLD}{conclusion}{BOLD:#}{}", why(comparison, more_cases))
}

/// Writes the standings of three or more solvers, each of which played this many cases.
pub fn write_standings(
    standings: &[Standing],
    conditions: &Conditions,
    cases: usize,
    more_cases: MoreCases,
    output: &mut dyn Write,
) -> io::Result<()> {
    let row = |standing: &Standing| {
        let gap = standing.against_first.as_ref();
        vec![
            ("rank", Cell::right(standing.rank.map(|rank| rank.to_string()).unwrap_or_default())),
            ("score", Cell::right(standing.score.map_or("none".into(), cells::score))),
            ("against the first", Cell::left(gap.and_then(score_gap).unwrap_or_default())),
            ("time", Cell::right(cells::time(standing.cpu_ms))),
            ("time / the first's", Cell::left(gap.and_then(|gap| gap.speed).map(time_ratio).unwrap_or_default())),
            ("failed", Cell::left(verdict_counts(standing.failed.iter().map(|case| case.verdict)).join(", "))),
            ("solver", Cell::left(escaped(&standing.name))),
        ]
    };
    table::write(standings.iter().map(row).collect(), output)?;
    for standing in standings.iter().filter(|standing| !standing.failed.is_empty()) {
        let (name, count) = (escaped(&standing.name), counted(standing.failed.len(), "case"));
        writeln!(output, "\n{BOLD}{name} failed {count}{BOLD:#}, which the difference leaves out:")?;
        text::write_failures(standing.failed.iter(), output)?;
    }
    writeln!(
        output,
        "\n{}, seed {}, {}",
        escaped(&conditions.game),
        escaped(&conditions.seed),
        counted(cases, "case")
    )?;
    // In `against_first`, side B is the solver in first place.
    let is_close = |other: &&Standing| other.against_first.as_ref().is_some_and(|gap| gap.better != Some(Side::B));
    let (first, close) = (&standings[0], Vec::from_iter(standings.iter().filter(is_close)));
    if close.is_empty() {
        return writeln!(output, "{BOLD}{} is better than each of the others{BOLD:#}", escaped(&first.name));
    }
    let names = Vec::from_iter(close.iter().map(|other| escaped(&other.name))).join(", ");
    let may_be_luck = close.iter().any(|other| other.score != first.score);
    let advice = if may_be_luck { format!("; {}", more_cases.advice()) } else { String::new() };
    writeln!(
        output,
        "{BOLD}not decided{BOLD:#}: {} does not surely score better than {names}{advice}",
        escaped(&first.name)
    )
}

fn score_gap(gap: &Gap) -> Option<String> {
    let difference = gap.difference.filter(|_| gap.basis != Basis::Package)?;
    Some(difference_with_interval(difference, gap.interval))
}

fn difference_with_interval(difference: f64, interval: Option<[f64; 2]>) -> String {
    let interval = interval.map(|ends| format!(", 95% interval {}", ends.map(cells::difference).join(" to ")));
    cells::difference(difference) + &interval.unwrap_or_default()
}

fn time_ratio(speed: Speed) -> String {
    let interval = speed.interval.map(|[low, high]| format!(", 95% interval {low:.2} to {high:.2}"));
    format!("{:.2}{}", speed.ratio, interval.unwrap_or_default())
}

fn difference_row(case: &Difference) -> Vec<(&'static str, Cell)> {
    vec![
        ("case", Cell::left(escaped(case.case))),
        ("A", Cell::right(cells::score(case.a))),
        ("B", Cell::right(cells::score(case.b))),
        ("A - B", Cell::right(cells::difference(case.difference))),
    ]
}

/// The reason for the conclusion, to be printed straight after it.
fn why(comparison: &Comparison, more_cases: MoreCases) -> String {
    let advice = more_cases.advice();
    let differing = comparison.wins + comparison.losses;
    match comparison.basis {
        Basis::Scores => String::new(),
        Basis::Package if comparison.better.is_some() => ": the package gives it the better result".into(),
        Basis::Package => ": the package gives both the same result".into(),
        Basis::Failures => ": it fails fewer cases".into(),
        Basis::Chance => {
            format!(": the difference could be luck, and four times the cases would halve the interval; {advice}")
        }
        Basis::TooFew if differing + comparison.ties == 0 => ": there is no case that both played legally".into(),
        Basis::TooFew if differing == 0 => ": they scored the same in every case that both played legally".into(),
        Basis::TooFew => format!(": it takes {MIN_DIFFERING} cases that differ; {advice}"),
        Basis::Mixed => ": one scores better when it plays legally, but fails more cases".into(),
    }
}
