//! A user's changes to the languages, from `--languages` or from `referee.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::de::{DeValue, ValueDeserializer};
use toml::{Spanned, Table};

use super::{LanguageKeys, Languages};
use crate::base::error::{Context, Result, bad_input};
use crate::base::text;
use crate::base::toml_file;

/// The keys that were given for each language, whatever their order, layout and comments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LanguageTable(BTreeMap<String, Table>);

impl LanguageTable {
    /// This table, with each key of a `--languages` file in place of its own.
    pub fn overridden_by(mut self, path: &Path) -> Result<Self> {
        toml_file::read(path, |toml| {
            // The text is first parsed as typed keys, because only then does an error give its line number.
            toml_file::parse::<BTreeMap<String, LanguageKeys>>(toml)?;
            for (name, keys) in toml_file::parse::<Self>(toml)?.0 {
                self.0.entry(name).or_default().extend(keys);
            }
            self.checked()
        })
    }

    /// Reads the table from `value`, which is a part of a larger file. `toml` is that file's text, for line numbers.
    pub fn of_value(toml: &str, value: &Spanned<DeValue>) -> Result<Self> {
        let (reader, located) = (|| ValueDeserializer::from(value.clone()), |error| toml_file::located(toml, &error));
        BTreeMap::<String, LanguageKeys>::deserialize(reader()).map_err(located)?;
        let table = Self::deserialize(reader()).map_err(located)?;
        table.checked().with_context(|| format!("line {}", text::line_at(toml, value.span().start)))
    }

    fn checked(self) -> Result<Self> {
        self.languages().map(|_| self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the user has given this key for this language.
    pub(in crate::build) fn sets(&self, language: &str, key: &str) -> bool {
        self.0.get(language).is_some_and(|keys| keys.contains_key(key))
    }

    /// The built-in languages, with these changes.
    pub(in crate::build) fn languages(&self) -> Result<Languages> {
        let settings = self.0.iter().map(|(name, keys)| Ok((name.clone(), keys.clone().try_into()?)));
        let settings = settings.collect::<Result<_, toml::de::Error>>().map_err(|error| bad_input!("{error}"))?;
        Languages::built_in().changed_by(settings)
    }
}
