//! Finds the settings that must stay the same for a grade folder's stored cases to be reused. They include the files
//! that an interactor or a checker may read.

use std::collections::HashSet;
use std::path::Path;

use crate::base::error::Result;
use crate::base::text;
use crate::build::files_below;
use crate::course::gradebook::{MAX_ROSTER_SIZE, Roster};
use crate::problem::{Plan, Survey, UnrelatedFiles};
use crate::results::Settings;
use crate::results::grade_folder::{Manifest, SubmissionRecord};

/// A title may stand above the headings.
const ROWS_WITH_HEADINGS: usize = 10;
const ROSTER_HEADINGS: [&str; 6] = ["name", "student", "id", "login", "user", "mail"];

/// Returns the settings, and a survey of the judge's files, with which the caller checks after grading that none has
/// changed.
///
/// `earlier` is the manifest that the folder has already. Three kinds of file do not count as the judge's: those that
/// the earlier grading left out, a course system's roster, and, unless this grading `starts_over`, any other roster
/// that has been added since.
pub fn find(
    plan: &Plan,
    mut unrelated: UnrelatedFiles,
    earlier: Option<&Manifest>,
    starts_over: bool,
) -> Result<(Settings, Survey)> {
    let class = earlier.map_or(&[][..], |earlier| &earlier.submissions);
    let earlier_settings = earlier.and_then(|earlier| earlier.conditions().settings);
    if let Some(settings) = earlier_settings.as_ref().filter(|_| plan.has_outside_judge()) {
        unrelated.add_earlier(settings);
        unrelated.paths.extend(files_below(Path::new(".")).filter(|file| is_exported_roster(file, class)));
    }
    let mut survey = plan.survey_for_grading(unrelated)?;
    if let Some(settings) = earlier_settings.as_ref().filter(|_| !starts_over) {
        survey.ignore(|name, file| !settings.nearby.files.contains_key(name) && is_roster(file, class));
    }
    let mut settings = plan.settings()?;
    settings.nearby = survey.files().clone();
    if let Some(earlier_settings) = earlier_settings {
        settings.nearby.adopt_digests_if_unchanged(earlier_settings.nearby);
    }
    Ok((settings, survey))
}

/// Whether a file is this class's roster in the layout of Canvas, Moodle or Blackboard, which no judge's data has.
pub fn is_exported_roster(file: &Path, class: &[SubmissionRecord]) -> bool {
    is_roster(file, class) && Roster::read(file).is_ok_and(|roster| roster.is_from_course_system())
}

/// Whether a file is a table of people that names at least half of the class, as a roster or a gradebook does.
/// A judge's own data can look the same.
fn is_roster(file: &Path, class: &[SubmissionRecord]) -> bool {
    let is_table =
        file.extension().is_some_and(|its| ["csv", "tsv", "xls"].iter().any(|it| its.eq_ignore_ascii_case(it)));
    let Some(bytes) = is_table.then(|| text::read_at_most(file, MAX_ROSTER_SIZE).ok()).flatten() else { return false };
    let table = text::decode(&bytes).to_lowercase();
    let headings = table.lines().take(ROWS_WITH_HEADINGS).collect::<String>();
    let cells = table.split([',', ';', '\t', '\r', '\n', '"']).map(str::trim);
    // Moodle writes an id as "Participant 12", and a login may start an email address.
    let words: HashSet<&str> = cells.flat_map(|cell| cell.split([' ', '@']).chain([cell])).collect();
    let is_named = |submission: &&SubmissionRecord| {
        // GitHub Classroom puts the assignment before the login, as in `hw3-jd42`.
        let login = submission.name.rsplit('-').next();
        let mut names = [Some(&*submission.name), submission.upload.id.as_deref(), login].into_iter().flatten();
        names.any(|name| words.contains(&*name.to_lowercase()))
    };
    let named = class.iter().filter(is_named).count();
    ROSTER_HEADINGS.iter().any(|heading| headings.contains(heading)) && named > 0 && 2 * named >= class.len()
}
