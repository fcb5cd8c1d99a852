//! Writes a built-in game as a package for Kattis or DOMjudge. The handout and Gradescope's autograder are in `course`,
//! and use the folder, the sample and the statement from here.

pub mod folder;
pub mod kattis;
pub mod sample;
pub mod statement;
pub mod validator;

use std::env::consts::{ARCH, OS};

use crate::base::error::{OrMachine, Result};

/// The subcommand that a Kattis package's `run` scripts call.
pub const VALIDATOR_COMMAND: &str = "package-validator";

/// The bytes of this program. Another judge gets a copy of it, so that the rules are not written twice.
pub fn own_program() -> Result<Vec<u8>> {
    crate::process::own_program().and_then(std::fs::read).or_machine("cannot read the referee's own program")
}

/// Says what another machine needs in order to run that copy. A static Linux program needs nothing, and has no warning.
pub fn portability_warning() -> Option<String> {
    (!crate::process::RUNS_ON_ANY_LINUX).then(|| {
        format!(
            "the export holds this very program, which needs {ARCH} {OS} with a C library at least as new as this \
             machine's; for any x86-64 Linux, export with the static program that docs/install.md describes"
        )
    })
}
