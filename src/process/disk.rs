//! Watches the disk under a scratch folder, so that a full disk is not taken for the solver's fault.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{MAX_SCRATCH, MAX_SCRATCH_FILES, StopReason, files, scratch};
use crate::base::text::MIB;

/// With less than this free, a disk counts as full: file systems refuse a write somewhat before their last block.
const NEARLY_NOTHING: u64 = MIB;

/// How much room a solver had for its files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiskRoom {
    Enough,
    /// The free space is less than what a solver is allowed to write.
    Short,
    Full,
}

pub struct DiskWatch {
    scratch: PathBuf,
    was_full: bool,
}

impl DiskWatch {
    pub fn new(scratch: &Path) -> Self {
        Self { scratch: scratch.into(), was_full: false }
    }

    /// Notes a full disk. If the solver itself has filled it with more than a scratch folder may hold, that is its fault.
    pub fn check(&mut self) -> Option<StopReason> {
        let is_full = files::free_space(&self.scratch).is_some_and(|free| free < NEARLY_NOTHING);
        self.was_full |= is_full;
        (is_full && self.holds_more_than(MAX_SCRATCH)).then_some(StopReason::Scratch)
    }

    /// How much room the solver had. Call this once the solver has ended. A used-up quota shows only when writing, so a
    /// test write is made if the solver `has_failed`.
    pub fn room(&self, has_failed: bool) -> DiskRoom {
        if self.was_full || (has_failed && self.refuses_write() && !self.holds_more_than(MAX_SCRATCH)) {
            return DiskRoom::Full;
        }
        // The room that it had is the space that is free now, plus the space that its own files take.
        match files::free_space(&self.scratch) {
            Some(free) if free < MAX_SCRATCH && !self.holds_more_than(MAX_SCRATCH - free) => DiskRoom::Short,
            _ => DiskRoom::Enough,
        }
    }

    fn holds_more_than(&self, bytes: u64) -> bool {
        scratch::holds_more_than(&self.scratch, bytes, MAX_SCRATCH_FILES)
    }

    fn refuses_write(&self) -> bool {
        let written = tempfile::tempfile_in(&self.scratch).and_then(|mut file| file.write_all(&[1; 16 << 10]));
        written.is_err_and(|error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
    }
}
