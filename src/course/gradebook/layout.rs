//! Recognises which course system exported a roster, and finds the students in it.

use super::columns::blackboard_heading;
use super::sheet::{Row, Sheet};
use crate::base::error::{Result, ensure};
use crate::base::text::excerpt;
use crate::course::download::CourseSystem;

/// A title or Excel's `sep=` line may stand above the headings.
const MAX_ROWS_ABOVE_HEADINGS: usize = 10;

// Headings are compared in lower case, and by their letters and digits alone.
const GITHUB_HEADINGS: [&str; 3] = ["githubusername", "githublogin", "github"];
/// The headings of columns that identify one student. In a plain roster, a student's id is their first filled cell
/// among these, in this order.
const LOGIN_HEADINGS: [&str; 16] = [
    "id",
    "identifier",
    "rosteridentifier",
    "login",
    "username",
    "user",
    "userid",
    "netid",
    "studentid",
    "studentnumber",
    "idnumber",
    "sisuserid",
    "sisloginid",
    "email",
    "emailaddress",
    "mail",
];
const NAME_HEADINGS: [&str; 4] = ["student", "studentname", "fullname", "name"];
const NAME_PART_HEADINGS: [&str; 4] = ["firstname", "givenname", "lastname", "surname"];
const GROUP_HEADINGS: [&str; 3] = ["group", "groupname", "team"];

pub struct Layout {
    pub system: CourseSystem,
    /// The index of the row that has the headings.
    pub heading_row: usize,
    pub headings: Vec<String>,
    /// In a Moodle worksheet that is not in English, the column of the maximum mark.
    pub translated_maximum: Option<usize>,
}

pub struct Student {
    /// The index of the student's row in the sheet.
    pub row: usize,
    pub name: String,
    /// The id, in the form that the system's download of submissions uses.
    pub id: String,
    /// Other numbers, user names and email addresses.
    pub logins: Vec<String>,
    pub github: Option<String>,
    /// The cells that may hold the name of the student's group, each with its column.
    pub groups: Vec<(usize, String)>,
    /// Moodle's word for a participant, which its download has in place of a name if marking is anonymous.
    pub anonymous_name: String,
    /// Moodle's status of the submission, such as `Submitted for grading - 2 days late`.
    pub status: String,
}

impl Layout {
    pub fn of_course_system(sheet: &Sheet) -> Option<Self> {
        Self::candidates(sheet).find_map(|layout| {
            let has = |heading| layout.column(heading).is_some();
            let is_from_canvas = || {
                let is_assignment = |heading: &String| {
                    let id = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
                    id.is_some_and(|(_, id)| id.parse::<u64>().is_ok())
                };
                layout.points_row(sheet).is_some() || (has("section") && layout.headings.iter().any(is_assignment))
            };
            let system = if (has("student") || has("lastname")) && has("id") && is_from_canvas() {
                CourseSystem::Canvas
            } else if has("username") && layout.headings.iter().any(|heading| blackboard_heading(heading).is_some()) {
                CourseSystem::Blackboard
            } else if has("identifier") && (has("maximumgrade") || has("scale") || layout.has_participants(sheet)) {
                CourseSystem::Moodle
            } else {
                let translated_maximum =
                    Some(layout.constant_column(sheet).filter(|_| layout.has_participants(sheet))?);
                return Some(Self { system: CourseSystem::Moodle, translated_maximum, ..layout });
            };
            Some(Self { system, ..layout })
        })
    }

    /// Reads a sheet as a plain roster, which needs a column that identifies students. Also returns how many such
    /// columns it has.
    pub fn plain(sheet: &Sheet) -> Option<(Self, usize)> {
        let with_count = |layout: Self| {
            let count = layout.identity_columns().len();
            (count > 0).then_some((layout, count))
        };
        Self::candidates(sheet).filter_map(with_count).min_by_key(|&(_, count)| std::cmp::Reverse(count))
    }

    fn candidates(sheet: &Sheet) -> impl Iterator<Item = Self> {
        sheet.rows.iter().take(MAX_ROWS_ABOVE_HEADINGS + 1).enumerate().map(|(heading_row, row)| Self {
            system: CourseSystem::Plain,
            heading_row,
            headings: sheet.cells(row),
            translated_maximum: None,
        })
    }

    /// Whether every row below the headings starts with the same word and a number, such as `Participant 17`, while the
    /// row of headings does not. This recognises Moodle's worksheet in any language.
    fn has_participants(&self, sheet: &Sheet) -> bool {
        let word = |row: &Row| {
            let cell = sheet.cell(row, 0);
            let (word, number) = split_participant(&cell);
            let is_word = word.chars().count() >= 3
                && !word.starts_with(char::is_lowercase)
                && word.contains(|letter: char| letter.is_alphabetic() && !letter.is_uppercase());
            (is_word && number.parse::<u64>().is_ok()).then(|| word.to_owned())
        };
        let mut words = self.filled_rows(sheet).map(word);
        let first = words.next().flatten();
        first.is_some() && word(&sheet.rows[self.heading_row]).is_none() && words.all(|other| other == first)
    }

