//! What a failed build says, and whether the machine is to blame.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR as SLASH, Path};

use crate::base::text::{MIB, clipped, shown_path};
use crate::process::Exit;
use crate::process::bounded::Finished;
use crate::process::memory_kills;

const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 300;

/// If the temporary folder has less room than this, a failed build is blamed on the machine. A compiler may fail for
/// lack of room without saying so.
const MIN_FREE_SPACE: u64 = 16 * MIB;

/// What compilers and runtimes say when the system refuses them room, a process or a descriptor. In lower case.
const SHORTAGES: [&str; 11] = [
    "no space left on device",
    "disk quota exceeded",
    "disk full",
    "input/output error",
    "too many open files",
    "resource temporarily unavailable",
    "cannot fork",
    "unable to create native thread",
    "failed to create new os thread",
    "killed signal terminated program",
    "terminated with signal 9",
];

/// SIGHUP, SIGINT, SIGKILL and SIGTERM, which no source can make a compiler raise.
const SENT_FROM_OUTSIDE: [i32; 4] = [1, 2, 9, 15];

pub struct BuildFailure {
    pub message: String,
    pub output: Vec<String>,
    /// Whether it reads like a failure of the machine, so that a second build is worth its time.
    pub may_be_shortage: bool,
}

impl BuildFailure {
    /// `base` is the folder of the build.
    pub fn new(finished: &Finished, main: &Path, base: &Path) -> Self {
        // Without the temporary folder's name, the same fault always reads the same.
        let base = base.to_string_lossy();
        let text = String::from_utf8_lossy(&finished.output).replace(&format!("{base}{SLASH}src{SLASH}"), "");
        let text = text.replace(&format!("{base}{SLASH}"), "").replace('\t', "    ");
        let mut output: Vec<_> = text
            .trim_end()
            .trim_start_matches('\n')
            .lines()
            .map(|line| clipped(line.as_bytes(), SHOWN_WIDTH))
            .collect();
        let is_error = |line: &String| {
            let line = line.to_lowercase();
            ["error:", "error[", ": error ", "fatal:", "undefined reference", "out of memory"]
                .iter()
                .any(|mark| line.contains(mark))
        };
        let first_error = output.iter().position(is_error);
        let here = format!(".{SLASH}");
        // Go, Lua, Perl and Ruby do not mark an error, so the first line with a source's path is taken instead.
        let has_path = |line: &String| line.starts_with(&here) || line.contains(&format!(" {here}"));
        let first_error = first_error.or_else(|| output.iter().position(has_path));
        let name = shown_path(main);
        let message = match (&finished.excess, first_error) {
            (Some(excess), _) => format!("the build of {name} {excess}"),
            (None, Some(at)) => {
                format!("{name} did not compile: {}", whole_error(&output, at).trim_start_matches(&here))
            }
            (None, None) => format!("{name} did not compile ({})", finished.exit),
        };
        // Warnings must not push the error out of sight, so only a few of the lines before a late error are kept.
        if let Some(at) = first_error.filter(|&at| at > SHOWN_LINES / 2) {
            output.splice(..at - SHOWN_LINES / 4, ["...".to_owned()]);
        }
        if output.len() > SHOWN_LINES {
            output.splice(SHOWN_LINES.., ["...".to_owned()]);
        }
        let text = text.to_lowercase();
        let sounds_like_shortage = was_killed(finished) || SHORTAGES.iter().any(|words| text.contains(words));
        Self { message, output, may_be_shortage: sounds_like_shortage && finished.excess.is_none() }
    }
}

/// The error on the line `at`. GHC puts its reason on the next line, and OCaml its place on an earlier one.
fn whole_error(output: &[String], at: usize) -> String {
    let line = output[at].trim();
    let reason = output.get(at + 1).filter(|_| line.ends_with("error:") || line.contains("error: [GHC-"));
    let place = output[..at].iter().rfind(|it| line.starts_with("Error: ") && it.starts_with("File \""));
    Vec::from_iter(place.into_iter().chain([&output[at]]).chain(reason).map(|it| it.trim())).join(" ")
}

/// Looks for evidence that the machine failed during a build. The compiler's messages do not count as evidence, because
/// a source can make the compiler print anything.
pub struct MachineWatch {
    memory_kills: Option<u64>,
}

impl MachineWatch {
    pub fn start() -> Self {
        Self { memory_kills: memory_kills() }
    }

    /// What was wrong with the machine, if anything, when a build in the folder `base` failed.
    pub fn failure(&self, finished: &Finished, base: &Path, runs_submissions_code: bool) -> Option<String> {
        // We stopped the build ourselves, at one of its limits.
        if finished.excess.is_some() {
            return None;
        }
        let temporary = base.parent()?;
        if let Err(error) = try_writing(temporary) {
            return Some(format!("cannot write {} MiB in {}: {error}", MIN_FREE_SPACE / MIB, shown_path(temporary)));
        }
        if memory_kills() > self.memory_kills {
            return Some("the system ran out of memory, and killed a process".into());
        }
        // A kill is blamed on the machine only if the build ran none of the submission's code, which could send the
        // signal.
        (was_killed(finished) && !runs_submissions_code).then(|| format!("the compiler was {}", finished.exit))
    }
}

fn was_killed(finished: &Finished) -> bool {
    matches!(finished.exit, Exit::Signal(signal) if SENT_FROM_OUTSIDE.contains(&signal))
}

/// Tests for room by writing a file. Unlike asking for the free space, this also detects a full quota.
fn try_writing(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder)?.write_all(&vec![1; MIN_FREE_SPACE as usize])
}
