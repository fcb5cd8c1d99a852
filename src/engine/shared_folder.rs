//! Notices when cases that are played side by side spoil each other's files.
//!
//! A judge that the user names runs in the working folder. If it keeps the solver's output in a file with a fixed name,
//! it may read that of another case, and reject a right answer. Nothing is looked at until a case is rejected.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Result, ensure};
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::problem::{Case, CaseJudge, is_generated_folder};
use crate::results::CaseResult;

/// The most entries that are looked at in the working folder, and again in its subfolders.
const MAX_ENTRIES: usize = 2000;
/// So much of a file's start is compared, to tell a log that grows from a file that is written anew.
const COMPARED_BYTES: u64 = 4096;
/// The clock that stamps files may be this far behind.
const CLOCK_TICK: Duration = Duration::from_millis(10);

pub(super) struct SharedFolder {
    start: SystemTime,
    /// Whatever may write files holds this for reading, so its writer is alone.
    turns: RwLock<()>,
    /// For each contestant, whether a case that was played alone rewrote no file. Its rejections then simply stand.
    is_cleared: Vec<AtomicBool>,
}

/// A file or a folder that has changed since the start.
struct Changed {
    is_folder: bool,
    time: SystemTime,
    size: u64,
    head: Vec<u8>,
}

type Changes = BTreeMap<PathBuf, Changed>;

impl SharedFolder {
    pub fn new(contestants: usize) -> Self {
        let is_cleared = (0..contestants).map(|_| AtomicBool::new(false)).collect();
        Self { start: SystemTime::now() - CLOCK_TICK, turns: RwLock::default(), is_cleared }
    }

    /// No case is played alone while the result is held.
    pub fn share(&self) -> RwLockReadGuard<'_, ()> {
        self.turns.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if another case may have caused this verdict: played alone, the case rewrites a file and gets another
    /// verdict. The result of that play never counts, so it is no second try for the solver.
    pub fn check_rejection(
        &self,
        contestant: usize,
        case: &Case,
        verdict: Verdict,
        play_alone: impl FnOnce() -> Result<CaseResult>,
    ) -> Result<()> {
        let is_cleared = || self.is_cleared[contestant].load(Ordering::Relaxed);
        let is_shared = matches!(&case.judge, CaseJudge::Interactor(judges, _) if !judges.has_own_folder());
        let is_from_judge = matches!(verdict, Verdict::Wa | Verdict::Pe | Verdict::Je);
        if !is_shared || !is_from_judge || is_cleared() || self.changes().is_empty() {
            return Ok(());
        }
        let _alone = self.turns.write().unwrap_or_else(PoisonError::into_inner);
        if is_cleared() {
            return Ok(());
        }
        let before = self.changes();
        let alone = play_alone()?.verdict;
        match rewritten(&before, &self.changes()) {
            None => self.is_cleared[contestant].store(true, Ordering::Relaxed),
            Some(file) => ensure!(
                alone == verdict,
                "case {} got {verdict} beside other cases, but {alone} alone. The judge or the solver writes {file}, \
                 so cases may spoil each other's results; add -j 1 to play one at a time",
                escaped(&case.name)
            ),
        }
        Ok(())
    }

    fn changes(&self) -> Changes {
        let may_be_judges = |entry: &DirEntry| {
            let is_hidden_folder = entry.file_type().is_dir() && entry.file_name().to_string_lossy().starts_with('.');
            entry.depth() == 0 || !(is_hidden_folder || is_generated_folder(entry))
        };
        let down_to = |depth| WalkDir::new(".").max_depth(depth).into_iter().filter_entry(may_be_judges).flatten();
        let entries = down_to(1).take(MAX_ENTRIES).chain(down_to(2).filter(|it| it.depth() == 2).take(MAX_ENTRIES));
        let changed = |entry: DirEntry| {
            let found = entry.metadata().ok()?;
            let time = found.modified().ok().filter(|time| *time >= self.start)?;
            let mut head = Vec::new();
            if found.is_file() {
                File::open(entry.path()).ok()?.take(COMPARED_BYTES).read_to_end(&mut head).ok()?;
            }
            Some((entry.into_path(), Changed { is_folder: found.is_dir(), time, size: found.len(), head }))
        };
        entries.filter_map(changed).collect()
    }
}

/// Names a file that a play wrote anew, or made and removed. One that has only grown or has a new name harms nobody.
fn rewritten(before: &Changes, after: &Changes) -> Option<String> {
    let has_new_file = |folder: &Path| after.keys().any(|it| it.parent() == Some(folder) && !before.contains_key(it));
    // A folder sorts before its files, and the name of a file says more.
    after.iter().rev().find_map(|(path, new)| {
        let old = before.get(path).filter(|old| old.time != new.time)?;
        let shown = escaped(path.display().to_string());
        if new.is_folder {
            return (!has_new_file(path)).then(|| format!("a temporary file in the folder \"{shown}\""));
        }
        let has_grown = old.size > 0 && new.size > old.size && new.head.starts_with(&old.head);
        (!has_grown).then_some(shown)
    })
}
