//! Reads the TOML files that users write, and turns the parser's errors into messages that name the line and suggest a
//! fix.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::base::error::{Context, Error, Result, bad_input};
use crate::base::text::{self, MIB, clipped, line_at, shown_path};

/// A known key is suggested only if its Jaro-Winkler similarity to the unknown one is at least this.
const MIN_LIKENESS: f64 = 0.7;

/// Reads a file and parses it with `parse`. Any error names the file.
pub fn read<Content>(path: &Path, parse: impl FnOnce(&str) -> Result<Content>) -> Result<Content> {
    parse(&text::decode(&text::read_at_most(path, MIB)?)).with_context(|| shown_path(path))
}

/// Parses TOML. Any error names the line.
pub fn parse<Content: DeserializeOwned>(toml: &str) -> Result<Content> {
    toml::from_str(toml).map_err(|error| located(toml, &error))
}

pub fn located(toml: &str, error: &toml::de::Error) -> Error {
    // serde's message is "unknown field `a`, expected one of `b`, `c`".
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    let cause = match quoted.next().filter(|_| error.message().starts_with("unknown field")) {
        Some(key) => unknown_key(key, &quoted.collect::<Vec<_>>()),
        None => clipped(error.message().as_bytes(), 300),
    };
    bad_input!("line {}: {cause}", line_at(toml, error.span().map_or(0, |span| span.start)))
}

/// Words the error for an unknown key. It suggests the most similar known key, or lists them all if none is similar.
pub fn unknown_key(key: &str, known: &[&str]) -> String {
    let key = text::excerpt(key);
    let likeness = |other: &str| strsim::jaro_winkler(&key.to_lowercase(), other);
    let nearest = known.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    match nearest.filter(|nearest| likeness(nearest) >= MIN_LIKENESS) {
        Some(nearest) => format!("unknown key `{key}`; did you mean `{nearest}`?"),
        None => format!("unknown key `{key}`; the keys here are {}", known.join(", ")),
    }
}
