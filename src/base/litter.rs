//! Recognises litter: files that no person wrote, and that must not be taken for a submission or a test.

use std::ffi::OsStr;

const LITTER: [&str; 5] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "Icon\r"];

/// Whether a name is hidden, or is one that operating systems, archivers and editors create by themselves.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.ends_with(":Zone.Identifier")
        || (name.starts_with('#') && name.ends_with('#'))
        || LITTER.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}
