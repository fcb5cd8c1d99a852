//! The one rule for ranking results together: they must come from the same settings, scoring and cases.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use indexmap::IndexSet;

use super::{Conditions, Document, INTERACTOR_GAME, SubmissionResult};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{counted, excerpt};
use crate::scoring::Group;

const UNFAIR: &str = "only results of the same cases can be ranked together";

/// A document and, for messages, where it came from.
pub struct SourcedDocument {
    pub origin: String,
    pub document: Document,
}

/// One contestant's results, and the name of the document that they came from.
struct Entry {
    origin: String,
    submission: SubmissionResult,
}

impl Conditions {
    /// Describes the first difference from `other` in how cases were played. A different sandbox does not count.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let changed = |option: &str, ours: &str, theirs: &str| {
            (ours != theirs).then(|| format!("--{option} was {}, not {}", excerpt(ours), excerpt(theirs)))
        };
        match (&self.settings, &other.settings) {
            (Some(ours), Some(theirs)) => ours.difference(theirs),
            // Without recorded settings, only the game and the seed can be compared. The seed is ignored for an
            // interactor, because the releases that recorded no settings did not deal an interactor's cases from it.
            _ => changed("game", &self.game, &other.game)
                .or_else(|| changed("seed", &self.seed, &other.seed).filter(|_| self.game != INTERACTOR_GAME)),
        }
    }

    /// Describes a difference in how cases were played, or else in how they were scored.
    pub fn mismatch(&self, other: &Self) -> Option<String> {
        self.difference(other).or_else(|| scoring_difference(&self.scoring, &other.scoring))
    }
}

/// Merges several documents into one ranked class. A single document is returned unchanged.
pub fn merge(mut documents: Vec<SourcedDocument>) -> Result<Document> {
    if documents.len() == 1 {
        return Ok(documents.remove(0).document);
    }
    // Compare the others with a document that recorded its settings, if there is one, because that comparison is
    // stricter.
    let first = documents.iter().find(|each| each.document.conditions.settings.is_some()).or(documents.first());
    let first = first.context("no results to report")?;
    let (mut conditions, first_origin) = (first.document.conditions.clone(), first.origin.clone());

    let mut by_name: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for SourcedDocument { origin, document } in documents {
        if let Some(difference) = document.conditions.mismatch(&conditions) {
            bail!("{origin} does not match {first_origin}: {difference}; {UNFAIR}");
        }
        conditions.sandbox = common_guards(&conditions.sandbox, &document.conditions.sandbox);
        for submission in document.submissions {
            by_name.entry(submission.name.clone()).or_default().push(Entry { origin: origin.clone(), submission });
        }
    }
    let entries: Vec<Entry> =
        by_name.into_values().flat_map(|same| join_namesakes(same, &conditions.scoring)).collect();
    ensure_same_cases(&entries)?;
    Ok(Document::class(conditions, entries.into_iter().map(|entry| entry.submission).collect()))
}

/// Returns the sandbox's protections, or guards, that were in force for both sets of results. The guard `files` is
/// stronger than `hidden-files`, so a set that has the first counts as having the second.
pub fn common_guards(ours: &[String], theirs: &[String]) -> Vec<String> {
    let held = |guards: &[String], guard: &str| {
        guards.iter().any(|it| it == guard || (it == "files" && guard == "hidden-files"))
    };
    let all: IndexSet<&String> = ours.iter().chain(theirs).collect();
    all.into_iter().filter(|guard| held(ours, guard) && held(theirs, guard)).cloned().collect()
}

fn scoring_difference(ours: &Group, theirs: &Group) -> Option<String> {
    if ours.minimize != theirs.minimize {
        return Some("only one of them has --minimize".into());
    }
    if ours.contest != theirs.contest {
        return Some("only one of them is a contest".into());
    }
    let changed = ours.groups.iter().zip(&theirs.groups).find(|(ours, theirs)| ours != theirs);
    let what = changed.map_or("the whole".into(), |(group, _)| excerpt(&group.name));
    (ours != theirs).then(|| format!("the points or the scoring of {what} differ"))
}

