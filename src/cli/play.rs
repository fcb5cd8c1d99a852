//! `referee play GAME`: a person at the terminal.

use std::io::Write;

use super::terminal::StandardStreams;
use super::{Status, flags, values};
use crate::base::chance::{self, Chance};
use crate::base::error::Result;
use crate::base::options;
use crate::games::{Console, Game, Player};
use crate::problem::spec::{self, keys};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The game to play
    #[arg(value_parser = values::game())]
    game: &'static Game,
    /// A seed always deals the same rounds [default: a fresh one]
    #[arg(long, value_name = "N", help_heading = "Cases")]
    seed: Option<u64>,
    #[command(flatten)]
    dealing: DealingFlags,
}

struct DealingFlags(options::Options);

flags::as_flags!(DealingFlags, flags::add_dealing, flags::of_dealing());

pub fn run(options: &Options) -> Result<Status> {
    let (typed, taken) = (&options.dealing.0, keys::of_problem(Some(options.game)));
    if let Some(stray) = typed.iter().find(|given| spec::is_stray(given, &taken)) {
        return Err(spec::stray_error(stray, Some(options.game)));
    }
    typed.refuse_conflicts()?;
    let dealer = (options.game.dealing.dealer)(typed, Player::Person)?;
    let seed = options.seed.map_or_else(chance::fresh_seed, Ok)?;
    let mut console = Console::open(Box::new(StandardStreams::open()?))?;
    for index in 0.. {
        let case = dealer.deal(index, &mut Chance::new(seed, options.game.name, index));
        for round in 0..case.rounds() {
            case.play(round, &mut console)?;
            if !wants_more(&mut console)? {
                return Ok(if console.is_interrupted { Status::Interrupted } else { Status::Passed });
            }
        }
    }
    Ok(Status::Passed)
}

fn wants_more(console: &mut Console) -> Result<bool> {
    writeln!(console)?;
    loop {
        match console.ask("Play again? (y/n)")?.map(|answer| answer.to_lowercase()).as_deref() {
            Some("y" | "yes") => return Ok(writeln!(console).map(|()| true)?),
            Some("n" | "no" | "q" | "quit") | None => return Ok(false),
            Some(_) => {}
        }
    }
}
