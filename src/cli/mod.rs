//! The command line: a file for each subcommand.

mod case_files;
mod check;
mod compare;
mod compare_play;
mod contestant;
mod doctor;
mod earlier_run;
mod export;
mod flags;
mod grade;
mod help;
mod history;
mod init;
mod inputs;
mod manuals;
mod misplaced;
mod new;
mod notices;
mod output;
mod play;
mod problem_options;
mod program_options;
mod progress;
mod relay;
mod replay;
mod report;
mod run;
mod shared_options;
mod snapshot;
mod solve;
mod terminal;
mod validator;
mod values;
mod verify;
mod watch;
mod written_reports;

use std::io::Write;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::process::{EarlyKeeper, INTERRUPTED_STATUS};

const NAME: &str = env!("CARGO_PKG_NAME");

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Write a solver, or a game of your own, to start from
    New(new::Options),
    /// Play edge cases and a run's cases, and shrink the first failure
    Check(check::Options),
    /// Tell which solver is better or faster, and how surely
    Compare(compare::Options),
    /// List the runs made beside a referee.toml, or restore one
    History(history::Options),
    /// Show the answers for a dictionary, a board or a hand
    #[command(subcommand)]
    Solve(solve::Options),
    /// Take the solver's place in a game or any other problem
    Play(play::Options),
    /// Be the reference contestant, on stdin and stdout
    Contestant,
    /// Write a referee.toml: an assignment with weighted parts, or a contest
    Init(init::Options),
    /// Write a handout, a Gradescope autograder or a Kattis package
    Export(export::Options),
    /// Judge every submission in a folder or a zip, and rank them
    Grade(grade::Options),
    /// Turn saved results into a gradebook, feedback, a table or a page
    Report(report::Options),
    /// Judge a transcript again
    Replay(replay::Options),
    /// Check that a package's own submissions get the expected verdicts
    Verify(verify::Options),
    /// Show what this machine can measure, enforce and build
    Doctor(doctor::Options),
    /// Print the completion script for a shell
    Completions(manuals::CompletionOptions),
    /// Print the man page, or write those of all commands
    Man(manuals::ManOptions),
    /// Be the solver for `play` and `replay`
    #[command(hide = true, name = crate::diagnose::relay::COMMAND)]
    Relay(relay::Options),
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
    ValidatorAccepts = crate::play::KATTIS_ACCEPTS as isize,
    ValidatorRejects = crate::play::KATTIS_REJECTS as isize,
    Interrupted = INTERRUPTED_STATUS as isize,
}

pub fn main() -> ExitCode {
    notices::start();
    progress::start();
    let matches = parse();
    let status = misplaced::check_options(&matches).and_then(|()| match matches.subcommand() {
        Some(_) => dispatch(Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())),
        None => run::run(&run::Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())),
    });
    ExitCode::from(status.unwrap_or_else(|error| explain(&misplaced::with_hint(error, &matches))) as u8)
}

/// To start quickly, this defines only the options of a run, or only those of one subcommand. For help, or after a
/// mistake, the words are parsed again with the whole command line.
fn parse() -> ArgMatches {
    let first = std::env::args_os().nth(1).and_then(|word| word.into_string().ok()).unwrap_or_default();
    let bare = clap::Command::new(NAME);
    let needed = if first == "help" || Command::has_subcommand(&first) {
        Command::augment_subcommands(bare)
    } else {
        run::Options::augment_args(bare)
    };
    needed.try_get_matches().unwrap_or_else(|_| help::for_terminal().get_matches())
}

/// The options of a run, or else a subcommand.
fn whole_command_line() -> clap::Command {
    Command::augment_subcommands(run::Options::augment_args(clap::Command::new(NAME)))
        .version(env!("CARGO_PKG_VERSION"))
        .args_conflicts_with_subcommands(true)
        .subcommand_negates_reqs(true)
        .arg_required_else_help(true)
        .max_term_width(120)
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Contestant => contestant::run(),
        Command::Play(options) => play::run(&options),
        Command::Solve(options) => solve::run(&options),
        Command::Init(options) => init::run(&options),
        Command::Grade(options) => with_keeper(|| grade::run(&options)),
        Command::Report(options) => report::run(&options),
        Command::Check(options) => with_keeper(|| check::run(&options)),
        Command::History(options) => history::run(&options),
        Command::Compare(options) => with_keeper(|| compare::run(&options)),
        Command::Verify(options) => with_keeper(|| verify::run(&options)),
        Command::New(options) => new::run(&options),
        Command::Replay(options) => replay::run(&options),
        Command::Export(options) => with_keeper(|| export::run(&options)),
        Command::Doctor(options) => doctor::run(&options),
        Command::Completions(options) => manuals::completions(&options),
        Command::Man(options) => manuals::man(&options),
        Command::Relay(options) => relay::run(&options),
        Command::Validator(options) => validator::run(&options),
    }
}

/// Wraps work that plays cases. Its keeper is forked before the problem is loaded, because the memory of the referee at
/// that moment would count as the contestants'.
fn with_keeper<T>(work: impl FnOnce() -> T) -> T {
    let _keeper = EarlyKeeper::fork();
    work()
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
