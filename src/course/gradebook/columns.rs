//! Finds the column of a roster that takes the marks, and its maximum.

use super::Roster;
use super::scale::Scale;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{escaped, excerpt};
use crate::course::download::CourseSystem;

/// The headings that identify the column for marks in a plain roster. If the roster has none of them and `--column` is
/// not given, a column named `mark` is added.
const MARK_HEADINGS: [&str; 4] = ["mark", "grade", "score", "points"];

/// A column that takes marks. In a plain roster, it may be one past the last.
pub struct MarkColumn {
    pub column: usize,
    pub title: String,
    /// The maximum mark, as the roster writes it.
    pub maximum: String,
    /// The line that states the maximum.
    line: usize,
}

impl Roster {
    /// The column that `wanted` names, or else the only one that takes marks. A plain roster states no maximum, and
    /// takes the assignment's `points`.
    pub(super) fn mark_column(&self, wanted: Option<&str>, points: f64) -> Result<(MarkColumn, Scale)> {
        let all = match self.layout.system {
            CourseSystem::Canvas => self.canvas_columns()?,
            CourseSystem::Moodle => vec![self.moodle_column(wanted)?],
            CourseSystem::Blackboard => self.blackboard_columns(),
            CourseSystem::Plain => {
                return Ok((self.plain_column(wanted, points)?, Scale::of(points, self.sheet.delimiter)));
            }
        };
        let chosen = self.choose(all, wanted)?;
        let scale =
            Scale::new(&chosen.maximum, self.sheet.delimiter).with_context(|| format!("line {}", chosen.line))?;
        Ok((chosen, scale))
    }

    fn choose(&self, mut all: Vec<MarkColumn>, wanted: Option<&str>) -> Result<MarkColumn> {
        ensure!(
            !all.is_empty(),
            "no column takes marks in points; make the assignment in the course, and export again"
        );
        // Titles may repeat, and the whole headings then tell them apart.
        let heading = |each: &MarkColumn| &self.layout.headings[each.column];
        let headings = all.iter().map(|each| format!("\"{}\"", excerpt(heading(each)))).collect::<Vec<_>>().join(", ");
        if let Some(wanted) = wanted {
            all.retain(|each| is_same(&each.title, wanted) || is_same(heading(each), wanted));
            let wanted = excerpt(wanted);
            ensure!(
                !all.is_empty(),
                "no column that takes marks in points is named \"{wanted}\"; there are {headings}"
            );
        }
        ensure!(all.len() == 1, "choose the column for the marks with --column: {headings}");
        Ok(all.remove(0))
    }

    /// Finds the columns for marks in Canvas's gradebook. Their headings are `Title (id)`, and their maximums are in
    /// the row `Points Possible`. Columns of totals have `(read only)` there.
    fn canvas_columns(&self) -> Result<Vec<MarkColumn>> {
        let row = self.layout.points_row(&self.sheet);
        let row = row.context("the row \"Points Possible\" is missing; export the gradebook from Canvas again")?;
        let line = self.sheet.line(row);
        let columns = self.layout.headings.iter().enumerate().filter_map(|(column, heading)| {
            let title = heading.rsplit_once(" (").map_or(heading.as_str(), |(title, _)| title).to_owned();
            let maximum = self.sheet.cell(row, column);
            starts_with_digit(&maximum).then_some(MarkColumn { column, title, maximum, line })
        });
        Ok(columns.collect())
    }

    /// Finds the column for marks in Moodle's worksheet. Every row has the maximum in the column after it.
    fn moodle_column(&self, wanted: Option<&str>) -> Result<MarkColumn> {
        let Self { layout, sheet, students, .. } = self;
        let named = || layout.headings.iter().position(|heading| wanted.is_some_and(|it| is_same(heading, it)));
        let before_maximum = layout.translated_maximum.map(|maximum| maximum - 1);
        let Some(column) = layout.column("grade").or_else(named).or(before_maximum) else {
            bail!("there is no column \"Grade\"; name the column for the marks with --column");
        };
        ensure!(layout.column("scale").is_none(), "the assignment is graded on a scale; set its grade type to Point");
        let maximum_column = layout.column("maximumgrade").unwrap_or(column + 1);
        let first = &sheet.rows[students[0].row];
        let (maximum, line) = (sheet.cell(first, maximum_column), sheet.line(first));
        let mut rows = students.iter().map(|student| &sheet.rows[student.row]);
        if let Some(other) = rows.find(|row| sheet.cell(row, maximum_column) != maximum) {
            let (other, number) = (sheet.line(other), maximum_column + 1);
            bail!("line {other}: the maximum mark in column {number} is not that of line {line}");
        }
        Ok(MarkColumn { column, title: layout.headings[column].clone(), maximum, line })
    }

    /// Finds the columns whose headings have a maximum such as `20 Score`. Totals have `up to 20` there, and columns of
    /// letters or percentages have another word than `Score`.
    fn blackboard_columns(&self) -> Vec<MarkColumn> {
        let line = self.sheet.line(&self.sheet.rows[self.layout.heading_row]);
        let columns = self.layout.headings.iter().enumerate().filter_map(|(column, heading)| {
            let (title, points) = blackboard_heading(heading)?;
            let maximum = points.trim_end_matches("score").trim();
            let is_in_points = starts_with_digit(maximum) && !maximum.contains(' ');
            is_in_points.then(|| MarkColumn { column, title: title.into(), maximum: maximum.into(), line })
        });
        columns.collect()
    }

    fn plain_column(&self, wanted: Option<&str>, points: f64) -> Result<MarkColumn> {
        let headings = &self.layout.headings;
        let line = self.sheet.line(&self.sheet.rows[self.layout.heading_row]);
        let at = |column, title: &str| MarkColumn { column, title: title.into(), maximum: points.to_string(), line };
        let fits = |heading: &str| match wanted {
            Some(wanted) => is_same(heading, wanted),
            None => MARK_HEADINGS.iter().any(|known| is_same(heading, known)),
        };
        let all: Vec<_> = headings.iter().enumerate().filter(|(_, it)| fits(it)).map(|(i, it)| at(i, it)).collect();
        if all.is_empty() {
            let title = wanted.unwrap_or(MARK_HEADINGS[0]);
            ensure!(!title.contains('"') && escaped(title) == title, "--column: a new heading must be plain text");
            return Ok(at(headings.len(), title));
        }
        let chosen = self.choose(all, None)?;
        let is_identity = self.layout.identity_columns().contains(&chosen.column);
        ensure!(!is_identity, "\"{}\" says who the students are; give --column another name", excerpt(&chosen.title));
        Ok(chosen)
    }
}

/// Splits `Title [Total Pts: 20 Score] |id` into `Title` and `20 score`.
pub fn blackboard_heading(heading: &str) -> Option<(&str, String)> {
    let (title, rest) = heading.rsplit_once('[')?;
    Some((title.trim(), rest.to_lowercase().strip_prefix("total pts:")?.split_once(']')?.0.into()))
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}
