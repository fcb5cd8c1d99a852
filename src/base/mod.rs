//! What every other module needs: errors, verdicts, text, units, options, and reading and writing files.

pub mod cause;
pub mod chance;
pub mod choice;
pub mod error;
pub mod fault;
pub mod files;
pub mod json_file;
pub mod litter;
pub mod options;
pub mod outputs;
pub mod progress;
pub mod text;
pub mod toml_file;
pub mod units;
pub mod verdict;
