//! What `compare` prints.

use std::io::{self, Write};

use anstyle::Style;

use super::summary::verdict_counts;
use super::table::{self, Cell};
use super::{cells, text};
use crate::base::text::{counted, escaped};
use crate::results::comparison::{Basis, Comparison, Difference, MIN_DIFFERING, Side};

const BOLD: Style = Style::new().bold();

pub fn write(comparison: &Comparison, output: &mut dyn Write) -> io::Result<()> {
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
    if let Some(difference) = comparison.difference.filter(|_| comparison.basis != Basis::Package) {
        let interval = comparison.interval.map(|[low, high]| format!(", 95% interval {low:+.2} to {high:+.2}"));
        writeln!(output, "A - B = {difference:+.2}{}", interval.unwrap_or_default())?;
    }
    let conclusion = match comparison.better {
        Some(Side::A) => "A is better",
        Some(Side::B) => "B is better",
        None => "not decided",
    };
    writeln!(output, "{BOLD}{conclusion}{BOLD:#}{}", why(comparison))
}

fn difference_row(case: &Difference) -> Vec<(&'static str, Cell)> {
    vec![
        ("case", Cell::left(escaped(case.case))),
        ("A", Cell::right(cells::score(case.a))),
        ("B", Cell::right(cells::score(case.b))),
        ("A - B", Cell::right(format!("{:+.2}", case.difference))),
    ]
}

fn why(comparison: &Comparison) -> String {
    let differing = comparison.wins + comparison.losses;
    match comparison.basis {
        Basis::Scores => String::new(),
        Basis::Package if comparison.better.is_some() => ": the package gives it the better result".into(),
        Basis::Package => ": the package gives both the same result".into(),
        Basis::Failures => ": it fails fewer cases".into(),
        Basis::Chance => ": the difference could be luck; four times the --cases would halve the interval".into(),
        Basis::TooFew if differing + comparison.ties == 0 => ": there is no case that both played legally".into(),
        Basis::TooFew if differing == 0 => ": they scored the same in every case that both played legally".into(),
        Basis::TooFew => format!(": it takes {MIN_DIFFERING} cases that differ; play more with --cases"),
        Basis::Mixed => ": one scores better when it plays legally, but fails more cases".into(),
    }
}
