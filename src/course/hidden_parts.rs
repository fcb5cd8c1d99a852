//! Keeps a report from showing students a part that the teacher has hidden since it was graded.

use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result, ensure};
use crate::base::text::{excerpt, is_same_name, shown_path};
use crate::problem::spec::keys::{HIDDEN, NAME};
use crate::problem::spec::{self, Spec};
use crate::results::grade_folder;
use crate::scoring::Group;

/// Fails if the assignment now hides a part that `scoring` does not. The assignment is the file that any of the grade
/// folders came from, or the `referee.toml` in the working folder if that has all the parts of the results.
pub fn ensure_none_is_newly_hidden(scoring: &Group, folders: &[PathBuf]) -> Result<()> {
    if scoring.is_package() || scoring.groups.iter().all(|part| part.hidden) {
        return Ok(());
    }
    for folder in folders {
        if let Some(file) = grade_folder::read_manifest(folder)?.and_then(|manifest| manifest.assignment) {
            let file = Path::new(&file);
            ensure_hides_no_more(file, &parts_in(file)?, scoring)?;
        }
    }
    let file = Path::new(spec::FILE_NAME);
    let parts = parts_in(file)?;
    let is_in_file = |graded: &Group| parts.iter().any(|part| is_same_name(&part.name, &graded.name));
    if scoring.groups.iter().all(is_in_file) { ensure_hides_no_more(file, &parts, scoring) } else { Ok(()) }
}

struct Part {
    name: String,
    is_hidden: bool,
}

/// The parts of an assignment. There are none if the file is gone, as on another machine.
fn parts_in(file: &Path) -> Result<Vec<Part>> {
    if !file.is_file() {
        return Ok(Vec::new());
    }
    let spec = Spec::open(file).context("cannot tell which parts are hidden from students")?;
    let parts = spec.parts.iter().map(|part| spec.defaults.overridden_by(part));
    parts.map(|part| Ok(Part { name: part.get(&NAME)?.unwrap_or_default(), is_hidden: part.flag(&HIDDEN)? })).collect()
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
