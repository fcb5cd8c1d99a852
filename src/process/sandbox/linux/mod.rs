//! The sandbox on Linux. `probing` chooses a layer, and `confinement` puts it on a process.

mod bpf;
mod calls;
mod confinement;
mod copies;
mod file_calls;
mod landlock;
mod permissions;
mod probing;
mod rules;
mod seccomp;
mod spare_user;
mod supervisor;
mod test_shell;

use std::path::{Path, PathBuf};

pub use confinement::Confinement;
pub use probing::{check, chosen_layer};
pub use spare_user::{act_as_owner, closed_folder_above, has_spare_user, temporary_folder, written_elsewhere};

use super::layer::Isolation;
use super::{Layer, Policy, SHARED_FOLDERS, SHARED_MEMORY_PREFIX, SYSTEM_PATH, referees};

/// Resolves the links in each path, and leaves out the paths that do not exist.
fn real_paths(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

/// Leaves out each path that lies inside another.
fn outermost(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort();
    paths.dedup_by(|path, earlier| path.starts_with(earlier));
    paths
}
