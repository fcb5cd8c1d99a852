//! Turns PROGRAM (an executable, a command, a source file or a folder) into something that can be started.
//!
//! `source/` reads and repairs a program's files, `language/` holds the table of compilers, and `cache/` keeps what
//! builds share. Beside them, `builder` is the way in, `choice` says which file of a folder runs, and `compile` builds
//! it.

pub mod archive;
mod builder;
mod cache;
mod candidate_build;
mod choice;
mod compile;
mod contest;
mod debug;
mod dependencies;
mod executable;
mod failure;
#[cfg(fuzzing)]
pub mod fuzzing;
mod included;
mod language;
mod other_games;
mod own_files;
mod program_files;
mod review;
mod shortlist;
mod source;
mod workspace;

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

pub use builder::{Builder, Isolation, Purpose};
pub use cache::kept::KeptResults;
pub use choice::{FirstMoves, Trial};
pub use contest::ContestSetup;
pub use included::{IncludedFiles, with_constants};
pub use language::inventory::{Toolchain, toolchains};
pub use language::table::LanguageTable;
pub use source::fingerprint::fingerprint;
pub use source::tree::{MAX_SOURCE_ENTRIES, MAX_SOURCE_SIZE};

pub use dependencies::*;
pub use program_files::*;

use self::debug::DebugRecipe;
use self::language::memory::Argument;
use self::language::{Language, address_space};
use self::own_files::OwnFiles;
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path, with_slashes};

/// Code that was copied from a web page may have this character in place of a space.
const NO_BREAK_SPACE: char = '\u{a0}';

/// A command that works from any folder.
#[derive(Clone, Debug)]
pub struct Program {
    /// The program, by its absolute path, and its arguments.
    command: Vec<Argument>,
    /// Multiplies the time limits.
    pub time_factor: f64,
    /// A hint to add to a TLE, if the contest's own judge would run this program faster than this machine does.
    pub slowness_hint: Option<&'static str>,
    /// The paths that the sandbox must let the program read: its own files and its toolchain.
    pub readable: Vec<PathBuf>,
    /// Where it finds its sources when it runs, if it has any.
    pub source_folder: Option<PathBuf>,
    /// The files of the submission that are copied into its working folder.
    pub own_files: OwnFiles,
    /// Each change that was made to a copy of its sources. Each is worded to complete a sentence that starts "the
    /// referee".
    pub repairs: Vec<String>,
    /// The files without which it cannot start. They are checked after a failure, in case one has been removed since.
    needs: Vec<PathBuf>,
    debug_recipe: Option<Box<DebugRecipe>>,
}

impl Program {
    fn new(file: PathBuf) -> Self {
        let command = vec![(&file).into()];
        Self {
            command,
            time_factor: 1.0,
            slowness_hint: None,
            readable: Vec::new(),
            source_folder: None,
            own_files: OwnFiles::default(),
            repairs: Vec::new(),
            needs: vec![file],
            debug_recipe: None,
        }
    }

    /// The command that starts it. The memory limit is filled in for runtimes that take the size of their heap as an
    /// option.
    pub fn argv(&self, memory_kib: u64) -> Vec<OsString> {
        self.command.iter().map(|word| word.with_memory_limit(memory_kib)).collect()
    }

    /// Fails if `ulimit -v` would keep its runtime from using the memory that a case allows.
    pub fn check_room_for(&self, memory_kib: u64) -> Result<()> {
        let has_heap = self.command.iter().any(Argument::has_max_heap);
        if has_heap && address_space::max_heap_kib().is_some_and(|most| most < memory_kib) {
            let remedy = "raise it to four times the memory limit or more";
            return Err(Error::Machine(format!("`ulimit -v` leaves the runtime too small a heap; {remedy}")));
        }
        Ok(())
    }

    /// Fails if one of its files has gone. Then a failure of the program is not its author's.
    pub fn check_present(&self) -> Result<()> {
        match self.needs.iter().find(|path| !path.exists()) {
            Some(path) => Err(Error::Machine(format!("{} was missing when it was to be started", shown_path(path)))),
            None => Ok(()),
        }
    }
}

/// The result of looking for a contestant's program.
pub struct Choice {
    pub program: Result<Chosen>,
    /// Why a teacher must look at it before it has a mark.
    pub review: Option<String>,
    /// The files among which a teacher may choose, if it is in question which one runs.
    pub candidates: Vec<String>,
}

impl Choice {
    pub fn of(program: Result<Chosen>) -> Self {
        Self { program, review: None, candidates: Vec::new() }
    }

    pub fn of_nothing(cause: Error) -> Self {
        Self::of(Err(cause))
    }
}

/// A contestant, and which of its files is the program.
#[derive(Clone)]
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

#[derive(Clone, Debug)]
pub enum Prepared {
    Ready(Program),
    /// The build failed. The message and the output are escaped already, so they can be printed as they are.
    CompileError {
        message: String,
        output: Vec<String>,
    },
}

impl Prepared {
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Ready(program) => Some(program),
            Self::CompileError { .. } => None,
        }
    }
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
