//! `referee new`: a solver to start from, or a game of one's own.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Status, output, values};
use crate::base::error::{Result, bail, ensure};
use crate::base::outputs::Outputs;
use crate::base::text::shown_path;
use crate::course::{handout, own_game};
use crate::games::Game;
use crate::games::starters::{self, Kind};
use crate::process::shell;

const REMEDY: &str = "choose another folder";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The game that it plays
    #[arg(long, value_parser = values::game(), required_unless_present = "interactor")]
    game: Option<&'static Game>,
    /// Write a game of your own in place of a solver: a judge, a solver, a statement and their referee.toml
    #[arg(long, conflicts_with_all = ["game", "skeleton"])]
    interactor: bool,
    /// The language that it is written in
    #[arg(long, value_parser = language_parser())]
    lang: String,
    /// Leave out the solving: it speaks the protocol, and gives up every round. This is implied in a handout's folder
    #[arg(long)]
    skeleton: bool,
    /// The folder to write it in; made if it is missing
    dir: PathBuf,
}

/// Takes the name of any language that has starters, and `c++` for `cpp`.
fn language_parser() -> impl TypedValueParser<Value = String> {
    let with_alias = |name: &'static str| PossibleValue::new(name).aliases((name == "cpp").then_some("c++"));
    PossibleValuesParser::new(starters::languages().map(with_alias)).map(|name| name.replace("c++", "cpp"))
}

pub fn run(options: &Options) -> Result<Status> {
    // In the command that we suggest, a path that starts with a dash would be read as an option.
    let start = if options.dir.as_os_str().as_encoded_bytes().starts_with(b"-") { "." } else { "" };
    let folder = Path::new(start).join(&options.dir);
    let message = match options.game {
        Some(game) => write_solver(game.name, options, &folder)?,
        None => write_game(&options.lang, &folder)?,
    };
    writeln!(std::io::stdout(), "{message}")?;
    Ok(Status::Passed)
}

/// Writes a game of one's own, and returns what to tell the user.
fn write_game(language: &str, folder: &Path) -> Result<String> {
    let files = own_game::files(language)?;
    Outputs::new(false).check_folder(folder)?;
    output::create_files(&files.each_ref().map(|(name, text)| (folder.join(name), text.as_str())), REMEDY)?;
    let names = Vec::from_iter(files.iter().map(|(name, _)| name.as_str()));
    let command = shell::join(["--problem".into(), shown_path(folder), shown_path(&folder.join(names[0]))]);
    Ok(format!("Wrote {} in {}. Play the game with:\n  referee {command}", names.join(", "), shown_path(folder)))
}

/// Writes a starter or a skeleton, and returns what to tell the user.
fn write_solver(game: &str, options: &Options, folder: &Path) -> Result<String> {
    let language = &options.lang;
    // In a handout's folder only a skeleton is written, because a starter would solve the assignment.
    let assignment = handout::assignment_around(&options.dir).or_else(|| handout::assignment_around(Path::new(".")));
    let is_skeleton = options.skeleton || assignment.is_some();
    let (kind, noun) = if is_skeleton { (Kind::Skeleton, "skeleton") } else { (Kind::Starter, "starter") };
    let Some((name, text)) = starters::solver(kind, game, language) else {
        let others: Vec<_> =
            starters::languages().filter(|other| starters::solver(kind, game, other).is_some()).collect();
        ensure!(!others.is_empty(), "there is no {noun} for {game}");
        bail!("there is no {language} {noun} for {game}; choose from {}", others.join(", "));
    };
    let path = match &assignment {
        Some(assignment) => folder.join(handout::skeleton_name(assignment, game, name)?),
        None => folder.join(name),
    };
    let shown = shown_path(&path);
    Outputs::new(false).check_folder(folder)?;
    output::create_files(&[(path, text)], REMEDY)?;
    Ok(format!("Wrote {shown}. Judge it with:\n  referee --game {game} {}", shell::quote(&shown)))
}
