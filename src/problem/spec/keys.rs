//! The options of a problem that are not a game's own, and which of them each kind of problem takes.

use std::time::Duration;

use crate::base::choice;
use crate::base::options::{Definition, Key, Shape, from_str, number_in};
use crate::base::text::escaped;
use crate::base::units;
use crate::games::{self, DICT, GAMES, Game, ROUNDS, WORDS};
use crate::play::{Convention, Pattern};

pub const MAX_CASES: usize = 1_000_000;
const MAX_PROCESSES: usize = 64;
const MAX_NAME: usize = 40;
const MAX_POINTS: f64 = 1e9;

pub const GAME: Key<&Game> = Key::new("game", "GAME", "The game to referee", game)
    .with_choices(|| GAMES.iter().map(|game| (game.name, "")).collect())
    .conflicts_with(&["interactor"]);
pub const SEED: Key<u64> =
    Key::new("seed", "N", "A seed always deals the same cases [default: 1; a fresh one for grade]", |value| {
        number_in(value, 0..=u64::MAX)
    });
pub const CASES: Key<usize> =
    Key::new("cases", "N", "The number of cases; more cases reuse the default sizes, with new deals", |value| {
        number_in(value, 1..=MAX_CASES)
    });
pub const MAX_MISSES: Key<u64> = Key::new(
    "max-misses",
    "N",
    "The rejected guesses allowed in a round [default: 1000; in the word game, 1000 more than its words]",
    |value| number_in(value, 0..=u64::MAX),
);

pub const MAIN: Key<String> = Key::new("main", "NAME", "The file that starts a program that is a folder", from_str);

pub const TIME_LIMIT: Key<Duration> = Key::new("time-limit", "TIME", "CPU time for a case, such as 1.5s", units::time);
pub const WALL_LIMIT: Key<Duration> =
    Key::new("wall-limit", "TIME", "Wall time for a case [default: 3 x the CPU limit + 2s]", units::time);
pub const MEMORY_LIMIT: Key<u64> = Key::new("memory-limit", "SIZE", "Resident memory [default: 512M]", units::memory);

pub const INTERACTOR: Key<String> = Key::path(
    "interactor",
    "PROG",
    "Its interactor: an executable, a source file, a folder, or a command in quotes, which may have {solver}, {input}, {answer} and {output}",
);
pub const CONVENTION: Key<Convention> = Key::choice(
    "convention",
    "NAME",
    "How the interactor is called and how it answers [default with a placeholder: exit]",
);
pub const TESTS: Key<String> =
    Key::path("tests", "PATH", "One test, or a folder of them [default: a number from the seed for each case]");
pub const CHECKER: Key<String> = Key::path("checker", "PROG", "A testlib checker, run on the interactor's output");
pub const ACCEPT: Key<Pattern> =
    Key::new("accept", "REGEX", "A case is AC only if a line of the judge's own output matches", Pattern::new);
pub const SCORE: Key<Pattern> = Key::new(
    "score",
    "REGEX",
    "The first group of the last match in the judge's own output is the score",
    Pattern::with_group,
);
pub const PROCESSES: Key<usize> =
    Key::new("processes", "N", "How many processes of the solver a CMS manager talks to [default: 1]", |value| {
        number_in(value, 1..=MAX_PROCESSES)
    });
pub const FIFO_ARGUMENTS: Key<bool> =
    Key::flag("fifo-arguments", "The solver of a CMS task takes the paths of its FIFOs as arguments");
pub const INCLUDE: Key<String> = Key::path("include", "DIR", "Files that are built with the solver, such as a stub");
pub const MINIMIZE: Key<bool> = Key::flag("minimize", "A lower score is better");

