//! Tells a survey of the judge's files which of them are a command's solvers and outputs.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::case_files::TRANSCRIPT;
use crate::base::error::Result;
use crate::base::text::{self, MIB};
use crate::build::{SolverFiles, files_below};
use crate::course::feedback;
use crate::problem::{NotTheJudges, Plan, Survey};
use crate::report;
use crate::results::grade_folder::{Enrolled, Manifest};
use crate::results::{Settings, history};

const MAX_ROSTER: u64 = 16 * MIB;
/// A title may stand above the headings.
const ROWS_WITH_HEADINGS: usize = 10;
const ROSTER_HEADINGS: [&str; 6] = ["name", "student", "id", "login", "user", "mail"];

/// For a run of one solver. `others` are the files and folders that the command writes, and its table of languages.
///
/// Earlier solvers stay left out: those of the run that this one is `compared` with, and those of the history.
pub fn of_run(plan: &Plan, command: &[OsString], others: &[&Path], compared: Option<&Settings>) -> Result<Survey> {
    let mut known = NotTheJudges::new(is_our_output);
    if has_judge(plan) {
        known.paths = SolverFiles::new(&plan.spec.languages)?.all(command);
        known.paths.extend(others.iter().map(PathBuf::from));
        let numbers = history::numbers().unwrap_or_default();
        let last = numbers.into_iter().rev().find_map(|number| history::read(number).ok()?.conditions.settings);
        last.iter().chain(compared).for_each(|earlier| known.add_earlier(earlier));
    }
    plan.survey(known)
}

/// The settings of a grade folder. `paths` are the class, each of its submissions, and the table of languages.
pub fn of_grading(plan: &Plan, paths: Vec<PathBuf>, earlier: Option<&Manifest>) -> Result<Settings> {
    let mut known = NotTheJudges::new(is_our_output);
    known.paths = paths;
    let earlier_settings = earlier.and_then(|earlier| earlier.conditions().settings);
    if let Some((earlier, settings)) = earlier.zip(earlier_settings.as_ref()).filter(|_| has_judge(plan)) {
        known.add_earlier(settings);
        known.paths.extend(files_below(Path::new(".")).filter(|file| is_roster(file, &earlier.submissions)));
    }
    let mut settings = plan.settings_for_grading(known)?;
    if let Some(earlier) = earlier_settings {
        settings.nearby.carry_on_from(earlier.nearby);
    }
    Ok(settings)
}

fn is_our_output(path: &Path) -> bool {
    report::is_our_output(path) || [TRANSCRIPT, feedback::ZIP].iter().any(|kind| (kind.is_ours)(path))
}

fn has_judge(plan: &Plan) -> bool {
    !plan.problem.judge_files().is_empty()
}

/// Whether a file is a table of people that names at least half of the class, as a roster or a gradebook does.
/// A judge is not told who plays, so it has no use for one.
fn is_roster(file: &Path, class: &[Enrolled]) -> bool {
    let is_table =
        file.extension().is_some_and(|its| ["csv", "tsv", "xls"].iter().any(|it| its.eq_ignore_ascii_case(it)));
    let Some(bytes) = is_table.then(|| text::read_at_most(file, MAX_ROSTER).ok()).flatten() else { return false };
    let table = text::decode(&bytes).to_lowercase();
    let headings = table.lines().take(ROWS_WITH_HEADINGS).collect::<String>();
    let cells = table.split([',', ';', '\t', '\r', '\n', '"']).map(str::trim);
    // Moodle writes an id as "Participant 12", and a login may start an email address.
    let words: HashSet<&str> = cells.flat_map(|cell| cell.split([' ', '@']).chain([cell])).collect();
    let is_named = |submission: &&Enrolled| {
        // GitHub Classroom puts the assignment before the login, as in `hw3-jd42`.
        let login = submission.name.rsplit('-').next();
        let mut names = [Some(&*submission.name), submission.id.as_deref(), login].into_iter().flatten();
        names.any(|name| words.contains(&*name.to_lowercase()))
    };
    let named = class.iter().filter(is_named).count();
    ROSTER_HEADINGS.iter().any(|heading| headings.contains(heading)) && named > 0 && 2 * named >= class.len()
}
