//! A problem of our games, written out for another judge or for students. There is a module for each format.

mod assignment;
mod folder;
pub mod gradescope;
pub mod handout;
pub mod kattis;
mod sample;
mod statement;
pub mod validator;

use crate::error::{OrMachine, Result};

/// The subcommand that a Kattis package's `run` scripts call.
pub const VALIDATOR_COMMAND: &str = "package-validator";

/// Another judge gets a copy of this program, so that the rules exist once.
fn own_program() -> Result<Vec<u8>> {
    crate::process::own_program().and_then(std::fs::read).or_machine("cannot read the referee's own program")
}
