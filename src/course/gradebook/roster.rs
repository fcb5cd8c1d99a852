//! A list of a class's students, as a course system exported it or as a teacher typed it.

use std::path::Path;

use super::layout::{Layout, Student};
use super::pairing::pair;
use super::sheet::Sheet;
use crate::base::error::{Context, Result};
use crate::base::text::{self, MIB, escaped, shown_path};
use crate::course::download::CourseSystem;
use crate::results::{Document, SubmissionResult};

pub const MAX_ROSTER_SIZE: u64 = 16 * MIB;

pub struct Roster {
    /// The roster's path, for messages.
    pub(super) origin: String,
    pub(super) sheet: Sheet,
    pub(super) layout: Layout,
    pub(super) students: Vec<Student>,
}

/// A student who made a submission, alone or in a group.
pub struct Author<'a> {
    pub name: &'a str,
    pub id: &'a str,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let (file, origin) = (text::read_at_most(path, MAX_ROSTER_SIZE)?, shown_path(path));
        let sheets = || [b',', b';', b'\t'].into_iter().map(|delimiter| Sheet::new(&file, delimiter));
        let plain = || {
            let found = sheets().filter_map(|sheet| Some((Layout::plain(&sheet)?, sheet)));
            let best = found.min_by_key(|((layout, count), _)| std::cmp::Reverse((*count, layout.headings.len())));
            best.map(|((layout, _), sheet)| (layout, sheet))
        };
        let found = sheets().find_map(|sheet| Some((Layout::of_course_system(&sheet)?, sheet))).or_else(plain);
        let (layout, sheet) = found.context(format!(
            "{origin}: not a roster; give the CSV file of Canvas's gradebook, Moodle's grading worksheet or \
             Blackboard's grade centre, or one with a column headed id, login, email or name"
        ))?;
        let students = layout.students(&sheet).context(&origin)?;
        Ok(Self { origin, sheet, layout, students })
    }

    pub fn is_from_course_system(&self) -> bool {
        self.layout.system != CourseSystem::Plain
    }

    pub fn is_moodle_worksheet(&self) -> bool {
        self.layout.system == CourseSystem::Moodle
    }

    /// Returns the authors of each submission. The list is empty for a submission that fits no student of this roster.
    pub fn authors(&self, class: &[SubmissionResult]) -> Result<Vec<Vec<Author<'_>>>> {
        let mut authors: Vec<Vec<Author>> = class.iter().map(|_| Vec::new()).collect();
        for (student, at) in self.paired(class)? {
            if authors[at].iter().all(|author| author.id != student.id) {
                authors[at].push(Author { name: &student.name, id: &student.id });
            }
        }
        Ok(authors)
    }

    /// Records who was late, from the roster. Moodle's download does not say that, but its worksheet does.
    pub fn add_lateness(&self, document: &mut Document) -> Result<()> {
        for (student, at) in self.paired(&document.submissions)? {
            let late = &mut document.submissions[at].upload.late;
            // A group is late if any member is. The others may have an extension.
            *late = (*late).max(self.was_late(student));
        }
        Ok(())
    }

    /// Whether the roster says that a student was late. It is `None` if there is no status, or the status is not in
    /// English.
    pub(super) fn was_late(&self, student: &Student) -> Option<bool> {
        let is_late = student.status.split(" - ").any(|part| part.trim_end_matches([' ', '-']).ends_with(" late"));
        (!student.status.is_empty() && self.layout.translated_maximum.is_none()).then_some(is_late)
    }

    /// Whether a status that is not in English suggests a late upload. In any language, Moodle adds how late it was
    /// after a dash.
    pub(super) fn may_be_late(&self, student: &Student) -> bool {
        let has_time = |part: &str| part.contains(|character: char| character.is_ascii_digit());
        self.layout.translated_maximum.is_some() && student.status.split(" - ").skip(1).any(has_time)
    }

    fn paired(&self, class: &[SubmissionResult]) -> Result<Vec<(&Student, usize)>> {
        let places = pair(self, class).context(&self.origin)?.submissions;
        Ok(self.students.iter().zip(places).filter_map(|(student, at)| Some((student, at?))).collect())
    }
}

impl Student {
    pub fn label(&self) -> String {
        label(&self.name, Some(&self.id))
    }
}

/// Names a student in a message, such as `Ada Lovelace (11)`.
pub fn label(name: &str, id: Option<&str>) -> String {
    escaped(match id {
        Some(id) if name.is_empty() || name == id => id.to_owned(),
        Some(id) if !name.ends_with(&format!(" ({id})")) => format!("{name} ({id})"),
        _ => name.to_owned(),
    })
}
