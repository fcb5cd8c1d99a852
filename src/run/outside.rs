//! Someone else's interactive problem: an interactor and a folder of tests.

use std::path::{Path, PathBuf};

use super::test_folder::{self, Test};
use crate::error::{Result, ensure};
use crate::session::Judges;
use crate::text::shown_path;

pub struct OutsideProblem {
    pub judges: Judges,
    pub tests: Vec<Test>,
}

impl OutsideProblem {
    pub fn tests_in(folder: &Path) -> Result<Vec<Test>> {
        test_folder::read(folder)
    }

    /// What to build or start for an interactor or checker. In a Kattis package, a folder may have a `run` script.
    pub fn entry_point(given: &Path) -> Result<PathBuf> {
        let script = given.join("run");
        ensure!(
            script.is_file() || !given.join("build").is_file(),
            "{}: has a `build` script and no `run`; run that script in its folder first",
            shown_path(given)
        );
        Ok(if script.is_file() { script } else { given.into() })
    }
}
