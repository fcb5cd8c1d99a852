//! A *stand-in* is what a judge starts when it means to start the solver.
//!
//! It is this program under another name. It connects its stdin and stdout to the referee, which starts the real solver
//! under a keeper. When told how that solver ended, the stand-in ends in the same way. Each back end has the two halves
//! of this in its own `stand_in.rs`.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::backend::{PipePair, StandIn};

/// The file name by which this program knows that it is a stand-in.
pub(super) const NAME: &str = "referee-solver";

/// A stand-in that has just been started.
pub struct Arrival {
    /// The arguments that the judge gave it.
    pub arguments: Vec<String>,
    /// They lead to the judge, which takes them for the solver's stdout and stdin.
    pub pipes: PipePair,
    pub stand_in: StandIn,
}

/// How a judge starts a stand-in.
pub struct StandInCommand {
    /// One word that needs no quotes, since many judges pass it to a shell as it is.
    pub word: OsString,
    /// What the judge's environment must have for that word to work.
    pub env: Vec<(OsString, OsString)>,
}

impl StandInCommand {
    /// The word is the program's path. If a shell would misread that, it is the bare name, which is then put on `PATH`.
    pub(super) fn new(program: &Path) -> io::Result<Self> {
        let is_plain = |letter: char| {
            letter.is_ascii_alphanumeric() || "/._-".contains(letter) || (cfg!(windows) && r"\:~".contains(letter))
        };
        if program.to_str().is_some_and(|path| path.chars().all(is_plain)) {
            return Ok(Self { word: program.into(), env: Vec::new() });
        }
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let folders = program.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&usual));
        let path = std::env::join_paths(folders).map_err(io::Error::other)?;
        Ok(Self { word: program.file_name().unwrap_or_default().into(), env: vec![("PATH".into(), path)] })
    }
}

/// The arguments of this process, as a stand-in sends them to the referee.
pub(super) fn encoded_arguments() -> io::Result<Vec<u8>> {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    Ok(serde_json::to_vec(&arguments)?)
}
