//! Tells, before any case is run, whether the system can start a file.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::language::Languages;
use super::source::tree::unreadable;
use crate::base::error::{Error, Result};
use crate::base::text::shown_path;
use crate::process::programs::{self, NATIVE_MARKS, SCRIPT_ADVICE, SCRIPT_MARKS};
use crate::process::{files, shell};

/// The kernel reads no more of a `#!` line.
const HEAD_SIZE: u64 = 256;

pub enum Executable {
    Native,
    /// The words of its `#!` line, without `env`.
    Script {
        interpreter: PathBuf,
        options: Vec<OsString>,
    },
}

pub fn is_program(head: &[u8]) -> bool {
    SCRIPT_MARKS.iter().any(|mark| head.starts_with(mark)) || is_native(head)
}

pub fn is_native(head: &[u8]) -> bool {
    NATIVE_MARKS.iter().any(|mark| head.starts_with(mark))
}

pub fn head(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_SIZE as usize);
    let read = File::open(path).and_then(|file| file.take(HEAD_SIZE).read_to_end(&mut head));
    read.map(|_| head).map_err(|error| unreadable(path, error))
}

/// What to tell the user of a file that is in none of our languages.
fn ways_to_run(path: &Path) -> String {
    if path.extension().is_none_or(|extension| ["sh", "bash", "bat", "cmd"].iter().any(|it| extension == *it)) {
        return SCRIPT_ADVICE.to_owned();
    }
    format!(
        "for another language, put its interpreter first, as in `referee ... INTERPRETER {}`, or add it to a table of \
         languages, with --languages FILE or as referee/languages.toml in your configuration folder",
        shell::quote(&shown_path(path))
    )
}

/// `languages` is called only to word an error.
pub fn inspect<'a>(path: &Path, languages: impl FnOnce() -> &'a Languages) -> Result<Executable> {
    let unusable = |problem: String| Error::Program(format!("{}: {problem}", shown_path(path)));
    let may_run = files::may_execute(path);
    let head = match head(path) {
        // A binary may be run without the right to read it.
        Err(_) if may_run => return Ok(Executable::Native),
        head => head?,
    };
    if !is_program(&head) {
        let (known, ways) = (languages().usual_extensions(), ways_to_run(path));
        return Err(unusable(format!("not a program for this system and not a source file ({known}); {ways}")));
    }
    if !may_run {
        return Err(unusable(format!("not executable; {}", programs::how_to_allow(&shown_path(path)))));
    }
    let Some(script) = head.strip_prefix(b"#!") else { return Ok(Executable::Native) };
    let line = script.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if line.contains(&b'\r') {
        let quoted = shell_words::quote(&shown_path(path)).into_owned();
        return Err(unusable(format!("its #! line has a Windows (CRLF) line ending; run: dos2unix {quoted}")));
    }
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(files::name_from_bytes);
    let mut interpreter = PathBuf::from(words.next().unwrap_or_default());
    let missing = |interpreter: &Path| {
        unusable(format!(
            "its #! line names \"{}\", which is not installed; install it or correct the line",
            shown_path(interpreter)
        ))
    };
    if !interpreter.is_file() {
        return Err(missing(&interpreter));
    }
    let mut options: Vec<OsString> = words.map(OsStr::to_owned).collect();
    let is_command =
        |word: &OsString| !word.as_encoded_bytes().starts_with(b"-") && !word.as_encoded_bytes().contains(&b'=');
    if interpreter.ends_with("env") && options.first().is_some_and(is_command) {
        interpreter = options.remove(0).into();
        if which::which(&interpreter).is_err() {
            return Err(missing(&interpreter));
        }
    }
    Ok(Executable::Script { interpreter, options })
}
