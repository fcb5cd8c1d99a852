//! Plays a class, and keeps each case in the grade folder as soon as it ends.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::error::{Error, Result};
use crate::base::text::{counted, excerpt, listed};
use crate::base::verdict::Verdict;
use crate::course::enrolment::{Files, Member};
use crate::engine::{Contestant, Engine, Environment, Listener};
use crate::process::check_interrupt;
use crate::results::grade_folder::{Enrolled, Store};
use crate::results::{CaseResult, EntryPoint, GraderAnswer, Submission};

/// Plays the cases that the folder lacks, and gives each member's result. Later uploads play the cases of their own seed.
pub fn judge(
    environment: &mut Environment,
    store: &Store,
    members: &[&Member],
    jobs: usize,
) -> Result<Vec<Submission>> {
    // The folder's own seed is `None`, so it comes first, while the plan is still dealt from it.
    let mut by_seed = BTreeMap::<Option<u64>, Vec<&Member>>::new();
    for member in members {
        by_seed.entry(store.manifest().own_seed(&member.enrolled)).or_default().push(member);
    }
    let (mut results, counts) = (Vec::new(), Counts::default());
    for (seed, members) in by_seed {
        if let Some(seed) = seed {
            let names = listed(&Vec::from_iter(members.iter().map(|member| &member.enrolled.name)));
            log::info!("other cases for those that came or changed after the first grading: {names}");
            environment.plan = environment.plan.dealt_from(seed)?;
        }
        results.extend(judge_together(environment, store, &members, jobs, &counts)?);
    }
    if let kept @ 1.. = counts.kept.into_inner() {
        log::info!("{} played, {kept} kept from before", counted(counts.played.into_inner(), "case"));
    }
    Ok(results)
}

/// How many cases were played, and how many were found in the folder.
#[derive(Default)]
struct Counts {
    played: AtomicUsize,
    kept: AtomicUsize,
}

fn judge_together(
    environment: &Environment,
    store: &Store,
    members: &[&Member],
    jobs: usize,
    counts: &Counts,
) -> Result<Vec<Submission>> {
    let class = members.iter().map(|member| &member.enrolled).collect();
    let listener = Grading { store, class, entries: vec![OnceLock::new(); members.len()], counts };
    let engine = Engine { environment, listener: &listener, jobs, is_live: false, keeps_going: true };
    let contestants: Vec<Contestant> = members.iter().map(|member| contestant(member)).collect();
    let results = engine.judge(&contestants).and_then(|results| check_interrupt().map(|()| results));
    if let Err(Error::Interrupted) = results {
        log::info!("interrupted; finished cases are kept, and the same command, without --regrade, carries on");
    }
    Ok(listener.class.iter().zip(results?).map(|(enrolled, result)| store.describe(enrolled, result)).collect())
}

fn contestant(Member { enrolled, files }: &Member) -> Contestant {
    let (path, fingerprint) = match files {
        Files::At(path) => (path.clone(), Ok(enrolled.fingerprint.clone())),
        Files::NotUnpacked(path, error) => (path.clone(), Err(error.clone())),
        Files::Gone => {
            let message =
                format!("the files of {} are gone; grade them again, or add --prune", excerpt(&enrolled.name));
            (enrolled.name.clone().into(), Err(Error::Machine(message)))
        }
    };
    let (name, main) = (enrolled.name.clone(), enrolled.main.clone());
    Contestant { name, main, fingerprint: Some(fingerprint), ..Contestant::new(vec![path.into()]) }
}

/// Keeps each case in the grade folder, and offers those that are there already.
struct Grading<'a> {
    store: &'a Store,
    /// By the contestants' positions.
    class: Vec<&'a Enrolled>,
    entries: Vec<OnceLock<EntryPoint>>,
    counts: &'a Counts,
}

impl Listener for Grading<'_> {
    fn stored(&self, contestant: usize, case: &str) -> Option<CaseResult> {
        // The referee's own failure is no result.
        let stored = self.store.find(self.class[contestant], case).filter(|case| case.mark().is_some())?;
        self.counts.kept.fetch_add(1, Ordering::Relaxed);
        Some(stored)
    }

    fn graded(&self, contestant: usize, answers: Vec<GraderAnswer>) -> Result<()> {
        self.store.keep_answers(self.class[contestant], answers)
    }

    fn wants_transcripts(&self) -> bool {
        true
    }

    fn built(&self, contestant: usize, entry: EntryPoint) {
        self.entries[contestant].get_or_init(|| entry);
    }

    fn finished(&self, contestant: usize, case: &CaseResult, transcript: Option<&mut dyn Read>) -> Result<()> {
        self.counts.played.fetch_add(1, Ordering::Relaxed);
        let entry = self.entries[contestant].get().cloned();
        self.store.keep(self.class[contestant], entry, case, transcript.filter(|_| case.verdict != Verdict::Ac))
    }

    fn amended(&self, contestant: usize, case: &CaseResult) -> Result<()> {
        self.store.keep_result(self.class[contestant], self.entries[contestant].get().cloned(), case)
    }
}
