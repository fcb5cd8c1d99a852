//! Confines a build or a contestant, with no namespace.
//!
//! Landlock decides which files a process may open and which processes it may signal or inspect. Without it, root gives
//! each process tree a spare user id. A seccomp filter denies what these do not see, such as sockets, and leaves a few
//! calls for the keeper to decide. All are inherited by every descendant and cannot be lifted. `docs/sandbox.md` says
//! what is left open.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

mod denial;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "no layer is ever chosen there"))]
mod layer;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "linux"))]
mod unsupported;

pub use denial::denial_hint;
pub use layer::Layer;
#[cfg(target_os = "linux")]
use linux as os;
#[cfg(target_os = "linux")]
pub(super) use linux::has_spare_user;
#[cfg(target_os = "macos")]
use macos as os;
pub(super) use os::written_elsewhere;
#[cfg(unix)]
pub(super) use os::{Confinement, act_as_owner, chosen_layer, temporary_folder};
pub use os::{check, closed_folder_above};
#[cfg(windows)]
use unsupported as os;

/// Where a confined process looks for commands.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Where every user may write.
#[cfg(target_os = "linux")]
pub(super) const SHARED_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];

/// Under Landlock, a file in `/dev/shm` is kept in the scratch folder, with this before its name.
#[cfg(target_os = "linux")]
pub(super) const SHARED_MEMORY_PREFIX: &str = ".shm-";

/// The files that a confined process may use, besides the system's programs and libraries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Policy {
    /// May be read and run, even inside a hidden folder.
    #[serde(with = "any_bytes")]
    pub readable: Vec<PathBuf>,
    /// The first is also the home and the temporary folder.
    #[serde(with = "any_bytes")]
    pub writable: Vec<PathBuf>,
    /// Left out of any readable or system folder that holds them.
    #[serde(with = "any_bytes")]
    pub hidden: Vec<PathBuf>,
}

/// This program and its installed copies, any of which could play for a submission.
pub fn referees() -> Vec<PathBuf> {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let users_path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(SYSTEM_PATH).chain(std::env::split_paths(&users_path));
        let installed = folders.map(|folder| folder.join(env!("CARGO_PKG_NAME"))).filter(|path| path.is_file());
        installed.chain(std::env::current_exe()).collect()
    });
    FOUND.clone()
}

/// serde refuses a path that is not UTF-8, but takes any `OsString`.
mod any_bytes {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(paths: &[PathBuf], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(paths.iter().map(|path| path.as_os_str()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PathBuf>, D::Error> {
        Ok(Vec::<OsString>::deserialize(from)?.into_iter().map(PathBuf::from).collect())
    }
}
