//! `referee init`: an assignment or a contest to start from.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Status, output, values};
use crate::base::error::Result;
use crate::base::outputs::Outputs;
use crate::games::{GAMES, Game};
use crate::problem::spec::FILE_NAME;

const CONTEST_HEAD: &str = "\
# A contest. In this folder:
#   referee PROGRAM                        judges one solver
#   referee grade --out results entries/   gives the standings, on a fresh seed
#
# A case earns its score as a share of the best that any entrant made on it, and a part earns its points x the mean
# of those shares. Of equal totals, the faster ranks first. An entrant may leave a game out, and gets 0 there.

contest = true
";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The game of the assignment or the contest
    #[arg(long, value_parser = values::game(), required_unless_present = "contest")]
    game: Option<&'static Game>,
    /// Write a contest with hard cases, of all games unless --game is given
    #[arg(long)]
    contest: bool,
}

pub fn run(Options { game, contest }: &Options) -> Result<Status> {
    Outputs::new(false).check_folder(Path::new("."))?;
    let (mut toml, mut files) = (CONTEST_HEAD.to_owned(), Vec::new());
    for each in GAMES.iter().filter(|each| game.is_none_or(|game| game.name == each.name)) {
        if *contest {
            toml = toml + "\n" + each.dealing.contest.parts;
            files.extend_from_slice(each.dealing.contest.files);
        } else {
            toml = each.dealing.assignment.into();
        }
    }
    let files = [&[(FILE_NAME, toml.as_str())], &files[..]].concat();
    let paths = Vec::from_iter(files.iter().map(|&(name, text)| (PathBuf::from(name), text)));
    output::create_files(&paths, "edit it, or move it away")?;
    let names = Vec::from_iter(files.iter().map(|file| file.0)).join(", ");
    let edit = if files.len() == 1 { "it" } else { FILE_NAME };
    writeln!(std::io::stdout(), "Wrote {names}. Edit {edit}, and try it with:\n  referee --reference")?;
    Ok(Status::Passed)
}
