//! Refuses a report if the teacher has hidden a part, or changed its points, since the class was graded.

use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result, ensure};
use crate::base::options::Options;
use crate::base::text::{excerpt, is_same_name, shown_path};
use crate::problem::part_rule;
use crate::problem::spec::keys::{HIDDEN, NAME, POINTS};
use crate::problem::spec::{self, Spec};
use crate::results::grade_folder;
use crate::scoring::{self, Group};

/// Fails if the assignment now hides a part that `scoring` does not. The assignment is the file that any of the grade
/// folders came from, or the `referee.toml` in the working folder if that has all the parts of the results.
pub fn ensure_none_is_newly_hidden(scoring: &Group, folders: &[PathBuf]) -> Result<()> {
    if scoring.is_package() || scoring.groups.iter().all(|part| part.hidden) {
        return Ok(());
    }
    for file in graded_assignments(folders)? {
        ensure_hides_no_more(&file, &parts_in(&file)?, scoring)?;
    }
    let file = Path::new(spec::FILE_NAME);
    let parts = parts_in(file)?;
    let is_in_file = |graded: &Group| parts.iter().any(|part| is_same_name(&part.name, &graded.name));
    if scoring.groups.iter().all(is_in_file) { ensure_hides_no_more(file, &parts, scoring) } else { Ok(()) }
}

/// Fails if the assignment that a grade folder came from now scores a part in another way than `scoring` does.
pub fn ensure_points_are_current(scoring: &Group, folders: &[PathBuf]) -> Result<()> {
    if scoring.is_package() || scoring.groups.is_empty() {
        return Ok(());
    }
    for file in graded_assignments(folders)? {
        for part in parts_in(&file)? {
            ensure!(
                scoring.groups.iter().all(|graded| !is_same_name(&graded.name, &part.name) || part.scores_as(graded)),
                "{} has changed the points or the scoring of the part {} since these results; run `grade` again, which \
                 plays nothing twice; if the change is for another assignment, move that file away while you write \
                 this report",
                shown_path(&file),
                excerpt(&part.name)
            );
        }
    }
    Ok(())
}

/// The `referee.toml` of each grade folder that was graded with one.
fn graded_assignments(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let manifests = folders.iter().map(|folder| grade_folder::read_manifest(folder)).collect::<Result<Vec<_>>>()?;
    Ok(manifests.into_iter().filter_map(|manifest| manifest?.assignment).map(PathBuf::from).collect())
}

struct Part {
    name: String,
    is_hidden: bool,
    rule: scoring::Part,
}

impl Part {
    fn new(options: &Options) -> Result<Self> {
        let rule = part_rule(options, options.get(&POINTS)?.unwrap_or_default())?;
        Ok(Self { name: options.get(&NAME)?.unwrap_or_default(), is_hidden: options.flag(&HIDDEN)?, rule })
    }

    fn scores_as(&self, graded: &Group) -> bool {
        graded.rule.part().is_none_or(|rule| *rule == self.rule)
    }
}

/// The parts of an assignment. There are none if the file is gone, as on another machine.
fn parts_in(file: &Path) -> Result<Vec<Part>> {
    if !file.is_file() {
        return Ok(Vec::new());
    }
    let spec = Spec::open(file).context("cannot tell which parts are hidden from students, or what they are worth")?;
    spec.parts.iter().map(|part| Part::new(&spec.defaults.overridden_by(part))).collect()
}

fn ensure_hides_no_more(file: &Path, parts: &[Part], scoring: &Group) -> Result<()> {
    for shown in scoring.groups.iter().filter(|graded| !graded.hidden) {
        ensure!(
            !parts.iter().any(|part| part.is_hidden && is_same_name(&part.name, &shown.name)),
            "{} now hides the part {}, but these results do not; run `grade` again, which plays nothing twice",
            shown_path(file),
            excerpt(&shown.name)
        );
    }
    Ok(())
}
