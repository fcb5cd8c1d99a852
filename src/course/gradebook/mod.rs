//! Fills marks into a roster, such as Canvas, Moodle or Blackboard exports, and leaves the rest of it as it was.

mod columns;
mod directory;
mod layout;
mod names;
mod pairing;
mod roster;
mod scale;
mod sheet;

use std::path::Path;

use pairing::{Pairing, pair};
use roster::label;
pub use roster::{Author, MAX_ROSTER_SIZE, Roster};
use scale::parse_number;
use sheet::Edit;

use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{counted, escaped, excerpt};
use crate::results::{Document, SubmissionResult};

/// What the course systems write for a student who is excused. Such a cell is never replaced, since a mark would end
/// the exemption.
const EXCUSED: [&str; 3] = ["EX", "N/A", "Exempt"];

pub struct Filled {
    pub roster: Vec<u8>,
    /// Lines for the teacher: what was filled in, and every student who needs a second look.
    pub notes: Vec<String>,
}

/// The students who need a second look, grouped by the reason. [`Remarks::lines`] says what each list means.
#[derive(Default)]
struct Remarks {
    held: Vec<String>,
    absent: Vec<String>,
    not_in_roster: Vec<String>,
    overruled: Vec<String>,
    unjudged: Vec<String>,
    excused: Vec<String>,
    replaced: Vec<String>,
    over_maximum: Vec<String>,
    late: Vec<String>,
    late_and_decided: Vec<String>,
    perhaps_late: Vec<String>,
}

pub fn fill(roster: &Path, column: Option<&str>, document: &Document) -> Result<Filled> {
    ensure!(
        !document.conditions.scoring.minimize,
        "lower scores are better here, so they cannot be marks; add a [[part]] with `points` and `full-score`"
    );
    let is_unbounded = |each: &SubmissionResult| each.max_score.is_none() && !each.groups.is_empty();
    ensure!(
        !document.submissions.iter().any(is_unbounded),
        "the package sets no highest score, so no mark can be scaled from it; give it one, and grade again"
    );
    ensure!(
        document.submissions.iter().all(|each| each.full_mark() > 0.0),
        "the parts that were graded are worth no points; give them `points`, and grade again"
    );
    let roster = Roster::read(roster)?;
    fill_roster(&roster, column, &document.submissions).context(&roster.origin)
}

fn fill_roster(roster: &Roster, wanted: Option<&str>, class: &[SubmissionResult]) -> Result<Filled> {
    let Roster { sheet, layout, students, .. } = roster;
    let points = class.iter().map(SubmissionResult::full_mark).fold(0.0, f64::max);
    let (target, scale) = roster.mark_column(wanted, points)?;
    let (column, title) = (target.column, excerpt(&target.title));
    let Pairing { submissions, not_in_roster, overruled } = pair(roster, class)?;

    let labels =
        |places: Vec<usize>| places.iter().map(|&at| label(&class[at].name, class[at].upload.id.as_deref())).collect();
    let mut remarks =
        Remarks { not_in_roster: labels(not_in_roster), overruled: labels(overruled), ..Remarks::default() };
    let is_new_column = column == layout.headings.len();
    let heading = Edit { row: &sheet.rows[layout.heading_row], column, text: target.title.clone() };
    let (mut edits, mut filled) = (Vec::from_iter(is_new_column.then_some(heading)), 0);
    for (student, place) in students.iter().zip(submissions) {
        let row = &sheet.rows[student.row];
        let (label, before) = (student.label(), sheet.cell(row, column));
        let submission = place.map(|at| &class[at]);
        let share = remarks.mark_for(&label, submission, &before);
        let mark = share.map(|share| scale.mark(share));
        if let Some(mark) = mark.as_ref().filter(|_| share > Some(1.0)) {
            ensure!(
                !roster.is_moodle_worksheet(),
                "decisions.toml gives {label} {mark} out of {}, and Moodle takes no mark over the maximum; lower it there",
                excerpt(&target.maximum)
            );
            remarks.over_maximum.push(format!("{label}: {mark}"));
        }
        let has_other_mark = match parse_number(&before) {
            Some(before) => Some(before) != mark.as_deref().and_then(parse_number),
            // A word such as `Incomplete` is also a mark that the teacher has entered. A dash stands for no mark.
            None => mark.is_some() && before.contains(char::is_alphabetic) && before != "Needs Grading",
        };
        if has_other_mark && wanted.is_none() {
            bail!(
                "line {}: the column \"{title}\" already holds marks, which may be another assignment's; to replace \
                 them, name it with --column",
                sheet.line(row)
            );
        }
        if let Some((submission, mark)) = submission.zip(mark.as_ref()) {
            filled += 1;
            remarks.replaced.extend(has_other_mark.then(|| format!("{label}: {before} is now {mark}")));
            if submission.upload.late == Some(true) || roster.was_late(student) == Some(true) {
                let is_decided = submission.measured.is_some_and(|measured| Some(measured) != submission.mark());
                let list = if is_decided { &mut remarks.late_and_decided } else { &mut remarks.late };
                list.push(label);
            } else if roster.may_be_late(student) {
                remarks.perhaps_late.push(format!("{label}: {}", excerpt(&student.status)));
            }
        }
        edits.extend(mark.or(is_new_column.then(String::new)).map(|text| Edit { row, column, text }));
    }

    let summary =
        format!("Filled in {} out of {} under \"{title}\".", counted(filled, "mark"), excerpt(&target.maximum));
    Ok(Filled { roster: sheet.edited(&edits), notes: std::iter::once(summary).chain(remarks.lines()).collect() })
}

