//! Reads the JSON files that the referee wrote, such as the output of `--json` and the files of a grade folder. They
//! may be damaged or come from a later release, so errors say which it is.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Context, Result, bad_input, ensure};
use crate::base::text::{self, MIB};

const MAX_FILE: u64 = 256 * MIB;

/// Reads a file and parses it with `parse`. Any error names the file.
pub fn read<Content>(path: &Path, parse: impl FnOnce(&str) -> Result<Content>) -> Result<Content> {
    parse(&text::decode(&text::read_at_most(path, MAX_FILE)?)).with_context(|| text::shown_path(path))
}

pub fn from_json<Content: DeserializeOwned>(json: &str) -> Result<Content> {
    serde_json::from_str(json).map_err(|error| {
        // serde quotes the value that it did not expect, which may be long.
        let cause = error.to_string();
        let cause = text::clipped(cause.rsplit_once(" at line ").map_or(&*cause, |parts| parts.0).as_bytes(), 200);
        let state = if error.is_eof() { "cut short" } else { "damaged" };
        bad_input!("line {}, column {}: the file is {state}: {cause}", error.line(), error.column())
    })
}

/// Reads only the field `format`.
pub fn format_of(json: &str) -> Result<u64> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    Ok(from_json::<Versioned>(json)?.format)
}

/// Refuses a format number that this release does not know. Call it before parsing the rest, so that a later format is
/// not reported as damage.
pub fn ensure_format(found: u64, latest: u32) -> Result<()> {
    ensure!(
        (1..=latest.into()).contains(&found),
        "it is in format {found}, but this version of referee reads formats up to {latest}"
    );
    Ok(())
}
