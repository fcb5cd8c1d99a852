//! `referee init`: an assignment to start from.

use std::io::Write;
use std::path::Path;

use super::{Status, output, values};
use crate::base::error::Result;
use crate::base::outputs::Outputs;
use crate::games::Game;
use crate::problem::spec::FILE_NAME;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The game of the assignment
    #[arg(long, value_parser = values::game())]
    game: &'static Game,
}

pub fn run(Options { game }: &Options) -> Result<Status> {
    Outputs::new(false).check_folder(Path::new("."))?;
    output::create_file(Path::new(FILE_NAME), game.dealing.assignment, "edit it, or move it away")?;
    writeln!(std::io::stdout(), "Wrote {FILE_NAME}. Edit it, and try it with:\n  referee --reference")?;
    Ok(Status::Passed)
}
