//! A run: its options, its verdicts, its limits, and what it leaves behind.

mod cleanup;
mod command_line;
mod disturbances;
mod doctor;
mod engine;
mod inherited;
mod joined;
mod manuals;
mod measuring;
mod outputs;
mod verdicts;
