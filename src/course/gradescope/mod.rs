//! Gradescope's autograder: a zip of this program, the assignment, and the two scripts that Gradescope calls.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::assignment_copy::{self, AssignmentCopy};
use crate::base::error::{OrMachine, Result, ensure};
use crate::export::folder::NewFolder;
use crate::export::own_program;
use crate::problem::Plan;
use crate::problem::spec::keys::{CONTEST, INTERACTOR};

pub const ZIP_NAME: &str = "autograder.zip";

const COMMENT: &str = "Do not add a seed: each upload must get new cases, as students see the earlier ones.";

pub fn write(plan: &Plan, path: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the autograder holds this very program, so export it on Linux");
    ensure!(
        !plan.spec.top_level().flag(&CONTEST)?,
        "Gradescope grades each upload alone, so in a contest each would be the best; take `contest` out of the file"
    );
    ensure!(
        !plan.spec.parts.is_empty() || plan.spec.top_level().given(&INTERACTOR).is_none(),
        "Gradescope would take the judge's own score for the mark; add a [[part]] with `points` and `full-score`"
    );
    assignment_copy::languages::ensure_no_personal_paths(&plan.spec)?;
    let copy = AssignmentCopy::new(plan, &assignment_copy::parts(plan)?, &[], COMMENT)?;
    NewFolder::fill(path, |folder| {
        folder.add(ZIP_NAME, zipped(&own_program()?, &copy).or_machine("cannot make the zip")?)
    })
}

fn zipped(program: &[u8], assignment: &AssignmentCopy) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8], mode| -> ZipResult<()> {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(content)?)
    };
    add("setup.sh", setup_script(assignment).as_bytes(), 0o755)?;
    add("run_autograder", include_bytes!("run_autograder"), 0o755)?;
    add("referee", program, 0o700)?;
    for (name, file) in &assignment.files {
        add(&format!("assignment/{name}"), &file.content, if file.is_executable { 0o700 } else { 0o600 })?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The script also marks the judge's executable files again, in case the zip is unpacked without its permissions.
fn setup_script(assignment: &AssignmentCopy) -> String {
    let executables = assignment.files.iter().filter(|(_, file)| file.is_executable);
    let commands =
        executables.map(|(name, _)| format!("chmod u+x \"$source\"/assignment/{}\n", shell_words::quote(name)));
    include_str!("setup.sh").to_owned() + &String::from_iter(commands)
}
