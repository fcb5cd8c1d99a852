//! `referee new`: a starter solver.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::{Status, output, values};
use crate::base::error::{Result, bail, ensure};
use crate::base::outputs::Outputs;
use crate::base::text::shown_path;
use crate::course::handout;
use crate::games::Game;
use crate::games::starters::{self, Kind};
use crate::process::shell;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The game that it plays
    #[arg(long, value_parser = values::game())]
    game: &'static Game,
    /// The language that it is written in
    #[arg(long, value_parser = PossibleValuesParser::new(starters::languages()))]
    lang: String,
    /// Leave out the solving: it speaks the protocol, and passes every round. In a handout's folder this is always so
    #[arg(long)]
    skeleton: bool,
    /// The folder to write it in; made if it is missing
    dir: PathBuf,
}

pub fn run(options: &Options) -> Result<Status> {
    let (game, language) = (options.game.name, &options.lang);
    // In a handout's folder only a skeleton is written, because a starter would solve the assignment.
    let is_skeleton = options.skeleton || handout::contains(Path::new(".")) || handout::contains(&options.dir);
    let (kind, noun) = if is_skeleton { (Kind::Skeleton, "skeleton") } else { (Kind::Starter, "starter") };
    let Some((name, text)) = starters::solver(kind, game, language) else {
        let others: Vec<_> =
            starters::languages().filter(|other| starters::solver(kind, game, other).is_some()).collect();
        ensure!(!others.is_empty(), "there is no {noun} for {game}");
        bail!("there is no {language} {noun} for {game}; choose from {}", others.join(", "));
    };
    // In the command that we suggest, a path that starts with a dash would be read as an option.
    let start = if options.dir.as_os_str().as_encoded_bytes().starts_with(b"-") { "." } else { "" };
    let path = Path::new(start).join(&options.dir).join(name);
    let shown = shown_path(&path);
    Outputs::new(false).check_folder(&options.dir)?;
    output::create_file(&path, text, "choose another folder")?;
    writeln!(std::io::stdout(), "Wrote {shown}. Judge it with:\n  referee --game {game} {}", shell::quote(&shown))?;
    Ok(Status::Passed)
}
