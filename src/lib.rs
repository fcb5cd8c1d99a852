//! Referees a contestant program over a line protocol on its stdin and stdout.
//!
//! This crate is a command-line program; `docs/architecture.md` maps its modules.

mod base;
mod build;
mod cli;
mod course;
mod diagnose;
mod engine;
mod export;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod play;
mod problem;
mod process;
mod report;
mod results;
mod scoring;

/// Runs the command line of this process and returns its exit status.
pub fn main() -> std::process::ExitCode {
    process::run_main(cli::main)
}
