//! Where Canvas, Moodle and Blackboard keep students, marks and maximums in the files that they export.

use super::sheet::{Row, Sheet};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::excerpt;

/// A title or Excel's `sep=` line may stand above the headings.
const MAX_ROWS_ABOVE_HEADINGS: usize = 10;

/// The columns by which a folder or file of a class without ids may be named.
const LOGIN_HEADINGS: [&str; 4] = ["SIS User ID", "SIS Login ID", "Student ID", "Email address"];

#[derive(Clone, Copy, PartialEq)]
enum System {
    Canvas,
    Moodle,
    Blackboard,
}

pub struct Layout {
    system: System,
    /// The place of the headings among the rows.
    heading_row: usize,
    headings: Vec<String>,
    id_column: usize,
}

/// A column that takes marks.
pub struct MarkColumn {
    pub column: usize,
    pub title: String,
    /// As it is written.
    pub maximum: String,
    /// The line that states the maximum.
    pub line: usize,
}

pub struct Student<'a> {
    pub row: &'a Row,
    pub name: String,
    /// As the system's download of submissions has it.
    pub id: String,
    pub logins: Vec<String>,
    /// The cells that may name the group with which the student hands in to Moodle.
    pub groups: Vec<String>,
}

impl Layout {
    /// Moodle translates its headings. In another language than English, `marks_heading` identifies its worksheet.
    pub fn find(sheet: &Sheet, marks_heading: Option<&str>) -> Option<Self> {
        sheet.rows.iter().take(MAX_ROWS_ABOVE_HEADINGS + 1).enumerate().find_map(|(heading_row, row)| {
            let headings = sheet.cells(row);
            let column = |heading| position(&headings, heading);
            let (system, id_column) = if column("Student").or(column("LastName")).is_some() {
                (System::Canvas, column("ID")?)
            } else if headings.iter().any(|heading| blackboard_heading(heading).is_some()) {
                (System::Blackboard, column("Username")?)
            } else if let Some(id_column) = column("Identifier") {
                (System::Moodle, id_column)
            } else {
                column(marks_heading?).filter(|&marks_column| marks_column > 0)?;
                (System::Moodle, 0)
            };
            Some(Self { system, heading_row, headings, id_column })
        })
    }

    fn column(&self, heading: &str) -> Option<usize> {
        position(&self.headings, heading)
    }

