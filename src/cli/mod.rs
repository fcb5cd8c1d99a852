//! The command line: a file for each subcommand.

mod check;
mod compare;
mod contestant;
mod doctor;
mod earlier_run;
mod export;
mod flags;
mod grade;
mod history;
mod init;
mod manuals;
mod new;
mod output;
mod play;
mod problem_options;
mod program_options;
mod replay;
mod report;
mod run;
mod shared_options;
mod solve;
mod validator;
mod values;
mod verify;
mod watch;

use std::io::Write;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{Parser, Subcommand};

use crate::error::{Error, Result};
use crate::process::INTERRUPTED_STATUS;
use crate::text;

const ABOUT: &str = "\
Referees word guessing, Boggle, 24 or any interactive problem against a program in any language.

Examples:
  referee --game word --reference              watch the reference contestant
  referee new --game word --lang python mine   write a starter solver
  referee --game word ./my_solver              judge a program, a source file or a folder
  referee --game 24 --hand '3 3 8 8' -v a.py   one hand, with the dialogue shown
  referee grade --game boggle --out results submissions/";

const EXIT_STATUSES: &str = "\
Exit status: 0 AC (or AC/PA at or over --min-score), 1 any other result of the contestant,
2 bad usage or input, 3 JE, 130 interrupted.";

#[derive(Parser)]
#[command(version, about = ABOUT, after_help = EXIT_STATUSES, max_term_width = 120)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, arg_required_else_help = true)]
#[command(override_usage = "referee --game <GAME> [OPTIONS] [--] <PROGRAM> [ARGS]...
       referee --game <GAME> [OPTIONS] --reference
       referee [--problem <PATH>] [OPTIONS] <PROGRAM> [ARGS]...
       referee --interactor <PROG> --convention <NAME> [--tests <DIR>] [OPTIONS] <PROGRAM> [ARGS]...
       referee <COMMAND>")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Be the reference contestant, on stdin and stdout
    Contestant,
    /// Play a game yourself
    Play(play::Options),
    /// Solve a dictionary, a board or a hand
    #[command(subcommand)]
    Solve(solve::Options),
    /// Write a referee.toml: an assignment with weighted parts
    Init(init::Options),
    /// Judge every submission in a folder, and rank them
    Grade(grade::Options),
    /// Print saved runs or grade folders as text, JSON, CSV, JUnit, Gradescope or a page
    Report(report::Options),
    /// Play edge cases and a run's cases, and shrink the first failure
    Check(check::Options),
    /// List the runs that were made beside a referee.toml
    History(history::Options),
    /// Tell which of two solvers is better, and how surely
    Compare(compare::Options),
    /// Judge a problem package's own submissions, and check them against their labels
    Verify(verify::Options),
    /// Write a starter solver
    New(new::Options),
    /// Judge a transcript again
    Replay(replay::Options),
    /// Write a problem as a Kattis package, a handout for students or a Gradescope autograder
    Export(export::Options),
    /// Show what this machine can measure, enforce and build
    Doctor(doctor::Options),
    /// Print the completion script for a shell
    Completions(manuals::CompletionOptions),
    /// Print the man page, or write those of all commands
    Man(manuals::ManOptions),
    /// Be a validator of an exported package
    #[command(subcommand, hide = true, name = crate::export::VALIDATOR_COMMAND)]
    Validator(validator::Options),
}

/// The exit status.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
    RefereeFailed = 3,
    ValidatorAccepts = crate::session::KATTIS_ACCEPTS as isize,
    ValidatorRejects = crate::session::KATTIS_REJECTS as isize,
    Interrupted = INTERRUPTED_STATUS as isize,
}

pub fn main() -> ExitCode {
    ExitCode::from(dispatch(Arguments::parse()).unwrap_or_else(|error| explain(&error)) as u8)
}

fn dispatch(arguments: Arguments) -> Result<Status> {
    match arguments.command {
        None => run::run(&arguments.run),
        Some(Command::Contestant) => contestant::run(),
        Some(Command::Play(options)) => play::run(&options),
        Some(Command::Solve(options)) => solve::run(&options),
        Some(Command::Init(options)) => init::run(&options),
        Some(Command::Grade(options)) => grade::run(&options),
        Some(Command::Report(options)) => report::run(&options),
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::History(options)) => history::run(&options),
        Some(Command::Compare(options)) => compare::run(&options),
        Some(Command::Verify(options)) => verify::run(&options),
        Some(Command::New(options)) => new::run(&options),
        Some(Command::Replay(options)) => replay::run(&options),
        Some(Command::Export(options)) => export::run(&options),
        Some(Command::Doctor(options)) => doctor::run(&options),
        Some(Command::Completions(options)) => manuals::completions(&options),
        Some(Command::Man(options)) => manuals::man(&options),
        Some(Command::Validator(options)) => validator::run(&options),
    }
}

/// Prints an error, and gives the exit status of whoever is at fault.
fn explain(error: &Error) -> Status {
    let status = match error {
        Error::Input(_) | Error::Program(_) => Status::BadInput,
        Error::Machine(_) | Error::Interactor(_) => Status::RefereeFailed,
        Error::ClosedOutput => return Status::Passed,
        Error::Interrupted => return Status::Interrupted,
    };
    let style = AnsiColor::Red.on_default().bold();
    let lines: Vec<String> = error.to_string().lines().map(text::escaped).collect();
    let _ = writeln!(anstream::stderr(), "{style}error:{style:#} {}", lines.join("\n"));
    status
}
