//! Remembers a digest of each report that was written, in the user's cache folder. A table or a gradebook has no place
//! for a digest of its own, so only this shows whether somebody has edited it since.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, Xdg};
use sha2::{Digest, Sha256};

use crate::base::files;
use crate::base::outputs::Kind;
use crate::base::text::{self, MIB, hex};

/// A larger file is not read, and counts as edited.
const MAX_SIZE: u64 = 1024 * MIB;

/// Returns `kind` with the right test for the file at `path`. If we wrote a report there, the file is ours exactly if it
/// is unchanged and of this kind. Otherwise the kind's own test applies.
pub fn kind_at(path: &Path, kind: Kind) -> Kind {
    let Some(recorded) = record_of(path).and_then(|record| fs::read_to_string(record).ok()) else { return kind };
    let is_unchanged =
        path.is_file() && text::read_at_most(path, MAX_SIZE).is_ok_and(|now| digest(kind, &now) == recorded);
    if is_unchanged { Kind { is_ours: |_| true, ..kind } } else { Kind { is_ours: |_| false, ..kind } }
}

/// Records a report that has just been written. If that fails, as without a home folder, the report is still good.
pub fn remember(path: &Path, kind: Kind, content: &[u8]) {
    if let Some(record) = record_of(path) {
        let _ = files::write_whole(&record, digest(kind, content).as_bytes());
    }
}

fn record_of(path: &Path) -> Option<PathBuf> {
    let name = hex(&Sha256::digest(files::resolved(path).as_os_str().as_encoded_bytes()));
    let folder = Xdg::new().ok()?.cache_dir().join("referee").join("reports");
    (!files::is_stream(path)).then(|| folder.join(name))
}

fn digest(kind: Kind, content: &[u8]) -> String {
    hex(&Sha256::new().chain_update(kind.name).chain_update(content).finalize())
}
