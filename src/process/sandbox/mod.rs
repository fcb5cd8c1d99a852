//! Confines a build or a contestant, with no privilege and no namespace.
//!
//! Landlock decides which files a process may open and which processes it may signal or inspect. A seccomp filter
//! refuses what Landlock does not see, such as sockets and changes to a file's mode. Both are inherited by every
//! descendant and cannot be lifted. `docs/sandbox.md` says what is left open.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub use linux::{check, confine};
#[cfg(not(target_os = "linux"))]
pub use unsupported::{check, confine};

/// Where a confined process looks for commands.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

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

#[cfg(not(target_os = "linux"))]
mod unsupported {
    use std::io;

    const REASON: &str = "the sandbox needs Linux";

    pub fn check() -> crate::error::Result<Vec<String>> {
        Err(crate::error::Error::Input(REASON.into()))
    }

    pub fn confine(_: &super::Policy, _: &mut std::process::Command) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, REASON))
    }
}
