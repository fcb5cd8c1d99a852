//! Dictionaries as people save them.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Dictionary, MAX_WORDS};
use crate::text;

impl Dictionary {
    /// Reads a file, and warns on stderr of entries that it skips. A word over `max_letters` is an error.
    pub fn load(path: &Path, max_letters: usize) -> Result<Self> {
        let bytes = text::read_input(path)?;
        Self::parse(&text::decode(&bytes), max_letters).with_context(|| text::shown_path(path))
    }

    fn parse(content: &str, max_letters: usize) -> Result<Self> {
        let content = content.to_ascii_lowercase();
        let mut seen = HashSet::new();
        let mut words = Vec::new();
        for (line, entry) in text::entries(&content) {
            if entry.bytes().all(|byte| byte.is_ascii_lowercase()) && seen.insert(entry) {
                ensure!(entry.len() <= max_letters, "line {line}: over {max_letters} letters");
                ensure!(words.len() < MAX_WORDS, "line {line}: over {MAX_WORDS} words");
                words.push(entry);
            }
        }
        ensure!(!words.is_empty(), "holds no words");
        Ok(Self::from_words(words))
    }
}
