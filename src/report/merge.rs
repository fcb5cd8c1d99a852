//! Ranks several saved documents as one class.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::saved::Saved;
use crate::error::{Context, Result, ensure};
use crate::results::{self, ClassResult, Document, FORMAT, SubmissionResult};
use crate::text::{counted, excerpt};

const UNFAIR: &str = "only results of the same cases can be ranked together";

/// One contestant's results from one document.
struct Part {
    origin: String,
    submission: SubmissionResult,
    unplayed: usize,
}

/// One document stays as it is. Several become a class, if all were dealt the same cases.
pub fn merge(mut saved: Vec<Saved>) -> Result<Document> {
    if saved.len() == 1 {
        return Ok(saved.remove(0).document);
    }
    let first = saved.first().context("no results to report")?;
    let (game, seed) = first.document.deal();
    let (game, seed, first_origin) = (game.to_owned(), seed.to_owned(), first.origin.clone());
    let mut sandbox = first.document.sandbox().to_vec();

    let mut by_name: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    for Saved { origin, document } in saved {
        let (its_game, its_seed) = document.deal();
        for (what, its, ours) in [("game", its_game, &game), ("seed", its_seed, &seed)] {
            let (its_shown, ours_shown) = (excerpt(its), excerpt(ours));
            ensure!(
                its == ours,
                "{origin} has {what} {its_shown}, but {first_origin} has {what} {ours_shown}: {UNFAIR}"
            );
        }
        let enforced: BTreeSet<&String> = document.sandbox().iter().collect();
        sandbox.retain(|guard| enforced.contains(guard));
        for part in parts(origin, document) {
            by_name.entry(part.submission.name.clone()).or_default().push(part);
        }
    }
    let parts: Vec<Part> = by_name.into_values().flat_map(join_namesakes).collect();
    ensure_same_cases(&parts)?;
    let mut submissions: Vec<_> = parts.into_iter().map(|part| part.submission).collect();
    results::rank(&mut submissions);
    Ok(Document::Class(ClassResult { format: FORMAT, game, seed, sandbox, submissions }))
}

fn parts(origin: String, document: Document) -> Vec<Part> {
    match document {
        Document::Run(run) => {
            let submission =
                SubmissionResult { name: run.name, rank: 0, verdict: run.verdict, score: run.score, cases: run.cases };
            vec![Part { origin, submission, unplayed: run.unplayed }]
        }
        Document::Class(class) => (class.submissions.into_iter())
            .map(|submission| Part { origin: origin.clone(), submission, unplayed: 0 })
            .collect(),
    }
}

/// Parts of one name are one contestant if no case was played twice. Otherwise their files tell them apart.
fn join_namesakes(mut parts: Vec<Part>) -> Vec<Part> {
    if parts.len() == 1 {
        return parts;
    }
    let mut played = BTreeSet::new();
    let is_new = |part| case_names(part).into_iter().all(|name| played.insert(name));
    if parts.iter().all(|part| part.unplayed == 0) && parts.iter().all(is_new) {
        let (origin, name) = (parts[0].origin.clone(), parts[0].submission.name.clone());
        let mut cases: Vec<_> = parts.into_iter().flat_map(|part| part.submission.cases).collect();
        cases.sort_by_cached_key(|case| (case.name.parse::<u64>().ok(), case.name.clone()));
        return vec![Part { origin, submission: SubmissionResult::new(name, cases), unplayed: 0 }];
    }
    for part in &mut parts {
        part.submission.name += &format!(" ({})", part.origin);
    }
    parts
}

fn case_names(part: &Part) -> BTreeSet<&str> {
    part.submission.cases.iter().map(|case| case.name.as_str()).collect()
}

/// Results do not record the dealing options, but most changes to them show in the cases and their rounds.
fn ensure_same_cases(parts: &[Part]) -> Result<()> {
    let dealt = |part: &Part| part.submission.cases.len().saturating_add(part.unplayed);
    let Some(fullest) = parts.iter().max_by_key(|part| part.submission.cases.len()) else { return Ok(()) };
    let (names, other) = (case_names(fullest), &fullest.origin);
    let mut rounds = HashMap::new();
    for part in parts {
        let (origin, count, expected) = (&part.origin, dealt(part), dealt(fullest));
        ensure!(count == expected, "{origin} has {}, but {other} has {expected}: {UNFAIR}", counted(count, "case"));
        for case in &part.submission.cases {
            let name = excerpt(&case.name);
            ensure!(
                fullest.unplayed > 0 || names.contains(&*case.name),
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
