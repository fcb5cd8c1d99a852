//! The dealing options that several games have.

use std::path::PathBuf;

use crate::error::{Result, bail, ensure};

pub const MAX_ROUNDS: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub dictionary: Option<PathBuf>,
    pub rounds: Option<Rounds>,
    /// For `referee play`: unless rounds are given, each case is one round that suits a person.
    pub for_person: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounds {
    /// From 1 to [`MAX_ROUNDS`].
    Count(usize),
    All,
}

impl Request {
    /// The rounds of each case, unless the game is to choose. Refuses `--rounds all`.
    pub fn round_count(&self) -> Result<Option<usize>> {
        match self.rounds {
            Some(Rounds::All) => bail!("--rounds all is for the word game; give a number of rounds"),
            Some(Rounds::Count(count)) => Ok(Some(count)),
            None => Ok(self.for_person.then_some(1)),
        }
    }

    /// For an option that lists the rounds itself.
    pub fn refuse_rounds_beside(&self, option: &str) -> Result<()> {
        ensure!(self.rounds.is_none(), "{option} sets the rounds, so --rounds cannot go with it");
        Ok(())
    }
}

pub fn parse_round_count(written: &str) -> Result<usize, String> {
    let count = written.parse().ok().filter(|count| (1..=MAX_ROUNDS).contains(count));
    count.ok_or_else(|| format!("expected a number of rounds from 1 to {MAX_ROUNDS}"))
}
