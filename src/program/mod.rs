//! Turns PROGRAM (an executable, a command, a source file or a folder) into something that can be started.

mod build;
mod builder;
mod cache;
mod class;
mod executable;
mod folder;
mod imports;
mod java;
mod language;
mod language_table;
mod source;
mod template;
mod toolchain;
mod tree;

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

pub use builder::Builder;
pub use class::{Submission, fingerprint, submissions};
pub use language_table::LanguageTable;
pub use tree::is_litter;

use crate::error::Error;
use crate::text::shown_path;

/// What copying from a web page leaves in place of a blank.
const NO_BREAK_SPACE: char = '\u{a0}';

/// A command that works from any folder.
#[derive(Clone, Debug)]
pub struct Program {
    /// Starts with an absolute path.
    pub argv: Vec<OsString>,
    /// Multiplies the time limits.
    pub time_factor: f64,
    /// Its own files and its toolchain, for the sandbox.
    pub readable: Vec<PathBuf>,
}

#[derive(Debug)]
pub enum Prepared {
    Ready(Program),
    /// Both are safe to show as they are.
    CompileError {
        message: String,
        output: Vec<String>,
    },
}

fn special_file(path: &Path) -> Error {
    Error::Program(format!("{}: neither a file nor a folder", shown_path(path)))
}

/// The folder and the name of a file.
fn split(file: &Path) -> (&Path, &Path) {
    (file.parent().unwrap_or(Path::new("")), Path::new(file.file_name().unwrap_or_default()))
}

/// Whether a path stays inside the folder that it is joined to.
fn is_below(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// The first few paths, for a message.
fn listed(paths: &[impl AsRef<Path>]) -> String {
    const SHOWN: usize = 10;
    let names = paths.iter().take(SHOWN).map(|path| shown_path(path.as_ref())).collect::<Vec<_>>().join(", ");
    if paths.len() > SHOWN { format!("{names} and {} more", paths.len() - SHOWN) } else { names }
}
