//! Referees a contestant program over a line protocol on its stdin and stdout.
#![allow(dead_code)]

mod comparison;
mod dictionary;
mod games;
mod process;
mod program;
mod protocol;
mod report;
mod results;
mod samples;
mod text;
mod verdict;

/// Runs the command line of this process and returns its exit status.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
