//! What `-h`, `--help`, the man pages and the completions say. To keep startup fast, these texts are built only when
//! one of them is asked for or the command line has a mistake.

use std::fmt::Write;

use clap::{Arg, Command};

use super::whole_command_line;
use crate::games::GAMES;
use crate::problem::spec::keys::{INTERACTOR, TIME_LIMIT};

const ABOUT: &str = "Judges a program at word guessing, Boggle, 24 or any interactive problem.";

const USAGE: &str = "referee [OPTIONS] <PROGRAM> [ARGS]...
       referee <COMMAND> ...";

const EXAMPLES: &str = "\
Examples:
  referee --game word --reference              judge the built-in solver
  referee new --game word --lang python mine   write a solver to start from
  referee --game word mine                     judge a program, source or folder
  referee --game 24 --hand '3 3 8 8' -v a.py   one hand, with the dialogue shown
  referee --problem guess.zip a.cpp            play a Kattis or Polygon package
  referee grade --game 24 --out results class  grade a folder of submissions";

const EXIT_STATUSES: &str = "\
Exit status: 0 AC (or AC/PA at or over --min-score), 1 any other result of the
contestant, 2 bad usage or input, 3 JE, 130 interrupted.";

const COMMANDS_BY_USER: [(&str, &[&str]); 4] = [
    ("Contestants", &["new", "check", "compare", "history", "solve", "play", "contestant"]),
    ("Teachers", &["init", "export", "grade", "report", "replay"]),
    ("Problem setters", &["verify", "export"]),
    ("Setting up", &["doctor", "completions", "man"]),
];

/// The options of a run that `-h` shows, each in one line.
const COMMON_OPTIONS: [(&str, &str); 7] = [
    ("--game <GAME>", "The game to play, such as word"),
    ("--problem <PATH>", "Or an assignment or a package [default: ./referee.toml]"),
    ("--reference", "Judge the built-in solver in place of PROGRAM"),
    ("--case <NAME>", "Play only this case"),
    ("--seed <N>", "Deal other cases"),
    ("--html <FILE>", "Also write a page that shows every round"),
    ("-v", "Show the dialogue as it happens"),
];

const NEXT_STEPS: &str = "\
Try `referee --game word --reference`.
`referee --help` lists every option; `referee COMMAND -h` explains a command.";

/// What `-h` shows of the commands whose options do not fit on one screen.
const SHORT_LISTS: [(&str, &[&str]); 6] = [
    ("check", &["game", "problem", "case", "seed"]),
    ("compare", &["game", "problem", "cases"]),
    ("export", &["format", "scoring", "game", "problem", "seed"]),
    ("grade", &["out", "from", "regrade", "no-sandbox", "game", "problem"]),
    ("play", &["problem", "interactor", "case", "seed"]),
    ("replay", &["problem", "min-score", "json", "html"]),
];

/// The whole command line, for man pages and completions.
pub fn for_manuals() -> Command {
    described(whole_command_line().disable_help_subcommand(true))
}

/// Lists the subcommands by who uses them, and keeps `-h` to one screen.
pub fn for_terminal() -> Command {
    let command = described(whole_command_line());
    let (short, long) = (short_page(&command), commands_explained(&command));
    command
        .help_template("{about-with-newline}\n{usage-heading} {usage}\n\n{before-help}{all-args}{after-help}")
        .before_help(short)
        .before_long_help(long)
        .mut_args(|argument| argument.hide_short_help(true))
        .mut_subcommands(|subcommand| with_short_list(subcommand).hide(true))
}

fn described(command: Command) -> Command {
    let command = command.about(ABOUT).long_about(format!("{ABOUT}\n\n{EXAMPLES}"));
    let mut command = command.override_usage(USAGE).after_long_help(EXIT_STATUSES);
    // A subcommand has no options until it is built.
    command.build();
    with_default_time_limits(command).mut_subcommands(with_default_time_limits)
}

fn with_default_time_limits(command: Command) -> Command {
    if !command.get_arguments().any(|argument| argument.get_id() == INTERACTOR.name()) {
        return command;
    }
    let games: Vec<_> = GAMES.iter().map(|game| format!("{:?} for {}", game.dealing.time_limit, game.name)).collect();
    let (help, games) = (TIME_LIMIT.definition.help, games.join(", "));
    let help = format!("{help} [default: per 20 rounds, {games}; 2s with an interactor]");
    command.mut_args(|argument| if argument.get_id() == TIME_LIMIT.name() { argument.help(&help) } else { argument })
}

fn with_short_list(command: Command) -> Command {
    let Some((name, shown)) = SHORT_LISTS.iter().find(|(name, _)| *name == command.get_name()) else {
        return command;
    };
    let hide_unless_shown = |argument: Arg| {
        let is_hidden = argument.get_long().is_some_and(|long| !shown.contains(&long));
        argument.hide_short_help(is_hidden)
    };
    command
        .mut_args(hide_unless_shown)
        .after_help(format!("`referee {name} --help` lists every option."))
        .after_long_help("")
}

fn short_page(command: &Command) -> String {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut page = format!("{header}Commands:{header:#}\n");
    for (users, names) in COMMANDS_BY_USER {
        let _ = writeln!(page, "  {users:17} {literal}{}{literal:#}", names.join(", "));
    }
    let _ = writeln!(page, "\n{header}Common options, which go before PROGRAM:{header:#}");
    for (option, meaning) in COMMON_OPTIONS {
        let _ = writeln!(page, "  {literal}{option:17}{literal:#} {meaning}");
    }
    page + "\n" + NEXT_STEPS
}

fn commands_explained(command: &Command) -> String {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let group = |(users, names): (&str, &[&str])| {
        let mut group = format!("{header}{users}:{header:#}");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (subcommand.get_name(), subcommand.get_about().cloned().unwrap_or_default());
            let _ = write!(group, "\n  {literal}{name:12}{literal:#} {about}");
        }
        group
    };
    COMMANDS_BY_USER.map(group).join("\n\n")
}
