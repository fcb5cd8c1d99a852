//! A user's changes to the languages, from their configuration folder, `referee.toml` or `--languages`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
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
    /// Where the user may keep a table that every command reads.
    pub fn users_file() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("referee").join("languages.toml"))
    }

    /// This table, with the keys of the user's own file that it lacks.
    pub fn with_users_file(self) -> Result<Self> {
        let Some(path) = Self::users_file().filter(|path| path.exists()) else { return Ok(self) };
        Self::default().overridden_by(&path)?.with(self).checked().with_context(|| text::shown_path(&path))
    }

    /// This table, with each key of a `--languages` file in place of its own.
    pub fn overridden_by(self, path: &Path) -> Result<Self> {
        toml_file::read(path, |toml| {
            // The text is first parsed as typed keys, because only then does an error give its line number.
            toml_file::parse::<BTreeMap<String, LanguageKeys>>(toml)?;
            self.with(toml_file::parse(toml)?).checked()
        })
    }

    fn with(mut self, stronger: Self) -> Self {
        for (name, keys) in stronger.0 {
            self.0.entry(name).or_default().extend(keys);
        }
        self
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
