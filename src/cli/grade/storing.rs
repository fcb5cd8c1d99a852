//! Plays a class, and keeps each case in the grade folder as soon as it ends.

use std::io::Read;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::error::{Error, Result};
use crate::base::text::{counted, excerpt};
use crate::base::verdict::Verdict;
use crate::course::enrolment::{Files, Member};
use crate::engine::{Contestant, Engine, Environment, Listener};
use crate::process::check_interrupt;
use crate::results::grade_folder::{Enrolled, Store};
use crate::results::{CaseResult, EntryPoint, GraderAnswer, Submission};

/// Plays the cases that the folder lacks, and gives each member's result.
pub fn judge(environment: &Environment, store: &Store, members: &[&Member], jobs: usize) -> Result<Vec<Submission>> {
    let class = members.iter().map(|member| &member.enrolled).collect();
    let entries = vec![OnceLock::new(); members.len()];
    let listener = Grading { store, class, entries, played: AtomicUsize::new(0), kept: AtomicUsize::new(0) };
    let engine = Engine { environment, listener: &listener, jobs, is_live: false, keeps_going: true };
    let contestants: Vec<Contestant> = members.iter().map(|member| contestant(member)).collect();
    let results = engine.judge(&contestants).and_then(|results| check_interrupt().map(|()| results));
    if let Err(Error::Interrupted) = results {
        log::info!("interrupted; finished cases are kept, and the same command, without --regrade, carries on");
    }
    let described = listener.class.iter().zip(results?).map(|(enrolled, result)| store.describe(enrolled, result));
    let described = described.collect();
    if let kept @ 1.. = listener.kept.into_inner() {
        log::info!("{} played, {kept} kept from before", counted(listener.played.into_inner(), "case"));
    }
    Ok(described)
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
    played: AtomicUsize,
    kept: AtomicUsize,
}

impl Listener for Grading<'_> {
    fn stored(&self, contestant: usize, case: &str) -> Option<CaseResult> {
        // The referee's own failure is no result.
        let stored = self.store.find(self.class[contestant], case).filter(|case| case.mark().is_some())?;
        self.kept.fetch_add(1, Ordering::Relaxed);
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
        self.played.fetch_add(1, Ordering::Relaxed);
        let entry = self.entries[contestant].get().cloned();
        self.store.keep(self.class[contestant], entry, case, transcript.filter(|_| case.verdict != Verdict::Ac))
    }

    fn amended(&self, contestant: usize, case: &CaseResult) -> Result<()> {
        self.store.keep_result(self.class[contestant], self.entries[contestant].get().cloned(), case)
    }
}
