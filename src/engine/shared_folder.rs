//! Keeps cases that are played side by side from spoiling each other's files.
//!
//! A judge that the user names runs in the working folder. If it keeps the solver's output or a score in a file with a
//! fixed name, it may read that of another case. So when the working folder has changed, one case is played again
//! alone, as a probe. If that overwrites a file, another case of that judge is probed too. If both overwrite the same
//! file, the results that were made side by side are dropped, and from then on cases are played one at a time. If each
//! has files of its own, only plays of the same test are kept apart, such as those of two students.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::Config;
use super::folder_changes::FolderWatch;
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::play::Judges;
use crate::problem::{Case, CaseJudge, Plan};

pub(super) struct SharedFolder<'a> {
    plan: &'a Plan,
    contestants: usize,
    config: Config<'a>,
    /// It starts before the first play that could change the working folder beside another.
    watch: OnceLock<FolderWatch<'a>>,
    /// A play holds this for reading if others may run beside it, and for writing if it must be alone.
    turns: RwLock<()>,
    /// Whether cases must be played one at a time. It changes only while `turns` is held for writing.
    is_serial: AtomicBool,
    /// A lock for each name of a test that is played more than once. It is set, while `turns` is held for writing, when
    /// a judge turns out to write a file for each test.
    test_locks: OnceLock<HashMap<&'a str, Mutex<()>>>,
    /// The kinds of play that are known to overwrite no file of another test.
    harmless: Mutex<HashSet<PlayKind>>,
}

/// Plays of one kind are assumed to write the same files, so only one of them is examined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlayKind {
    /// The address of the judge, which tells the judges of an assignment's parts apart.
    judge: usize,
    /// `None` for a play that earned a score. Failures are examined for each contestant and verdict, because a play that
    /// fails at once does not show what the judge writes later.
    failure: Option<(usize, Verdict)>,
}

/// The right to play a case or to write its results. It ends when this is dropped.
pub(super) enum Turn<'a> {
    Shared { _guard: RwLockReadGuard<'a, ()>, test_guard: Option<MutexGuard<'a, ()>> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
}

/// What may have been played during a [`Turn`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Neighbours {
    Nobody,
    OtherTests,
    AnyTest,
}

impl Turn<'_> {
    pub fn end(self) -> Neighbours {
        match self {
            Self::Alone { .. } => Neighbours::Nobody,
            Self::Shared { test_guard: Some(_), .. } => Neighbours::OtherTests,
            Self::Shared { test_guard: None, .. } => Neighbours::AnyTest,
        }
    }
}

impl<'a> SharedFolder<'a> {
    pub fn new(plan: &'a Plan, contestants: usize, config: Config<'a>) -> Self {
        Self {
            plan,
            contestants,
            config,
            watch: OnceLock::new(),
            turns: RwLock::default(),
            is_serial: AtomicBool::new(false),
            test_locks: OnceLock::new(),
            harmless: Mutex::default(),
        }
    }