// These are given in `referee.toml` only, so they need no help.
pub const NAME: Key<String> = Key::new("name", "", "", part_name);
pub const POINTS: Key<f64> = Key::new("points", "", "", |value| {
    let points = value.parse().ok().filter(|points| (0.0..=MAX_POINTS).contains(points));
    points.ok_or(format!("expected a number from 0 to {MAX_POINTS}"))
});
pub const FULL_SCORE: Key<f64> = Key::new("full-score", "", "", |value| {
    value.parse().ok().filter(|score: &f64| score.is_normal() && *score > 0.0).ok_or("expected a number over 0".into())
});
pub const ALL_OR_NOTHING: Key<bool> = Key::flag("all-or-nothing", "");
pub const BY_ROUND: Key<bool> = Key::flag("by-round", "");
pub const CONTEST: Key<bool> = Key::flag("contest", "");
pub const HIDDEN: Key<bool> = Key::flag("hidden", "");
pub const STATEMENT: Key<String> = Key::path("statement", "", "");
pub const FILES: Key<String> = Key::new("files", "", "", from_str).shaped(Shape::Repeated);

pub const OF_CASES: &[Definition] = &[SEED.definition, CASES.definition];
pub const OF_LIMITS: &[Definition] = &[TIME_LIMIT.definition, WALL_LIMIT.definition, MEMORY_LIMIT.definition];
pub const OF_EVERY_GAME: &[Definition] = &[MAX_MISSES.definition, ROUNDS.definition];
pub const OF_DICTIONARIES: &[Definition] = &[DICT.definition, WORDS.definition];
pub const OF_INTERACTORS: &[Definition] = &[
    INTERACTOR.definition,
    CONVENTION.definition,
    TESTS.definition,
    CHECKER.definition,
    ACCEPT.definition,
    SCORE.definition,
    PROCESSES.definition,
    FIFO_ARGUMENTS.definition,
    INCLUDE.definition,
    MINIMIZE.definition,
];
pub const OF_PARTS: &[Definition] = &[
    NAME.definition,
    POINTS.definition,
    FULL_SCORE.definition,
    ALL_OR_NOTHING.definition,
    BY_ROUND.definition,
    HIDDEN.definition,
];
/// These change what `export` writes, and nothing that is played.
pub const OF_EXPORTS: &[Definition] = &[STATEMENT.definition, FILES.definition];

/// The options that go with a game, or with an interactor if there is none.
pub fn of_problem(game: Option<&Game>) -> Vec<Definition> {
    let own = match game {
        Some(Game { dealing, .. }) => {
            let dictionaries = if dealing.has_dictionary { OF_DICTIONARIES } else { &[] };
            [&[GAME.definition], OF_EVERY_GAME, dictionaries, dealing.options].concat()
        }
        None => OF_INTERACTORS.into(),
    };
    [&own, OF_CASES, OF_LIMITS, &[MAIN.definition, CONTEST.definition]].concat()
}

/// Every key of `referee.toml` that is not a table.
pub fn of_file() -> Vec<Definition> {
    let mut all = [&[GAME.definition, MAIN.definition], OF_CASES, OF_LIMITS, OF_EVERY_GAME, OF_DICTIONARIES].concat();
    all.extend(
        GAMES.iter().flat_map(|game| game.dealing.options).chain(OF_INTERACTORS).chain(OF_PARTS).chain(OF_EXPORTS),
    );
    all.push(CONTEST.definition);
    all
}

fn game(name: &str) -> Result<&'static Game, String> {
    games::named(name).ok_or_else(|| choice::expected(GAMES.iter().map(|game| game.name).collect()))
}

/// A part's name is also that of its folder of transcripts, so it must be a safe file name.
fn part_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    let is_plain = !name.contains(['/', '\\']) && !name.starts_with(['.', '-']) && escaped(name) == name;
    let name = Some(name).filter(|name| is_plain && (1..=MAX_NAME).contains(&name.chars().count()));
    name.map(String::from).ok_or(format!("expected 1 to {MAX_NAME} characters, with no slash and no . or - in front"))
}
