//! Referees a contestant program over a line protocol on its stdin and stdout.
//!
//! This crate is a command-line program; `docs/architecture.md` maps its modules.

mod archive;
mod chance;
mod choice;
mod class;
mod cli;
mod comparison;
mod dictionary;
mod engine;
mod error;
mod export;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod history;
mod options;
mod problem;
mod process;
mod program;
mod progress;
mod protocol;
mod report;
mod results;
mod samples;
mod session;
mod spec;
mod store;
mod stored;
mod text;
mod toml_file;
mod transcript;
mod units;
mod verdict;

/// Runs the command line of this process and returns its exit status.
pub fn main() -> std::process::ExitCode {
    process::run_main(cli::main)
}
