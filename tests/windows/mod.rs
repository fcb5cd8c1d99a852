//! The Windows program under Wine. `.ci/windows` builds it, sets Wine up, and runs these tests.

mod builds;
mod cleanup;
mod commands;
mod judges;
mod portability;
mod verdicts;
mod wine;
