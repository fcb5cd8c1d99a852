//! A game's case as `key value` lines, the form in which transcripts and exported problems store it.

use std::fmt::{Display, Write};
use std::sync::Arc;

use indexmap::IndexMap;

use super::MAX_ROUNDS;
use crate::base::error::{Result, bad_input, ensure};
use crate::base::text;
use crate::games::dictionary::Dictionary;

const MAX_KEYS: usize = 1000;

/// A dictionary and `key value` lines. A key may repeat; a value is one line of ASCII.
#[derive(Default)]
pub struct Setup {
    pub dictionary: Option<Arc<Dictionary>>,
    keys: IndexMap<String, Values>,
}

/// The values of one key. They share one string, as a key may have a value for each of a million rounds.
#[derive(Default)]
struct Values {
    lines: String,
    /// The line on which each value stood in its file, for messages.
    line_numbers: Vec<usize>,
}

impl Setup {
    pub fn with_dictionary(dictionary: Arc<Dictionary>) -> Self {
        Self { dictionary: Some(dictionary), keys: IndexMap::new() }
    }

    pub fn push(&mut self, key: &str, value: impl Display) {
        self.add(key, value, 0);
    }

    /// Adds a line of a file, within the limits.
    pub fn try_push(&mut self, key: &str, value: &str, line: usize) -> Result<()> {
        let count = self.add(key, value, line);
        ensure!(count <= MAX_ROUNDS, "line {line}: over {MAX_ROUNDS} \"{}\" lines", text::excerpt(key));
        ensure!(self.keys.len() <= MAX_KEYS, "line {line}: over {MAX_KEYS} different keys");
        Ok(())
    }

    /// Gives the number of values that the key now has.
    fn add(&mut self, key: &str, value: impl Display, line: usize) -> usize {
        let place =
            self.keys.get_index_of(key).unwrap_or_else(|| self.keys.insert_full(key.into(), Values::default()).0);
        let values = &mut self.keys[place];
        writeln!(values.lines, "{value}").expect("a string takes any write");
        values.line_numbers.push(line);
        values.line_numbers.len()
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// Every key and value, with the values of one key together.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.keys().flat_map(|key| self.values(key).map(|(_, value)| (key.as_str(), value)))
    }

    /// The values of `key`, each after its line number.
    pub fn values(&self, key: &str) -> impl Iterator<Item = (usize, &str)> + use<'_> {
        let values = self.keys.get(key).into_iter();
        values.flat_map(|values| values.line_numbers.iter().copied().zip(values.lines.split_terminator('\n')))
    }

    /// Parses every value of `key`, of which there must be one or more. An error names the line.
    pub fn all<T, E: Display>(&self, key: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Vec<T>> {
        ensure!(self.has(key), "the \"{key}\" line is missing");
        let parsed = self.values(key).map(|(line, value)| {
            parse(value).map_err(|cause| bad_input!("line {line}: {key} \"{}\": {cause}", text::excerpt(value)))
        });
        parsed.collect()
    }

    /// Parses the only value of `key`.
    pub fn one<T, E: Display>(&self, key: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<T> {
        ensure!(self.values(key).nth(1).is_none(), "more than one \"{key}\" line");
        Ok(self.all(key, parse)?.remove(0))
    }

    pub fn dictionary(&self) -> Result<Arc<Dictionary>> {
        self.dictionary.clone().ok_or_else(|| bad_input!("the \"dictionary\" line is missing"))
    }
}