    fn body<'a>(&self, sheet: &'a Sheet) -> &'a [Row] {
        &sheet.rows[self.heading_row + 1..]
    }

    pub fn students<'a>(&self, sheet: &'a Sheet) -> Result<Vec<Student<'a>>> {
        let columns =
            |headings: &[&str]| headings.iter().filter_map(|heading| self.column(heading)).collect::<Vec<_>>();
        let name_columns = match self.system {
            System::Canvas => columns(&["Student", "FirstName", "LastName"]),
            System::Moodle => vec![self.column("Full name").unwrap_or(1)],
            System::Blackboard => columns(&["First Name", "Last Name"]),
        };
        let login_columns = columns(&LOGIN_HEADINGS);
        let group_columns = match self.system {
            System::Moodle if self.column("Identifier").is_some() => columns(&["Group"]),
            // In another language, it could be any column after the id and the name.
            System::Moodle => (2..self.headings.len()).collect(),
            System::Canvas | System::Blackboard => Vec::new(),
        };
        let mut students = Vec::new();
        for row in self.body(sheet) {
            ensure!(
                row.width() <= self.headings.len(),
                "line {}: {} cells under {} headings, so a mark could land in the wrong column; export the file again",
                sheet.line(row),
                row.width(),
                self.headings.len()
            );
            let cells = |columns: &[usize]| columns.iter().map(|&column| sheet.cell(row, column)).collect::<Vec<_>>();
            let mut id = sheet.cell(row, self.id_column);
            if self.system == System::Moodle {
                // `Participant 17`, in any language.
                id = id.trim_start_matches(|character: char| !character.is_ascii_digit()).into();
            }
            if !id.is_empty() {
                let (name, logins) = (cells(&name_columns).join(" "), cells(&login_columns));
                students.push(Student { row, id, name, logins, groups: cells(&group_columns) });
            }
        }
        ensure!(!students.is_empty(), "it lists no student");
        Ok(students)
    }

    /// The column that `wanted` names, or else the only one that takes marks.
    pub fn assignment(&self, sheet: &Sheet, students: &[Student], wanted: Option<&str>) -> Result<MarkColumn> {
        let mut all = match self.system {
            System::Canvas => self.canvas_assignments(sheet)?,
            System::Moodle => vec![self.moodle_assignment(sheet, students, wanted)?],
            System::Blackboard => self.blackboard_assignments(sheet),
        };
        ensure!(
            !all.is_empty(),
            "no column takes marks in points; make the assignment in the course, and export again"
        );
        // Titles may repeat, and the whole headings then tell them apart.
        let headings: Vec<_> = all.iter().map(|each| format!("\"{}\"", excerpt(&self.headings[each.column]))).collect();
        if let Some(wanted) = wanted {
            all.retain(|each| is_same(&each.title, wanted) || is_same(&self.headings[each.column], wanted));
            ensure!(
                !all.is_empty(),
                "no column that takes marks in points is named \"{}\"; there are {}",
                excerpt(wanted),
                headings.join(", ")
            );
        }
        ensure!(all.len() == 1, "choose the column for the marks with --column: {}", headings.join(", "));
        Ok(all.remove(0))
    }

    /// The heading is `Title (id)`, and the maximum is in a row of its own, where totals have `(read only)`.
    fn canvas_assignments(&self, sheet: &Sheet) -> Result<Vec<MarkColumn>> {
        let row = self.body(sheet).iter().find(|row| position(&sheet.cells(row), "Points Possible").is_some());
        let row = row.context("the row \"Points Possible\" is missing; export the gradebook from Canvas again")?;
        let line = sheet.line(row);
        let assignments = self.headings.iter().enumerate().filter_map(|(column, heading)| {
            let title = heading.rsplit_once(" (").map_or(heading.as_str(), |(title, _)| title).to_owned();
            let maximum = sheet.cell(row, column);
            starts_with_digit(&maximum).then_some(MarkColumn { column, title, maximum, line })
        });
        Ok(assignments.collect())
    }

    /// Every row has the maximum, in the column after the marks.
    fn moodle_assignment(&self, sheet: &Sheet, students: &[Student], wanted: Option<&str>) -> Result<MarkColumn> {
        let Some(column) = self.column("Grade").or_else(|| self.column(wanted?)) else {
            bail!("there is no column \"Grade\"; name the column for the marks with --column");
        };
        ensure!(self.column("Scale").is_none(), "the assignment is graded on a scale; set its grade type to Point");
        let maximum_column = self.column("Maximum Grade").unwrap_or(column + 1);
        let (maximum, line) = (sheet.cell(students[0].row, maximum_column), sheet.line(students[0].row));
        if let Some(other) = students.iter().find(|student| sheet.cell(student.row, maximum_column) != maximum) {
            bail!(
                "line {}: the maximum mark in column {} is not that of line {line}",
                sheet.line(other.row),
                maximum_column + 1
            );
        }
        Ok(MarkColumn { column, title: self.headings[column].clone(), maximum, line })
    }

    /// In place of `20 Score`, totals have `up to 20`, and columns of letters or percentages another last word.
    fn blackboard_assignments(&self, sheet: &Sheet) -> Vec<MarkColumn> {
        let line = sheet.line(&sheet.rows[self.heading_row]);
        let assignments = self.headings.iter().enumerate().filter_map(|(column, heading)| {
            let (title, points) = blackboard_heading(heading)?;
            let maximum = points.trim_end_matches("score").trim();
            let is_in_points = starts_with_digit(maximum) && !maximum.contains(' ');
            is_in_points.then(|| MarkColumn { column, title: title.into(), maximum: maximum.into(), line })
        });
        assignments.collect()
    }
}

/// The title and `20 score` of `Title [Total Pts: 20 Score] |id`.
fn blackboard_heading(heading: &str) -> Option<(&str, String)> {
    let (title, rest) = heading.rsplit_once('[')?;
    Some((title.trim(), rest.to_lowercase().strip_prefix("total pts:")?.split_once(']')?.0.into()))
}

fn position(headings: &[String], wanted: &str) -> Option<usize> {
    headings.iter().position(|heading| is_same(heading, wanted))
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}
