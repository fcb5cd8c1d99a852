//! Tells a judge that has died of its own bug from one that the solver has made fail.
//!
//! An uncaught exception gives the same exit status as a rejection. Many judges do reject in that way: with a failed
//! `assert`, a `ValueError` on garbage, or an `EOFError` after the solver has left. So only the errors below are the
//! judge's own, since nothing that a solver prints should cause them.

use crate::base::text;
use crate::play::crash_reports;

const OWN_ERRORS: [&str; 17] = [
    // Python.
    "AttributeError",
    "FileNotFoundError",
    "ImportError",
    "IsADirectoryError",
    "ModuleNotFoundError",
    "NameError",
    "NotADirectoryError",
    "NotImplementedError",
    "PermissionError",
    "TypeError",
    "UnboundLocalError",
    // Java.
    "ClassNotFoundException",
    "FileNotFoundException",
    "NoClassDefFoundError",
    "NoSuchFileException",
    "NoSuchMethodError",
    // JavaScript.
    "ReferenceError",
];

/// With these words, one of those errors comes from parsing a bad line: a pattern did not match, a line was missing, or
/// it had the wrong number of words.
const SIGNS_OF_A_BAD_LINE: [&str; 6] = [
    "'NoneType' object has no attribute 'group",
    "'NoneType' object is not",
    "not 'NoneType'",
    "positional argument",
    "of undefined",
    "of null",
];

pub fn is_reported_in(stderr: &[u8]) -> bool {
    let Some(diagnosis) = crash_reports::diagnose(stderr) else { return false };
    let error = diagnosis.cause.split(':').next().unwrap_or_default();
    // A judge that passes the solver's line to `eval` can get any error from it.
    let is_from_eval =
        text::decode(stderr).lines().any(|line| line.starts_with("  File \"<string>\", line 1, in <module>"));
    OWN_ERRORS.iter().any(|own| error.ends_with(own))
        && !SIGNS_OF_A_BAD_LINE.iter().any(|sign| diagnosis.cause.contains(sign))
        && !is_from_eval
}