impl Remarks {
    /// Returns the share of the full mark that a student gets. If their cell must be left alone, it returns `None`, and
    /// adds the student to the list for that reason.
    fn mark_for(&mut self, label: &str, submission: Option<&SubmissionResult>, cell: &str) -> Option<f64> {
        match submission {
            None => self.absent.push(label.into()),
            Some(_) if EXCUSED.iter().any(|word| word.eq_ignore_ascii_case(cell)) => self.excused.push(label.into()),
            Some(submission) => {
                let is_given = submission.has_given_mark();
                match (submission.mark().filter(|_| submission.unplayed == 0 || is_given), &submission.review) {
                    (Some(mark), _) => return Some(share_of_full_mark(submission, mark)),
                    (None, Some(reason)) => {
                        self.held.push(format!("{label}: {}", escaped(reason)));
                        // The members of a group share one submission, so its lines are listed only once. TOML would
                        // refuse the same table twice if the teacher pasted them all.
                        let lines: Vec<_> =
                            submission.lines_to_paste().iter().map(|line| format!("  {line}")).collect();
                        if !self.held.contains(&lines[0]) {
                            self.held.extend(lines);
                        }
                    }
                    (None, None) => self.unjudged.push(label.into()),
                }
            }
        }
        None
    }

    fn lines(self) -> impl Iterator<Item = String> {
        let sections = [
            ("Held for review, so left as they were; to decide, paste their lines into decisions.toml", self.held),
            ("No submission, so left as they were", self.absent),
            ("Not in the roster, so without a mark", self.not_in_roster),
            ("Not counted, as decisions.toml gives their students another submission", self.overruled),
            ("Not judged in full, so left as they were; run `grade` again", self.unjudged),
            ("Excused in the roster, so left as they were", self.excused),
            ("Had another mark", self.replaced),
            ("Over the maximum, as decisions.toml says", self.over_maximum),
            ("Late, and marked without a penalty", self.late),
            ("Late, and marked as decisions.toml says", self.late_and_decided),
            ("Perhaps late by their status, and marked without a penalty for that", self.perhaps_late),
        ];
        sections.into_iter().filter(|(_, names)| !names.is_empty()).flat_map(|(heading, names)| {
            std::iter::once(format!("{heading}:")).chain(names.into_iter().map(|name| format!("  {name}")))
        })
    }
}

/// Converts a mark to a share of the full mark. Only the teacher can give more than the full mark. An earned score is
/// capped before `adjust` is added: 110 out of 100 with a penalty of 5 gives 95, and not 100.
fn share_of_full_mark(submission: &SubmissionResult, mark: f64) -> f64 {
    let is_given = submission.has_given_mark();
    let (full, earned) = (submission.full_mark(), submission.measured.unwrap_or(mark));
    let counted = if is_given || earned <= full { mark } else { full + (mark - earned) };
    // A sum of points may be over the full mark in its last bits.
    if (counted - full).abs() < 1e-9 { 1.0 } else { counted / full }
}
