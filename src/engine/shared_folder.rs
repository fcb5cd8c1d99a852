//! Keeps cases that are played side by side from spoiling each other's files.
//!
//! A judge that the user names runs in the working folder. If it keeps the solver's output or a score in a file with a
//! fixed name, it may read that of another case. So when the working folder has changed, one case is played again alone,
//! as a probe. If that overwrites a file, the results that were made side by side are dropped, and from then on cases
//! are played one at a time.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::folder_changes::FolderWatch;
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::play::Judges;
use crate::problem::{Case, CaseJudge};

pub(super) struct SharedFolder {
    watch: FolderWatch,
    /// A play holds this for reading if others may run beside it, and for writing if it must be alone.
    turns: RwLock<()>,
    /// Whether cases must be played one at a time. It changes only while `turns` is held for writing.
    is_serial: AtomicBool,
    /// The kinds of play that are known to overwrite no file.
    harmless: Mutex<HashSet<PlayKind>>,
}

/// Plays of one kind are assumed to write the same files, so only one of them is examined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlayKind {
    /// The address of the judge, which tells the judges of an assignment's parts apart.
    judge: usize,
    /// `None` for a play that earned a score. Rejections are examined for each contestant, because one that is rejected
    /// at once does not show what the judge writes later.
    rejected_contestant: Option<usize>,
}

/// The right to play a case or to write its results. It ends when this is dropped.
pub(super) enum Turn<'a> {
    Shared { _guard: RwLockReadGuard<'a, ()> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
}

impl SharedFolder {
    pub fn new() -> Self {
        Self {
            watch: FolderWatch::start(),
            turns: RwLock::default(),
            is_serial: AtomicBool::new(false),
            harmless: Mutex::default(),
        }
    }

    /// Waits until the case may be played.
    pub fn take_turn(&self, case: &Case) -> Turn<'_> {
        let shared = self.turns.read().unwrap_or_else(PoisonError::into_inner);
        if !self.is_serial() || judge_in_working_folder(case).is_none() {
            return Turn::Shared { _guard: shared };
        }
        drop(shared);
        self.turn_alone()
    }

    /// Whether a case that was played beside others must be played again. Call it without holding a [`Turn`].
    ///
    /// `probe` plays the case once more. Its result never counts, so it is no second try for the solver.
    pub fn may_be_spoiled(
        &self,
        contestant: usize,
        case: &Case,
        verdict: Verdict,
        probe: impl FnOnce() -> Result<()>,
    ) -> Result<bool> {
        let Some(judge) = judge_in_working_folder(case) else { return Ok(false) };
        let rejected_contestant = match verdict {
            Verdict::Ac | Verdict::Pa => None,
            Verdict::Wa | Verdict::Pe | Verdict::Je => Some(contestant),
            _ => return Ok(self.is_serial()),
        };
        let kind = PlayKind { judge: std::ptr::from_ref(judge).addr(), rejected_contestant };
        let needs_no_probe = || self.is_serial() || self.harmless().contains(&kind);
        if needs_no_probe() {
            return Ok(self.is_serial());
        }
        if self.watch.is_unchanged() {
            if verdict.is_scored() {
                self.harmless().insert(kind);
            }
            return Ok(false);
        }
        let _turn = self.turn_alone();
        // Another worker may have made the probe while this one waited.
        if needs_no_probe() {
            return Ok(self.is_serial());
        }
        match self.watch.file_overwritten_by(probe)? {
            None => _ = self.harmless().insert(kind),
            Some(file) => {
                log::info!(
                    "the judge or the solver writes {file}, which cases would share, so they are played one at a \
                     time; to play them side by side, give each process a file of its own outside the working folder"
                );
                self.is_serial.store(true, Ordering::Relaxed);
            }
        }
        Ok(self.is_serial())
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
