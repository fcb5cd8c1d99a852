//! The options that several games have.

use std::fmt;
use std::sync::Arc;

use crate::base::error::{Result, bail, ensure};
use crate::base::options::{Key, Options, Shape, from_str};
use crate::base::text;
use crate::games::dictionary::{self, Dictionary};
use crate::results::Settings;

pub const MAX_ROUNDS: usize = 1_000_000;

pub const ROUNDS: Key<Rounds> =
    Key::new("rounds", "N|all", "The rounds of each case; in the word game, `all` plays every word once", from_str);
pub const DICT: Key<String> =
    Key::path("dict", "FILE", "The dictionary of a game with words [default: embedded English words]");
pub const WORDS: Key<String> = Key::new("words", "WORDS", "The dictionary itself, such as host,our", from_str)
    .shaped(Shape::CommaSeparated)
    .conflicts_with(&["dict"]);

/// Who the cases are dealt for.
#[derive(Clone, Copy, PartialEq)]
pub enum Player {
    Program,
    /// A person at the terminal. Unless rounds are given, each case is a single round that suits a person.
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounds {
    /// From 1 to [`MAX_ROUNDS`].
    Count(usize),
    All,
}

impl std::str::FromStr for Rounds {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        if written.eq_ignore_ascii_case("all") { Ok(Self::All) } else { parse_round_count(written).map(Self::Count) }
    }
}

impl fmt::Display for Rounds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(formatter),
            Self::All => formatter.write_str("all"),
        }
    }
}

pub fn parse_round_count(written: &str) -> Result<usize, String> {
    let count = written.parse().ok().filter(|count| (1..=MAX_ROUNDS).contains(count));
    count.ok_or_else(|| format!("expected a number of rounds from 1 to {MAX_ROUNDS}"))
}

/// The number of rounds in each case, or `None` for the game's default. It refuses `--rounds all`.
pub fn round_count(options: &Options, player: Player) -> Result<Option<usize>> {
    match options.get(&ROUNDS)? {
        Some(Rounds::All) => {
            options.using(&ROUNDS, || bail!("--rounds all is for the word game; give a number of rounds"))
        }
        Some(Rounds::Count(count)) => Ok(Some(count)),
        None => Ok((player == Player::Person).then_some(1)),
    }
}

/// The dictionary of `--dict` or `--words`.
pub fn given_dictionary(options: &Options, max_letters: usize) -> Result<Option<Arc<Dictionary>>> {
    let dictionary = match (options.path(&DICT), options.given(&WORDS)) {
        (Some(path), _) => options.using(&DICT, || Dictionary::load(&path, max_letters))?,
        (None, Some(given)) => listed_dictionary(&options.all(&WORDS)?, max_letters)
            .map_err(|error| given.error(error.context(given.label())))?,
        (None, None) => return Ok(None),
    };
    Ok(Some(Arc::new(dictionary)))
}

/// Parses `--words`. An entry that is no word is skipped in a file, but is an error here, since it was typed for this
/// run.
fn listed_dictionary(entries: &[String], max_letters: usize) -> Result<Dictionary> {
    let words: Vec<_> = entries.iter().flat_map(|entry| entry.split_whitespace()).collect();
    ensure!(!words.is_empty(), "expected words, such as host,our");
    for word in &words {
        let is_word = dictionary::is_word(&word.to_ascii_lowercase(), max_letters);
        ensure!(is_word, "\"{}\" is not a word of up to {max_letters} letters a-z", text::excerpt(word));
    }
    Ok(Dictionary::parse(words.join("\n").as_bytes(), max_letters)?.content)
}

/// Records a dictionary in the settings by its words, wherever they came from. An embedded one is the default, and is
/// not recorded.
pub fn record_dictionary(dictionary: &Dictionary, settings: &mut Settings) {
    if dictionary.embedded_name().is_none() {
        settings.set_content("the dictionary", dictionary.lines());
    }
}
