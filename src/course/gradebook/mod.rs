//! Fills marks into the roster that Canvas, Moodle or Blackboard exported, and leaves the rest of it as it was.

mod layout;
mod pairing;
mod scale;
mod sheet;

use std::path::Path;

use layout::Layout;
use pairing::{Pairing, pair};
use scale::Scale;
use sheet::{Edit, Sheet};

use crate::base::error::{Context, Result, ensure};
use crate::base::text::{self, MIB, counted, escaped, excerpt, shown_path};
use crate::results::{Document, Submission};

const MAX_ROSTER: u64 = 16 * MIB;

/// What the systems write for a student who need not hand in. A mark would undo that.
const EXCUSED: [&str; 3] = ["EX", "N/A", "Exempt"];

pub struct Filled {
    pub roster: Vec<u8>,
    /// Lines for the teacher: what was filled in, and every student who needs a second look.
    pub notes: Vec<String>,
}

pub fn fill(roster: &Path, column: Option<&str>, document: &Document) -> Result<Filled> {
    ensure!(
        !document.conditions.scoring.minimize,
        "a score in which lower is better is no mark; give the problem a [[part]] with `points` and `full-score`"
    );
    let is_unbounded = |each: &Submission| each.max_score.is_none() && !each.groups.is_empty();
    ensure!(
        !document.submissions.iter().any(is_unbounded),
        "the package sets no highest score, so no mark can be scaled from it; give it one, and grade again"
    );
    ensure!(
        document.submissions.iter().all(|each| each.full_mark() > 0.0),
        "the parts that were graded are worth no points; give them `points`, and grade again"
    );
    let file = text::read_at_most(roster, MAX_ROSTER)?;
    fill_file(&file, column, &document.submissions).with_context(|| shown_path(roster))
}

fn fill_file(file: &[u8], column: Option<&str>, class: &[Submission]) -> Result<Filled> {
    let sheets = [b',', b';', b'\t'].into_iter().map(|delimiter| Sheet::new(file, delimiter));
    let (layout, sheet) = sheets.filter_map(|sheet| Some((Layout::find(&sheet, column)?, sheet))).next().context(
        "not a roster; give the CSV file of Canvas's gradebook, Moodle's grading worksheet or Blackboard's grade \
         centre. For a worksheet that is not in English, name its column of marks with --column",
    )?;
    let students = layout.students(&sheet)?;
    let assignment = layout.assignment(&sheet, &students, column)?;
    let scale =
        Scale::new(&assignment.maximum, sheet.delimiter).with_context(|| format!("line {}", assignment.line))?;
    for student in &students {
        ensure!(
            !is_rewritten_number(&student.id),
            "line {}: a spreadsheet has turned an id into \"{}\"; give the file as the course system exported it",
            sheet.line(student.row),
            excerpt(&student.id)
        );
    }
    let Pairing { submissions, strangers } = pair(&students, class)?;

    let mut edits = Vec::new();
    let [mut absent, mut unjudged, mut excused, mut replaced, mut late] = [const { Vec::new() }; 5];
    for (student, submission) in students.iter().zip(submissions) {
        let (label, before) = (label(&student.name, Some(&student.id)), sheet.cell(student.row, assignment.column));
        let Some(submission) = submission else {
            absent.push(label);
            continue;
        };
        if EXCUSED.iter().any(|word| word.eq_ignore_ascii_case(&before)) {
            excused.push(label);
        } else if let Some(mark) = submission.mark().filter(|_| submission.unplayed == 0) {
            let text = scale.mark(mark / submission.full_mark());
            if number(&before).is_some_and(|before| Some(before) != number(&text)) {
                replaced.push(format!("{label}: {before} is now {text}"));
            }
            late.extend((submission.late == Some(true)).then_some(label));
            edits.push(Edit { row: student.row, column: assignment.column, text });
        } else {
            unjudged.push(label);
        }
    }

    let (filled, title) = (counted(edits.len(), "mark"), excerpt(&assignment.title));
    let mut notes = vec![format!("Filled in {filled} out of {} under \"{title}\".", excerpt(&assignment.maximum))];
    for (heading, names) in [
        ("No submission, so left as they were", absent),
        (
            "Not in the roster, so without a mark",
            strangers.iter().map(|each| label(&each.name, each.id.as_deref())).collect(),
        ),
        ("Not judged in full, so left as they were; run `grade` again", unjudged),
        ("Excused in the roster, so left as they were", excused),
        ("Had another mark", replaced),
        ("Late, and marked without a penalty", late),
    ] {
        notes.extend((!names.is_empty()).then(|| format!("{heading}:")));
        notes.extend(names.iter().map(|name| format!("  {name}")));
    }
    Ok(Filled { roster: sheet.edited(&edits), notes })
}

/// Such as `101.0` or `1.2E+11`. The course system would not know it again either.
fn is_rewritten_number(id: &str) -> bool {
    number(id).is_some() && id.contains(['.', ',', '+'])
}

fn label(name: &str, id: Option<&str>) -> String {
    escaped(id.map_or_else(|| name.to_owned(), |id| format!("{name} ({id})")))
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}
