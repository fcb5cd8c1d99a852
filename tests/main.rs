//! All tests that drive the real program, by topic. `cargo test grading::` runs one topic.

mod building;
mod common;
mod debugging;
mod games;
mod grading;
mod page;
mod problems;
mod project;
mod reports;
mod running;
mod sandbox;
mod stress;
mod windows;