/// Resolves entries that share a name. If no case was played twice, they are pieces of one contestant's results, and
/// are joined. Otherwise each is renamed after its arguments, or else after the file that it came from.
fn join_namesakes(mut entries: Vec<Entry>, scoring: &Group) -> Vec<Entry> {
    if entries.len() == 1 {
        return entries;
    }
    let mut played = BTreeSet::new();
    let is_new = |entry| case_names(entry).into_iter().all(|name| played.insert(name));
    let is_plain = |Entry { submission, .. }: &Entry| {
        let is_decided = submission.decision.is_some() || !submission.students.is_empty();
        submission.unplayed == 0 && submission.review.is_none() && !is_decided
    };
    if scoring.scores_any_selection() && entries.iter().all(is_plain) && entries.iter().all(is_new) {
        let origin = entries[0].origin.clone();
        let SubmissionResult { name, arguments, upload, entry, language, .. } = entries[0].submission.clone();
        let mut cases: Vec<_> = entries.into_iter().flat_map(|entry| entry.submission.cases).collect();
        cases.sort_by_cached_key(|case| {
            let group = scoring.groups.iter().position(|group| Group::is_within(&case.name, &group.name));
            let (folder, last) = case.name.rsplit_once('/').unwrap_or(("", &case.name));
            (group, folder.to_owned(), last.parse::<u64>().ok(), last.to_owned())
        });
        let submission =
            SubmissionResult { arguments, upload, entry, language, ..SubmissionResult::new(name, scoring, cases, &[]) };
        return vec![Entry { origin, submission }];
    }
    if entries.iter().any(|entry| entry.submission.arguments != entries[0].submission.arguments) {
        let mut by_arguments: BTreeMap<Vec<String>, Vec<Entry>> = BTreeMap::new();
        for mut entry in entries {
            entry.submission.name = name_with_arguments(&entry.submission);
            by_arguments.entry(entry.submission.arguments.clone()).or_default().push(entry);
        }
        return by_arguments.into_values().flat_map(|same| join_namesakes(same, scoring)).collect();
    }
    for entry in &mut entries {
        entry.submission.name += &format!(" ({})", entry.origin);
    }
    entries
}

/// Returns the submission's name followed by its arguments, such as `solver --depth 3`. An argument that names the
/// script itself is left out, so `python3 solver.py --depth 3` also gives `solver --depth 3`.
fn name_with_arguments(SubmissionResult { name, arguments, .. }: &SubmissionResult) -> String {
    let others = arguments.iter().filter(|word| Path::new(word).file_stem() != Some(name.as_ref()));
    format!("{name} {}", shell_words::join(others)).trim_end().into()
}

fn case_names(entry: &Entry) -> BTreeSet<&str> {
    entry.submission.cases.iter().map(|case| case.name.as_str()).collect()
}

/// Refuses entries that did not play the same cases. The numbers of rounds are compared too, since some results have no
/// recorded settings.
fn ensure_same_cases(entries: &[Entry]) -> Result<()> {
    let Some(fullest) = entries.iter().max_by_key(|entry| entry.submission.cases.len()) else { return Ok(()) };
    let (names, other) = (case_names(fullest), &fullest.origin);
    let mut rounds = HashMap::new();
    for entry in entries {
        let (origin, count, expected) = (&entry.origin, entry.submission.case_count(), fullest.submission.case_count());
        ensure!(count == expected, "{origin} has {}, but {other} has {expected}: {UNFAIR}", counted(count, "case"));
        for case in &entry.submission.cases {
            let name = excerpt(&case.name);
            ensure!(
                fullest.submission.left_out() > 0 || names.contains(&*case.name),
                "{origin} has case {name}, but {other} has not: {UNFAIR}"
            );
            if case.verdict.is_scored() {
                let count = case.rounds.len();
                let (expected, other) = *rounds.entry(&case.name).or_insert((count, origin));
                let its = counted(count, "round");
                ensure!(count == expected, "case {name} has {its} in {origin}, but {expected} in {other}: {UNFAIR}");
            }
        }
    }
    Ok(())
}