    /// The last column in which every row has the same number. In Moodle's worksheet, that is the maximum mark.
    /// The first three columns are skipped, since the id, the name and the mark come before it.
    fn constant_column(&self, sheet: &Sheet) -> Option<usize> {
        let first = self.filled_rows(sheet).next()?;
        (3..self.headings.len()).rev().find(|&column| {
            let cell = sheet.cell(first, column);
            cell.replace([',', '.', ' '], "").parse::<u64>().is_ok()
                && self.filled_rows(sheet).all(|row| sheet.cell(row, column) == cell)
        })
    }

    fn filled_rows<'a>(&self, sheet: &'a Sheet) -> impl Iterator<Item = &'a Row> + use<'a> {
        sheet.rows[self.heading_row + 1..].iter().filter(|row| !sheet.cell(row, 0).is_empty())
    }

    /// Canvas's row of maximums. If it has lost its label, it is known by the `(read only)` under the totals.
    pub fn points_row<'a>(&self, sheet: &'a Sheet) -> Option<&'a Row> {
        let body = || sheet.rows[self.heading_row + 1..].iter();
        let has = |row: &Row, text: &str| sheet.cells(row).iter().any(|cell| super::names::letters(cell) == text);
        let has_no_id = |row: &Row| self.column("id").is_some_and(|id| sheet.cell(row, id).is_empty());
        body()
            .find(|row| has(row, "pointspossible"))
            .or_else(|| body().find(|row| has_no_id(row) && has(row, "readonly")))
    }

    /// Finds a column by its heading. `heading` must be in lower case, and have only letters.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|own| super::names::letters(own) == heading)
    }

    pub fn columns(&self, headings: &[&str]) -> Vec<usize> {
        headings.iter().filter_map(|heading| self.column(heading)).collect()
    }

    /// The columns that identify a student.
    pub fn identity_columns(&self) -> Vec<usize> {
        self.columns(&[&LOGIN_HEADINGS[..], &GITHUB_HEADINGS, &NAME_HEADINGS, &NAME_PART_HEADINGS].concat())
    }

    pub fn students(&self, sheet: &Sheet) -> Result<Vec<Student>> {
        let (github, login_columns) = (self.columns(&GITHUB_HEADINGS), self.columns(&LOGIN_HEADINGS));
        let mut name_columns = self.columns(&NAME_PART_HEADINGS);
        if name_columns.len() < 2 {
            name_columns.extend(self.columns(&NAME_HEADINGS).first());
        }
        let mut status_columns = self.columns(&["status"]);
        let mut group_columns = self.columns(&GROUP_HEADINGS);
        if let Some(maximum) = self.translated_maximum {
            // The name comes second. The status and the group are somewhere between it and the marks.
            (name_columns, status_columns, group_columns) =
                (vec![1], (1..maximum - 1).collect(), (2..maximum - 1).collect());
        }
        let id_column = match self.system {
            CourseSystem::Canvas => self.column("id"),
            CourseSystem::Blackboard => self.column("username"),
            CourseSystem::Moodle => self.column("identifier").or(Some(0)),
            CourseSystem::Plain => None,
        };
        let mut students = Vec::new();
        for (place, row) in sheet.rows.iter().enumerate().skip(self.heading_row + 1) {
            ensure!(
                row.width() <= self.headings.len(),
                "line {}: {} cells under {} headings, so a mark could land in the wrong column; export the file again",
                sheet.line(row),
                row.width(),
                self.headings.len()
            );
            let cells = |columns: &[usize]| -> Vec<_> {
                columns.iter().map(|&column| sheet.cell(row, column)).filter(|cell| !cell.is_empty()).collect()
            };
            let (name, logins) = (cells(&name_columns).join(" "), [cells(&login_columns), cells(&github)].concat());
            let written_id = match id_column {
                Some(column) => sheet.cell(row, column),
                None => logins.first().unwrap_or(&name).clone(),
            };
            let is_moodle = self.system == CourseSystem::Moodle;
            let (anonymous_name, id) = if is_moodle { split_participant(&written_id) } else { ("", &*written_id) };
            ensure!(
                id_column.is_none() || !is_rewritten_number(id),
                "line {}: a spreadsheet has turned an id into \"{}\"; give the file as the course system exported it",
                sheet.line(row),
                excerpt(id)
            );
            if !id.is_empty() {
                students.push(Student {
                    row: place,
                    name,
                    id: id.into(),
                    logins,
                    github: cells(&github).pop(),
                    groups: group_columns.iter().map(|&column| (column, sheet.cell(row, column))).collect(),
                    anonymous_name: anonymous_name.into(),
                    status: if is_moodle { status(cells(&status_columns)) } else { String::new() },
                });
            }
        }
        ensure!(!students.is_empty(), "it lists no student");
        Ok(students)
    }
}

/// Picks Moodle's status among the cells that may hold it: the first that contains ` - `, or else the first of all.
fn status(cells: Vec<String>) -> String {
    cells.iter().find(|cell| cell.contains(" - ")).or(cells.first()).cloned().unwrap_or_default()
}

/// Splits `Participant 17` into `Participant ` and `17`.
fn split_participant(cell: &str) -> (&str, &str) {
    cell.split_at(cell.find(|character: char| character.is_ascii_digit()).unwrap_or(cell.len()))
}

/// Whether a spreadsheet has reformatted an id as a number, such as `101.0` or `1.2E+11`. The course system would not
/// recognise it on import either.
fn is_rewritten_number(id: &str) -> bool {
    id.replace(',', ".").parse::<f64>().is_ok() && id.contains(['.', ',', '+'])
}
