//! The options that decide what is dealt, including those of each game in the registry.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::values;
use crate::error::{Result, bail, ensure};
use crate::games::{Dealer, GAMES, Game, Request, Rounds};

#[derive(Args)]
#[group(skip)]
pub struct GameOptions {
    /// The rounds of each case; in the word game, `all` plays every word once
    #[arg(long, value_name = "N|all", value_parser = values::rounds, help_heading = "Cases")]
    rounds: Option<Rounds>,
    /// The dictionary of a game with words [default: embedded English words]
    #[arg(long, value_name = "FILE", help_heading = "Cases")]
    dict: Option<PathBuf>,
    #[command(flatten)]
    own: OwnOptions,
}

/// The games parse these themselves.
struct OwnOptions(ArgMatches);

fn own_arguments(game: &dyn Game) -> Vec<Arg> {
    game.options(Command::new("")).get_arguments().cloned().collect()
}

impl Args for OwnOptions {
    fn augment_args(command: Command) -> Command {
        GAMES.iter().fold(command, |command, &game| {
            let heading = format!("Game {}", game.name());
            command.args(own_arguments(game).into_iter().map(|argument| argument.help_heading(heading.clone())))
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OwnOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

impl GameOptions {
    pub fn dealer(&self, game: &dyn Game, for_person: bool) -> Result<Box<dyn Dealer>> {
        self.refuse_others(Some(game))?;
        ensure!(self.dict.is_none() || game.has_dictionary(), "--dict is not an option of --game {}", game.name());
        game.dealer(&Request { dictionary: self.dict.clone(), rounds: self.rounds, for_person }, &self.own.0)
    }

    /// Refuses the options of all games but this one.
    pub fn refuse_others(&self, game: Option<&dyn Game>) -> Result<()> {
        for &other in GAMES.iter().filter(|other| game.is_none_or(|game| game.name() != other.name())) {
            if let Some(option) = self.typed(other).first() {
                bail!("{option} is an option of --game {}", other.name());
            }
        }
        Ok(())
    }

    /// The game's own options, as the user typed them.
    fn typed(&self, game: &dyn Game) -> Vec<String> {
        let matches = &self.own.0;
        let mut words = Vec::new();
        for argument in own_arguments(game) {
            let (id, option) = (argument.get_id().as_str(), format!("--{}", argument.get_long().unwrap_or_default()));
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            for values in matches.get_raw_occurrences(id).into_iter().flatten() {
                words.push(option.clone());
                if argument.get_action().takes_values() {
                    words.push(values.map(|value| value.to_string_lossy()).collect::<Vec<_>>().join(","));
                }
            }
        }
        words
    }

    /// All of these options, for a command that deals the same cases.
    pub fn words(&self, game: &dyn Game) -> Vec<String> {
        let rounds = self.rounds.map(|rounds| match rounds {
            Rounds::Count(count) => count.to_string(),
            Rounds::All => "all".into(),
        });
        let rounds = rounds.map(|rounds| ["--rounds".into(), rounds]);
        let dictionary = self.dict.as_ref().map(|path| ["--dict".into(), path.to_string_lossy().into()]);
        dictionary.into_iter().chain(rounds).flatten().chain(self.typed(game)).collect()
    }
}
