//! A case written down, for transcripts and exported problems.

use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::dictionary::Dictionary;
use crate::text;

/// A dictionary and `key value` lines. A key may repeat; a value is one line of ASCII.
#[derive(Debug, Default)]
pub struct Setup {
    pub dictionary: Option<Arc<Dictionary>>,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub key: String,
    pub value: String,
    /// Where it stood in its file.
    pub line: usize,
}

impl Setup {
    pub fn push(&mut self, key: &str, value: impl Display) {
        self.fields.push(Field { key: key.into(), value: value.to_string(), line: 0 });
    }

    /// Parses every value of `key`, of which there must be one or more. An error names the line.
    pub fn all<T, E: Display>(&self, key: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Vec<T>> {
        let fields = self.fields.iter().filter(|field| field.key == key);
        let values = fields.map(|Field { value, line, .. }| {
            parse(value).map_err(|cause| anyhow!("line {line}: {key} \"{}\": {cause:#}", text::excerpt(value)))
        });
        let values: Vec<T> = values.collect::<Result<_>>()?;
        anyhow::ensure!(!values.is_empty(), "the \"{key}\" line is missing");
        anyhow::ensure!(values.len() <= super::MAX_ROUNDS, "over {} \"{key}\" lines", super::MAX_ROUNDS);
        Ok(values)
    }

    /// Parses the only value of `key`.
    pub fn one<T, E: Display>(&self, key: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<T> {
        let [value] = self.all(key, parse)?.try_into().map_err(|_| anyhow!("more than one \"{key}\" line"))?;
        Ok(value)
    }

    pub fn dictionary(&self) -> Result<Arc<Dictionary>> {
        self.dictionary.clone().ok_or_else(|| anyhow!("the \"dictionary\" line is missing"))
    }
}
