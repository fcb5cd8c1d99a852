//! What programs look like on Unix, and where they are.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The first bytes of a program.
pub const NATIVE_MARKS: &[&[u8]] =
    if cfg!(target_os = "macos") { &[b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"] } else { &[b"\x7fELF"] };
/// The first bytes of a script that the system can start.
pub const SCRIPT_MARKS: &[&[u8]] = &[b"#!"];
pub const SCRIPT_ADVICE: &str = "a script needs a first line such as #!/bin/sh";
/// The largest stack that an interpreter may count on.
pub const MAX_STACK_KIB: u64 = if cfg!(target_os = "macos") { 63 << 10 } else { 2 << 20 };
/// Changes to the built-in table of languages.
pub const LANGUAGES: &str = "";

/// Whether the name alone makes a file a program.
pub fn has_program_name(_path: &Path) -> bool {
    false
}

/// What to tell the user of a program that may not be run.
pub fn how_to_allow(path: &str) -> String {
    format!("run: chmod +x {}", shell_words::quote(path))
}

/// The file that a path to a program means.
pub fn file_of(path: &Path) -> PathBuf {
    path.into()
}

/// Looks on `PATH`.
pub fn find_command(name: &OsStr) -> Option<PathBuf> {
    which::which(name).ok()
}

/// A program gets its stack when it starts, so its file needs no change.
pub fn enlarge_stack(_file: &mut [u8]) {}
