//! Reads back what `--json` wrote.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{Context, Result, bail, ensure};
use crate::results::{ClassResult, Document, FORMAT, RunResult, SubmissionResult};
use crate::stored::{self, from_json};
use crate::text::{excerpt, shown_path};

/// A document and, for messages, the path that it came from.
pub struct Saved {
    pub origin: String,
    pub document: Document,
}

pub fn read(path: &Path) -> Result<Saved> {
    let mut document = stored::read(path, parse)?;
    if let Document::Run(run) = &mut document
        && run.name.is_empty()
    {
        run.name = shown_path(Path::new(path.file_stem().unwrap_or_default()));
    }
    Ok(Saved { origin: shown_path(path), document })
}

pub fn parse(json: &str) -> Result<Document> {
    #[derive(Deserialize)]
    struct Outline {
        format: Option<u64>,
        cases: Option<IgnoredAny>,
        submissions: Option<IgnoredAny>,
    }
    const FOREIGN: &str = "not a saved result; give the output of a run or of `grade` with --json, or a grade folder";
    ensure!(!json.trim().is_empty(), "the file is empty");
    ensure!(json.trim_start().starts_with('{'), "{FOREIGN}");
    let outline: Outline = from_json(json)?;
    stored::ensure_format(outline.format.context(FOREIGN)?, FORMAT)?;
    match (outline.submissions, outline.cases) {
        (Some(_), _) => from_json(json).map(Document::Class),
        (None, Some(_)) => from_json(json).map(Document::Run),
        (None, None) => bail!("{FOREIGN}"),
    }
}

/// One member of a class, as a run.
pub fn select(document: Document, name: &str) -> Result<Document> {
    let absent = || format!("no submission is named \"{}\"; the ranking shows the names", excerpt(name));
    let ClassResult { format, game, seed, sandbox, submissions } = match document {
        Document::Run(run) => return (run.name == name).then_some(Document::Run(run)).with_context(absent),
        Document::Class(class) => class,
    };
    let SubmissionResult { name, verdict, score, cases, .. } =
        submissions.into_iter().find(|submission| submission.name == name).with_context(absent)?;
    Ok(Document::Run(RunResult { format, game, seed, verdict, score, name, sandbox, unplayed: 0, cases }))
}
