//! Turns PROGRAM (an executable, a command, a source file or a folder) into something that can be started.

mod additions;
pub mod archive;
mod builder;
mod cache;
mod candidates;
mod choice;
mod companions;
mod compile;
mod debug;
mod dependencies;
mod executable;
mod failure;
mod fingerprint;
mod folder;
#[cfg(fuzzing)]
pub mod fuzzing;
mod headers;
mod imports;
mod inventory;
mod java;
mod language;
mod language_table;
mod memory;
mod names;
mod own_files;
mod packed;
mod precompiled;
mod python;
mod source;
mod template;
mod toolchain;
mod tree;
mod warm_javac;
mod watched;
mod workspace;

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

pub use additions::{Additions, with_constants};
pub use builder::Builder;
pub use fingerprint::fingerprint;

pub use dependencies::{dependencies, file_digest};
pub use inventory::{Toolchain, toolchains};
pub use language_table::LanguageTable;
pub use tree::{MAX_SOURCE_ENTRIES, MAX_SOURCE_SIZE};
pub use watched::WatchedFiles;

use self::debug::DebugRecipe;
use self::language::Language;
use self::memory::Argument;
use self::own_files::OwnFiles;
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path, with_slashes};

/// What copying from a web page leaves in place of a blank.
const NO_BREAK_SPACE: char = '\u{a0}';

/// A command that works from any folder.
#[derive(Clone, Debug)]
pub struct Program {
    /// Starts with an absolute path.
    command: Vec<Argument>,
    /// Multiplies the time limits.
    pub time_factor: f64,
    /// Its own files and its toolchain, for the sandbox.
    pub readable: Vec<PathBuf>,
    /// Where it finds its sources when it runs, if it has any.
    pub source_folder: Option<PathBuf>,
    /// What it expects in its working folder.
    pub own_files: OwnFiles,
    /// Files that were there when it was prepared, and without which it must fail.
    needs: Vec<PathBuf>,
    debug_recipe: Option<Box<DebugRecipe>>,
}

impl Program {
    fn new(file: PathBuf) -> Self {
        let command = vec![(&file).into()];
        Self {
            command,
            time_factor: 1.0,
            readable: Vec::new(),
            source_folder: None,
            own_files: OwnFiles::default(),
            needs: vec![file],
            debug_recipe: None,
        }
    }

    /// The command for one start, under this memory limit.
    pub fn argv(&self, memory_kib: u64) -> Vec<OsString> {
        self.command.iter().map(|word| word.under(memory_kib)).collect()
    }

    /// Fails if one of its files has gone. Then a failure of the program is not its author's.
    pub fn check_present(&self) -> Result<()> {
        match self.needs.iter().find(|path| !path.exists()) {
            Some(path) => Err(Error::Machine(format!("{} was away when it was to be started", shown_path(path)))),
            None => Ok(()),
        }
    }
}

/// A contestant, and which of its files is the program.
pub struct Chosen {
    pub prepared: Prepared,
    /// Its path in the submission.
    pub entry: String,
    /// Its name in the table of languages, or `executable`.
    pub language: String,
}

impl Chosen {
    fn new(prepared: Prepared, entry: &Path, language: Option<&Language>) -> Self {
        Self {
            prepared,
            entry: escaped(with_slashes(entry)),
            language: escaped(language.map_or("executable", |it| &it.name)),
        }
    }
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
