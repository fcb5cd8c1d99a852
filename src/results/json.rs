//! Reads back what `--json` wrote.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Document, FORMAT, Kind, SourcedDocument, SubmissionResult, upgrade};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::json_file::{self, from_json};
use crate::base::text::{excerpt, is_same_name, shown_path};

pub fn read(path: &Path) -> Result<SourcedDocument> {
    let mut document = json_file::read(path, parse)?;
    if document.kind == Kind::Run && document.submissions[0].name.is_empty() {
        document.submissions[0].name = shown_path(Path::new(path.file_stem().unwrap_or_default()));
    }
    Ok(SourcedDocument { origin: shown_path(path), document })
}

pub fn parse(json: &str) -> Result<Document> {
    #[derive(Deserialize)]
    struct Outline {
        format: Option<u64>,
        cases: Option<IgnoredAny>,
        submissions: Option<IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct Class {
        submissions: Vec<SubmissionResult>,
    }
    const FOREIGN: &str = "not a saved result; give the output of a run or of `grade` with --json, or a grade folder";
    ensure!(!json.trim().is_empty(), "the file is empty");
    ensure!(json.trim_start().starts_with('{'), "{FOREIGN}");
    let outline: Outline = from_json(json)?;
    let format = outline.format.context(FOREIGN)?;
    json_file::ensure_format(format, FORMAT)?;
    let (kind, mut submissions) = match (outline.submissions, outline.cases) {
        (Some(_), _) => (Kind::Class, from_json::<Class>(json)?.submissions),
        // The `seed` at the top of a run is that of its conditions, and does not mark a later upload.
        (None, Some(_)) => (Kind::Run, vec![SubmissionResult { seed: None, ..from_json(json)? }]),
        (None, None) => bail!("{FOREIGN}"),
    };
    let conditions = from_json(json)?;
    if format < FORMAT.into() {
        submissions.iter_mut().for_each(|submission| upgrade::submission(submission, &conditions));
    }
    Ok(match kind {
        Kind::Class => Document::class(conditions, submissions),
        Kind::Run => Document::run(conditions, submissions.remove(0)),
    })
}

/// Picks one submission of a class by its name, or else by its id, and returns it as a run.
pub fn select(Document { conditions, mut submissions, .. }: Document, name: &str) -> Result<Document> {
    let find = |is_equal: fn(&str, &str) -> bool| {
        let by_name = submissions.iter().position(|each| is_equal(&each.name, name));
        by_name.or_else(|| submissions.iter().position(|each| each.upload.id.iter().any(|id| is_equal(id, name))))
    };
    // The exact spelling comes first, since two names may differ only in how their accents are encoded.
    let found =
        find(|one, other| one == other).or_else(|| find(is_same_name)).map(|index| submissions.swap_remove(index));
    let absent = || format!("no submission is named \"{}\"; the ranking shows the names", excerpt(name));
    Ok(Document::run(conditions, found.with_context(absent)?))
}