    /// Waits until the case may be played.
    pub fn take_turn(&self, case: &Case) -> Turn<'_> {
        let shared = self.turns.read().unwrap_or_else(PoisonError::into_inner);
        if judge_in_working_folder(case).is_none() || self.config.jobs == 1 {
            return Turn::Shared { _guard: shared, test_guard: None };
        }
        // The first call starts the watch.
        self.watch();
        if self.is_serial() {
            drop(shared);
            return self.turn_alone();
        }
        let test_guard = self.test_lock(case).map(|lock| lock.lock().unwrap_or_else(PoisonError::into_inner));
        Turn::Shared { _guard: shared, test_guard }
    }

    /// Whether a case that has just been played must be played again. Call it without holding a [`Turn`].
    ///
    /// `probe` plays a case with the same contestant. Its result never counts, so it is no second try for the solver.
    pub fn may_be_spoiled(
        &self,
        contestant: usize,
        case: &Case,
        verdict: Verdict,
        neighbours: Neighbours,
        probe: impl FnMut(&Case) -> Result<()>,
    ) -> Result<bool> {
        let Some(judge) = judge_in_working_folder(case) else { return Ok(false) };
        // With CE, nothing was played.
        if neighbours == Neighbours::Nobody || verdict == Verdict::Ce {
            return Ok(false);
        }
        let failure = (!verdict.is_scored()).then_some((contestant, verdict));
        self.examine(PlayKind { judge: std::ptr::from_ref(judge).addr(), failure }, case, probe)?;
        // The result is dropped if the play lacked the protection that such a play is now known to need.
        Ok(self.is_serial() || (neighbours == Neighbours::AnyTest && self.test_lock(case).is_some()))
    }

    /// Finds out, unless that is known, which plays must be kept apart because of the files that this kind writes.
    fn examine(&self, kind: PlayKind, case: &Case, mut probe: impl FnMut(&Case) -> Result<()>) -> Result<()> {
        let needs_no_probe = || self.is_serial() || self.harmless().contains(&kind);
        if needs_no_probe() {
            return Ok(());
        }
        if self.watch().is_unchanged() {
            // A failed play may have ended before the judge wrote anything, so it clears no later play.
            if kind.failure.is_none() {
                self.harmless().insert(kind);
            }
            return Ok(());
        }
        let _turn = self.turn_alone();
        // Another worker may have made the probe while this one waited.
        if needs_no_probe() {
            return Ok(());
        }
        let files = self.watch().files_overwritten_by(|| probe(case))?;
        if !files.is_empty() {
            if let Some(file) = self.shared_file(files, case, probe)? {
                log::info!(
                    "the judge or the solver writes {file}, which cases would share, so they are played one at a \
                     time; to play them side by side, give each process a file of its own outside the working folder"
                );
                self.is_serial.store(true, Ordering::Relaxed);
                return Ok(());
            }
            self.test_locks.get_or_init(|| self.locks_for_repeated_tests());
        }
        self.harmless().insert(kind);
        Ok(())
    }

    /// Of the files that `case` overwrites, one that other cases may write too. There is none only if another case of
    /// its judge shows that each has files of its own.
    fn shared_file(
        &self,
        files: Vec<String>,
        case: &Case,
        mut probe: impl FnMut(&Case) -> Result<()>,
    ) -> Result<Option<String>> {
        let judge_of = |case: &Case| judge_in_working_folder(case).map(|judge| std::ptr::from_ref(judge).addr());
        let mut others = self.plan.cases.iter().map(|name| self.plan.problem.case(name));
        let Some(other) = others.find(|other| other.name != case.name && judge_of(other) == judge_of(case)) else {
            return Ok(files.into_iter().next());
        };
        // A file with a new name does not count as overwritten, so that case is played once before it is watched.
        probe(&other)?;
        let others_files = self.watch().files_overwritten_by(|| probe(&other))?;
        // A case that writes fewer files may have failed before the judge came to the shared one.
        let is_inconclusive = others_files.len() < files.len();
        Ok(files.into_iter().find(|file| is_inconclusive || others_files.contains(file)))
    }

    fn locks_for_repeated_tests(&self) -> HashMap<&'a str, Mutex<()>> {
        let mut seen = HashSet::new();
        let names = self.plan.cases.iter().map(|case| test_name(case));
        names.filter(|&name| self.contestants > 1 || !seen.insert(name)).map(|name| (name, Mutex::default())).collect()
    }

    fn test_lock(&self, case: &Case) -> Option<&Mutex<()>> {
        self.test_locks.get()?.get(test_name(&case.name))
    }

    fn watch(&self) -> &FolderWatch<'a> {
        self.watch.get_or_init(|| {
            FolderWatch::start(self.config.output_folders.into_iter().flatten().collect(), &self.plan.cases)
        })
    }

    fn is_serial(&self) -> bool {
        self.is_serial.load(Ordering::Relaxed)
    }

    fn turn_alone(&self) -> Turn<'_> {
        Turn::Alone { _guard: self.turns.write().unwrap_or_else(PoisonError::into_inner) }
    }

    fn harmless(&self) -> MutexGuard<'_, HashSet<PlayKind>> {
        self.harmless.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn judge_in_working_folder<'a>(case: &Case<'a>) -> Option<&'a Judges> {
    match case.judge {
        CaseJudge::Interactor(judges, _) if !judges.has_own_folder() => Some(judges),
        _ => None,
    }
}

/// A case's name without its part and its folders. A judge may well give `public/1` and `hidden/1` the same file.
fn test_name(case: &str) -> &str {
    case.rsplit_once('/').map_or(case, |(_, test)| test)
}
