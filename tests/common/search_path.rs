//! The PATH of the programs that tests start.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, io};

const SYSTEM_PYTHON: &str = "/usr/bin/python3";

/// The user's PATH, but with the system's own Python first, if Linux has one. The tests start Python thousands of
/// times, and one that is behind pyenv takes several times as long to start. `sandbox::builds` tests such shims.
pub static SEARCH_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let users_path = env::var_os("PATH").unwrap_or_default();
    if !cfg!(target_os = "linux") || !Path::new(SYSTEM_PYTHON).is_file() {
        return users_path;
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("system-python");
    fs::create_dir_all(&folder).unwrap();
    if let Err(error) = std::os::unix::fs::symlink(SYSTEM_PYTHON, folder.join("python3")) {
        assert_eq!(error.kind(), io::ErrorKind::AlreadyExists);
    }
    env::join_paths([folder].into_iter().chain(env::split_paths(&users_path))).unwrap()
});
