//! Reads grade folders back as one class.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{GradeFolder, MANIFEST, Manifest, Shard, SubmissionRecord};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{counted, escaped, excerpt, shown_path};
use crate::results::{self, Document, GraderLog, SourcedDocument, SubmissionResult};
use crate::scoring::{Layout, Outcome};

/// How many missing shards an error names.
const NAMED_MISSING: usize = 20;

/// Reads one grade folder, or all shards of one grading. Returns the results, and the manifest's list of submissions.
pub fn read(folders: &[PathBuf]) -> Result<(Document, Vec<SubmissionRecord>)> {
    let open = |folder: &Path| {
        super::read_manifest(folder)?
            .with_context(|| format!("{}: not a grade folder: it has no {MANIFEST}", shown_path(folder)))
    };
    let first_folder = folders.first().context("no grade folder was given")?;
    let first = open(first_folder)?;
    let mut places = HashMap::new();
    let mut shards = Vec::new();
    for folder in folders {
        let (name, manifest) = (shown_path(folder), open(folder)?);
        let shard = shard_of(&manifest);
        if let Some(difference) = mismatch(&manifest, &first) {
            bail!("{name} (shard {shard}) does not match {}: {difference}", shown_path(first_folder));
        }
        if let Some(other) = places.insert(shard.number, name.clone()) {
            bail!("{other} and {name} both hold shard {shard}");
        }
        let document = Document::class(manifest.conditions(), finished(&GradeFolder::new(folder, manifest))?);
        shards.push(SourcedDocument { origin: name, document });
    }
    let count = shard_of(&first).count;
    let missing = (1..=count).filter(|number| !places.contains_key(number));
    let missing: Vec<String> = missing.take(NAMED_MISSING).map(|number| Shard { number, count }.to_string()).collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}{}",
        missing.join(", "),
        if missing.len() == NAMED_MISSING { ", ..." } else { "" }
    );
    let mut class = results::merge(shards)?;
    first.mark_identical_uploads(&mut class.submissions);
    Ok((class, first.submissions))
}

fn shard_of(manifest: &Manifest) -> Shard {
    manifest.shard.unwrap_or(Shard { number: 1, count: 1 })
}

fn mismatch(manifest: &Manifest, first: &Manifest) -> Option<String> {
    manifest.difference(first).or_else(|| {
        let (count, expected) = (shard_of(manifest).count, shard_of(first).count);
        if count != expected {
            return Some(format!("it is one of {count} shards, not of {expected}"));
        }
        let [ours, theirs] = [manifest, first].map(|manifest| {
            manifest.submissions.iter().map(|each| (&each.name, &each.fingerprint)).collect::<HashSet<_>>()
        });
        ours.symmetric_difference(&theirs).min().map(|(name, _)| {
            format!("they saw different versions of the submission {}, or only one saw it", excerpt(name))
        })
    })
}

fn finished(folder: &GradeFolder) -> Result<Vec<SubmissionResult>> {
    let manifest = &folder.manifest;
    let records = manifest.submissions.iter().filter(|submission| manifest.is_in_shard(submission));
    let layout = Layout::new(&manifest.scoring, &manifest.settings.cases);
    records.map(|submission| Ok(folder.describe(submission, scored(folder, &layout, submission)?))).collect()
}

fn scored(folder: &GradeFolder, layout: &Layout, submission: &SubmissionRecord) -> Result<SubmissionResult> {
    let names = &folder.manifest.settings.cases;
    let unfinished = |what: &str| {
        let (folder, name) = (shown_path(&folder.path), excerpt(&submission.name));
        format!("{folder} is unfinished: {name} has no result for {what}; run its grade command again")
    };
    let results = names.iter().map(|case| folder.read_case(submission, case)).collect::<Result<Vec<_>>>()?;
    let missing: Vec<&String> =
        names.iter().zip(&results).filter(|(_, result)| result.is_none()).map(|it| it.0).collect();
    let (log, lacks_answer) = (GraderLog::of(folder.read_answers(submission)?), Cell::new(false));
    let grader = |arguments: &[String], members: &[Outcome]| {
        log.answer(arguments, members, || {
            lacks_answer.set(true);
            bail!("the grader was not asked")
        })
    };
    let scored = SubmissionResult::of_cases(submission.name.clone(), layout, results, &grader);
    ensure!(!lacks_answer.get(), "{}", unfinished("a group"));
    match (scored.unplayed, scored.skipped) {
        (0, _) => {}
        // A missing case is named only if none was skipped, since a skipped one has no file either.
        (_, 0) => bail!("{}", unfinished(&format!("case {}", excerpt(missing[0])))),
        (unplayed, _) => bail!("{}", unfinished(&counted(unplayed, "case"))),
    }
    let grader_failure = log.first_failure().filter(|_| scored.is_unjudged()).map(escaped);
    Ok(SubmissionResult { grader_failure, ..scored })
}
