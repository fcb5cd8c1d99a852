//! What the sandbox enforces, in each of its layers.

mod builds;
mod guards;
mod hidden_files;
mod holdings;
mod old_container;
mod own_programs;
