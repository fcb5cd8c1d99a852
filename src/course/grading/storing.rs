//! Plays a class, and keeps each case in the grade folder as soon as it ends.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::text::{counted, excerpt, listed};
use crate::base::verdict::Verdict;
use crate::course::enrolment::{Files, Member};
use crate::diagnose;
use crate::engine::{Config, Contestant, EarlierResults, Engine, Environment, Event, OnError, Owner};
use crate::process::check_interrupt;
use crate::results::grade_folder::{OpenGradeFolder, SubmissionRecord};
use crate::results::{CaseResult, EntryPoint, SubmissionResult};

/// Plays the cases that the folder lacks, and gives each member's result. Even after an error, it also gives the names
/// of those who have played a case.
pub fn judge(
    environment: &mut Environment,
    store: &OpenGradeFolder,
    members: &[&Member],
    jobs: usize,
) -> (Result<Vec<SubmissionResult>>, HashSet<String>) {
    let counts = Counts::default();
    let results = judge_by_seed(environment, store, members, jobs, &counts);
    if let (Ok(_), kept @ 1..) = (&results, counts.kept.into_inner()) {
        log::info!("{} played, {kept} kept from before", counted(counts.played.into_inner(), "case"));
    }
    (results, counts.players.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Later uploads play the cases of their own seed.
fn judge_by_seed(
    environment: &mut Environment,
    store: &OpenGradeFolder,
    members: &[&Member],
    jobs: usize,
    counts: &Counts,
) -> Result<Vec<SubmissionResult>> {
    // Members who play the folder's own seed have the key `None`, which sorts first. They must be played first, because
    // the loop below replaces the plan with one that is dealt from another seed.
    let mut by_seed = BTreeMap::<Option<u64>, Vec<&Member>>::new();
    for member in members {
        by_seed.entry(store.manifest().own_seed(&member.record)).or_default().push(member);
    }
    let mut results = Vec::new();
    for (seed, members) in by_seed {
        if let Some(seed) = seed {
            // Those with stored results were dealt their cases by an earlier command.
            let cases = &store.manifest().settings.cases;
            let is_new = |record: &&SubmissionRecord| cases.iter().all(|case| store.find(record, case).is_none());
            let names = Vec::from_iter(members.iter().map(|member| &member.record).filter(is_new).map(|it| &it.name));
            if !names.is_empty() {
                log::info!(
                    "new cases are dealt for those that came or changed after the first grading: {}",
                    listed(&names)
                );
            }
            environment.plan = environment.plan.dealt_from(seed)?;
        }
        results.extend(judge_together(environment, store, &members, jobs, counts)?);
    }
    Ok(results)
}

/// How many cases were played, and how many were found in the folder.
#[derive(Default)]
struct Counts {
    played: AtomicUsize,
    kept: AtomicUsize,
    /// The names of those who have played a case.
    players: Mutex<HashSet<String>>,
}

fn judge_together(
    environment: &Environment,
    store: &OpenGradeFolder,
    members: &[&Member],
    jobs: usize,
    counts: &Counts,
) -> Result<Vec<SubmissionResult>> {
    let class = members.iter().map(|member| &member.record).collect();
    let folder = ClassStore { store, class, entries: vec![OnceLock::new(); members.len()], counts };
    let config = Config {
        on_error: OnError::GiveVerdict,
        sends_transcripts: true,
        keeps_dialogues: true,
        ..Config::with_jobs(jobs)
    };
    let engine = Engine { environment, config, earlier: Some(&folder), on_event: &|event| folder.keep(event) };
    let contestants: Vec<Contestant> = members.iter().map(|member| contestant(member)).collect();
    let results = diagnose::judge(&engine, &contestants).and_then(|results| check_interrupt().map(|()| results));
    if let Err(Error::Interrupted) = results {
        log::info!("interrupted; finished cases are kept, and the same command, without --regrade, carries on");
    }
    Ok(folder.class.iter().zip(results?).map(|(record, result)| store.describe(record, result)).collect())
}

pub(super) fn contestant(Member { record, files }: &Member) -> Contestant {
    let (path, fingerprint) = match files {
        Files::At(path) => (path.clone(), Ok(record.fingerprint.clone())),
        Files::NotUnpacked(path, error) => (path.clone(), Err(error.clone())),
        Files::Gone => {
            let message = format!("the files of {} are gone; grade them again, or add --prune", excerpt(&record.name));
            (record.name.clone().into(), Err(Error::Machine(message)))
        }
    };
    let (name, main) = (record.name.clone(), record.main.clone());
    Contestant { name, main, owner: Owner::Student { fingerprint }, ..Contestant::new(vec![path.into()]) }
}

/// Keeps each case in the grade folder, and offers those that are there already.
struct ClassStore<'a> {
    store: &'a OpenGradeFolder,
    /// This and `entries` are in the order of the contestants.
    class: Vec<&'a SubmissionRecord>,
    entries: Vec<OnceLock<EntryPoint>>,
    counts: &'a Counts,
}

impl EarlierResults for ClassStore<'_> {
    fn find(&self, contestant: usize, case: &str) -> Option<CaseResult> {
        // A case on which the referee failed has no mark, and is played again.
        let stored = self.store.find(self.class[contestant], case).filter(|case| case.mark().is_some())?;
        self.counts.kept.fetch_add(1, Ordering::Relaxed);
        Some(stored)
    }
}

impl ClassStore<'_> {
    fn keep(&self, event: Event) -> Result<()> {
        let Self { store, class, entries, counts } = self;
        match event {
            Event::Built { contestant, entry } => {
                entries[contestant].get_or_init(|| entry);
                Ok(())
            }
            Event::CaseFinished { contestant, result, transcript } => {
                counts.played.fetch_add(1, Ordering::Relaxed);
                counts.players.lock().unwrap_or_else(PoisonError::into_inner).insert(class[contestant].name.clone());
                let transcript = transcript.filter(|_| result.verdict != Verdict::Ac);
                store.keep(class[contestant], entries[contestant].get().cloned(), result, transcript)
            }
            Event::CrashLocated { contestant, result } => {
                store.keep_result(class[contestant], entries[contestant].get().cloned(), result)
            }
            Event::GraderAnswered { contestant, answers } => store.keep_answers(class[contestant], answers),
            Event::Line { .. } => Ok(()),
        }
    }
}
