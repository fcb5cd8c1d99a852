//! Gradescope's autograder: a zip of this program, the assignment, and the two scripts that Gradescope calls.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::assignment_copy;
use crate::base::error::{OrMachine, Result, ensure};
use crate::export::folder::NewFolder;
use crate::export::own_program;
use crate::problem::Plan;
use crate::problem::spec::keys::CONTEST;

pub const ZIP_NAME: &str = "autograder.zip";

const COMMENT: &str = "Do not add a seed: each upload must get new cases, as students see the earlier ones.";
const SCRIPTS: [(&str, &str); 2] =
    [("setup.sh", include_str!("setup.sh")), ("run_autograder", include_str!("run_autograder"))];

pub fn write(plan: &Plan, path: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the autograder holds this very program, so export it on Linux");
    ensure!(
        !plan.spec.top_level().flag(&CONTEST)?,
        "Gradescope grades each upload alone, so in a contest each would be the best; take `contest` out of the file"
    );
    let files = assignment_copy::files(&plan.spec, &assignment_copy::parts(plan)?, COMMENT)?;
    NewFolder::fill(path, |folder| {
        folder.add(ZIP_NAME, zipped(&own_program()?, &files).or_machine("cannot make the zip")?)
    })
}

fn zipped(program: &[u8], assignment: &assignment_copy::Files) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8], mode| -> ZipResult<()> {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(content)?)
    };
    for (name, script) in SCRIPTS {
        add(name, script.as_bytes(), 0o755)?;
    }
    add("referee", program, 0o700)?;
    for (name, content) in assignment {
        add(&format!("assignment/{name}"), content, 0o600)?;
    }
    Ok(zip.finish()?.into_inner())
}
